import { z } from 'zod';
import { call, event } from './define.ts';

const named = z.object({ name: z.string() });
/** No `json` removes the setting. */
const edit = z.object({ path: z.array(z.string()).min(1), json: z.string().optional() });

export const toolsets = {
  /** The file's `toolsets` as JSON. Sent as objects, a number such as `1.0` would lose its spelling. */
  written: call(z.void()).returns<string>(),
  changed: event<string>(),
  add: call(named).returns(),
  rename: call(named.extend({ next: z.string() })).returns(),
  /** Returns the name of the copy. */
  duplicate: call(named).returns<string>(),
  /** Returns the id for `undoRemove`. */
  remove: call(named).returns<number>(),
  undoRemove: call(z.object({ id: z.number().int() })).returns(),
  /** All or none. */
  edit: call(named.extend({ edits: z.array(edit) })).returns(),
  /** A `ToolsetPreview` as JSON, from those of the toolset's servers that are named. */
  preview: call(named.extend({ connected: z.array(z.string()) })).returns<string>(),
};
