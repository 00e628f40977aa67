import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { Bridge } from '../../shared/ipc/contract.ts';

const bridge: Bridge = {
  invoke: (channel, input) => ipcRenderer.invoke('call', channel, input),
  listen: (listener) => void ipcRenderer.on('event', (_event, channel, payload) => listener(channel, payload)),
  pathOf: (file) => webUtils.getPathForFile(file as File),
};

contextBridge.exposeInMainWorld('patchbay', bridge);
