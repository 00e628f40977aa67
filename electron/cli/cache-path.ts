import { homedir } from 'node:os';
import { join } from 'node:path';

/** Where things that can be made again are kept. */
export function cachePath(name: string): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'patchbay', name);
}
