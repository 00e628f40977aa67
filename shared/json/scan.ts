/** Finds values in JSON text without building them. The text is assumed to be valid. */
import type { JsonPath } from './value.ts';

export const QUOTE = 0x22;
export const COMMA = 0x2c;
export const BACKSLASH = 0x5c;
export const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;
export const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;
const SPACE = 0x20;

/** One member of an object, or one element of an array. */
export interface Child {
  key: string | number;
  start: number;
  end: number;
}

export function skipSpace(text: string, from: number): number {
  let at = from;
  while (text.charCodeAt(at) <= SPACE) at++;
  return at;
}

/** The offset just past the string that opens at `start`. */
export function skipString(text: string, start: number): number {
  const quote = text.indexOf('"', start + 1);
  if (quote < 0) return text.length;
  if (text.charCodeAt(quote - 1) !== BACKSLASH) return quote + 1;
  // Where quotes are escaped they tend to be dense, and a plain loop beats a search for each.
  for (let at = start + 1; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) return at + 1;
    if (code === BACKSLASH) at++;
  }
  return text.length;
}

/** The offset just past the value that begins at `start`. */
export function skipValue(text: string, start: number): number {
  const first = text.charCodeAt(start);
  if (first === QUOTE) return skipString(text, start);
  let at = start + 1;
  if (first !== OPEN_BRACE && first !== OPEN_BRACKET) {
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code <= SPACE || code === COMMA || code === CLOSE_BRACE || code === CLOSE_BRACKET) break;
    }
    return at;
  }
  for (let depth = 1; depth > 0 && at < text.length; ) {
    const code = text.charCodeAt(at);
    at = code === QUOTE ? skipString(text, at) : at + 1;
    if (code === OPEN_BRACE || code === OPEN_BRACKET) depth++;
    else if (code === CLOSE_BRACE || code === CLOSE_BRACKET) depth--;
  }
  return at;
}

/** The children of the object or array that opens at `start`; none for any other value. */
export function* childrenOf(text: string, start: number): Generator<Child> {
  const opener = text.charCodeAt(start);
  if (opener !== OPEN_BRACE && opener !== OPEN_BRACKET) return;
  let at = skipSpace(text, start + 1);
  for (let index = 0; at < text.length && text[at] !== '}' && text[at] !== ']'; index++) {
    let key: string | number = index;
    if (opener === OPEN_BRACE) {
      const keyEnd = skipString(text, at);
      key = text.slice(at + 1, keyEnd - 1);
      if (key.includes('\\')) key = JSON.parse(`"${key}"`) as string;
      at = skipSpace(text, skipSpace(text, keyEnd) + 1);
    }
    const end = skipValue(text, at);
    yield { key, start: at, end };
    at = skipSpace(text, end);
    if (text.charCodeAt(at) === COMMA) at = skipSpace(text, at + 1);
  }
}

/** The text of the value at `path`, exactly as written. Of repeated keys the last counts, as in `JSON.parse`. */
export function sliceJson(text: string, path: JsonPath): string | undefined {
  let range = { start: skipSpace(text, 0), end: text.trimEnd().length };
  for (const step of path) {
    let found: Child | undefined;
    for (const child of childrenOf(text, range.start)) if (child.key === step) found = child;
    if (!found) return undefined;
    range = found;
  }
  return text.slice(range.start, range.end);
}
