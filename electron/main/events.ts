import type { EventName, EventPayload } from '../../shared/ipc/contract.ts';
import { mainWindow } from './window.ts';

/** Tells the page. An event that it misses while loading is covered by its first queries. */
export function send<Name extends EventName>(name: Name, payload: EventPayload<Name>): void {
  const contents = mainWindow()?.webContents;
  if (contents && !contents.isDestroyed() && !contents.isCrashed()) contents.send('event', name, payload);
}
