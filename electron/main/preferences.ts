import { messageOf } from '../../shared/errors.ts';
import { notify } from '../core/notices.ts';
import { StateFile } from '../core/state-file.ts';

interface Preferences {
  bounds?: Electron.Rectangle;
  maximized?: boolean;
  /** Workspace files, the last opened first. */
  recent?: string[];
}

const file = new StateFile<Preferences>('window.json', 1, {});
let current: Preferences | undefined;

/** Preferences are a convenience: the app opens and closes even where their file cannot be used. */
function orWarn<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    notify(`The window's size and recent files are not kept. ${messageOf(error)}`);
    return undefined;
  }
}

export function readPreferences(): Preferences {
  current ??= orWarn(() => file.read()) ?? {};
  return current;
}

export function savePreferences(changes: Preferences): void {
  const changed = { ...readPreferences(), ...changes };
  current = changed;
  orWarn(() => file.update(() => changed));
}
