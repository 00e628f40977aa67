import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { app, Menu } from 'electron';
import { dataPath } from '../core/paths.ts';
import { bindIpc } from './ipc.ts';
import { registerScheme, serveApp } from './protocol.ts';
import { lockDown } from './security.ts';
import { showWindow } from './window.ts';

function askedConfig(): string | undefined {
  const { config } = parseArgs({ strict: false, options: { config: { type: 'string' } } }).values;
  const path = typeof config === 'string' ? config : process.env.PATCHBAY_CONFIG;
  return path ? resolve(path) : undefined;
}

async function start(config: string | undefined): Promise<void> {
  await app.whenReady();
  lockDown();
  serveApp();
  // The window comes first: the core loads while its process starts.
  showWindow();
  const core = import('./session.ts');
  bindIpc(core.then(({ openWorkspace }) => openWorkspace(config)));
  const { closeSession, openWorkspace } = await core;

  app.on('activate', showWindow);
  app.on('second-instance', (_event, _argv, _cwd, data) => {
    const asked = (data as { config?: string }).config;
    if (asked) void openWorkspace(asked);
    showWindow();
  });
  app.on('window-all-closed', () => app.quit());
  app.once('will-quit', (event) => {
    event.preventDefault();
    void closeSession().finally(() => app.exit());
  });
}

app.setPath('userData', dataPath('window'));
const config = askedConfig();
if (app.requestSingleInstanceLock({ config })) {
  Menu.setApplicationMenu(null);
  registerScheme();
  void start(config);
} else app.exit();
