import { mkdirSync, readFileSync, renameSync } from 'node:fs';
import { dirname } from 'node:path';
import { PatchbayError } from '../../shared/errors.ts';
import { isObject } from '../../shared/json/value.ts';
import { replaceFile } from './config/replace-file.ts';
import { dataPath } from './paths.ts';

/** A small owner-only JSON file in the data folder, stored as `{ version, data }`. */
export class StateFile<Data> {
  constructor(
    private readonly name: string,
    private readonly version: number,
    private readonly empty: Data,
  ) {}

  get path(): string {
    return dataPath(this.name);
  }

  /** A damaged file is set aside, not deleted. One from a newer Patchbay is refused, so that it is not overwritten. */
  read(): Data {
    let stored: unknown;
    try {
      stored = JSON.parse(readFileSync(this.path, 'utf8'));
    } catch (error) {
      if (error instanceof SyntaxError) renameSync(this.path, `${this.path}.damaged-${Date.now()}`);
      else if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
      return structuredClone(this.empty);
    }
    if (!isObject(stored) || stored.version !== this.version) {
      throw new PatchbayError('config', `${this.path} was not written by this version of Patchbay. Update Patchbay.`);
    }
    return stored.data as Data;
  }

  /** Replaces the data with what `change` makes of the current data, atomically. */
  update(change: (data: Data) => Data): void {
    const data = change(this.read());
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    replaceFile(this.path, `${JSON.stringify({ version: this.version, data }, undefined, 2)}\n`);
  }
}
