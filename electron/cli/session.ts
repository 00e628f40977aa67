import { Workspace } from '../core/config/workspace.ts';
import { configPath } from '../core/paths.ts';
import { Pool } from '../core/pool/pool.ts';
import { Recorder } from '../core/traffic/recorder.ts';
import { interruptible } from './exit.ts';
import type { GlobalOptions } from './options.ts';
import { warn } from './output.ts';

/**
 * Runs `work` on the workspace's servers, recorded to the history. However it ends, Ctrl-C included, every
 * server is closed and the history is written. Pass the signal to calls, so that the server hears of it.
 */
export async function withPool<T>(
  { config }: GlobalOptions,
  work: (pool: Pool, signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const workspace = await Workspace.open(configPath(config));
  workspace.assertReadable();
  const recorder = new Recorder({ source: 'command' }).on('problem', warn);
  const pool = new Pool(workspace, {
    recorder,
    onInput: async (...question) => (await import('./calls/questions.ts')).answer(...question),
  }).on('problem', warn);
  return interruptible(async (signal) => {
    // Closing ends what takes no signal, such as connecting. It waits a turn, so that cancellations go out first.
    signal.addEventListener('abort', () => setImmediate(() => void pool.close()));
    try {
      return await work(pool, signal);
    } finally {
      // Most of the writing is done while the servers exit.
      await Promise.all([pool.close(), recorder.flush()]);
      await recorder.close();
    }
  });
}
