/** Text too large for the window's thread. It stays in a worker, which answers queries about it. */
export interface HeldBody {
  id: string;
}

/** Text of any size, as it crosses IPC. */
export type Body = string | HeldBody;

/** The longest text that crosses whole. Reading this much takes the window a few frames at most. */
export const INLINE_LENGTH = 1_500_000;

/**
 * The way from a body to a document inside it. A number selects the JSON value at that offset, and a string's contents
 * if it is one; `indented` lays the JSON out.
 */
export type Part = (number | 'indented')[];

export interface DocumentRef {
  body: Body;
  part: Part;
}
