/** The window's view of the recorded traffic and history. It has its own thread, so that no search holds up a write. */
import { setTimeout as sleep } from 'node:timers/promises';
import { StoreThread, storePath } from '../core/traffic/store-thread.ts';
import { send } from './events.ts';
import { currentSession } from './session.ts';

const POLL_MS = 100;

export const reader = new StoreThread(storePath());

/** Other processes write too, and only SQLite knows when they have committed. */
async function announceChanges(): Promise<never> {
  for (let announced = ''; ; ) {
    const stored = await reader.call('revisions').catch(() => ({ traffic: '', history: '', status: 'unusable' }));
    const revisions = { ...stored, status: `${stored.status} ${currentSession().recorder.problem}` };
    const latest = JSON.stringify(revisions);
    if (latest !== announced) send('traffic.changed', revisions);
    announced = latest;
    await sleep(stored.traffic ? POLL_MS : 20 * POLL_MS, undefined, { ref: false });
  }
}

void announceChanges();

export function inWorkspace<Filter>(filter: Filter): Filter & { workspace: string } {
  return { ...filter, workspace: currentSession().workspace.path };
}
