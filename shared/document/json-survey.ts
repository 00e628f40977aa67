/** One pass over text that may be JSON. It builds no values, so it is quick and takes almost no memory. */

/** Values shorter than this are cheaper to scan again than to remember. */
const LONG_VALUE = 2048;
const LONG_RUN = 64;
const INVALID = -1;
const QUOTE = 0x22;
const COMMA = 0x2c;
const COLON = 0x3a;
const BACKSLASH = 0x5c;
const LETTER_N = 0x6e;
const OPEN_BRACKET = 0x5b;
const OPEN_BRACE = 0x7b;
/** In ASCII each closer comes two after its opener. */
const TO_CLOSER = 2;
const PLAIN_RUN = /[ !#-[\]-\uffff]*/y;
const ESCAPE = /["\\/bfnrt]|u[\da-fA-F]{4}/y;
const SCALAR = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/y;

export interface JsonSurvey {
  /** Where each long value ends, by where it starts. */
  ends: Map<number, number>;
  depth: number;
}

function pastSpace(text: string, from: number): number {
  let at = from;
  for (; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code !== 0x20 && code !== 0x0a && code !== 0x0d && code !== 0x09) break;
  }
  return at;
}

function pastMatch(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : INVALID;
}

function pastString(text: string, start: number): number {
  let lastEscape = start;
  for (let at = start + 1; at < text.length; at++) {
    // A pattern is slow to start, and then several times faster than this loop.
    if (at - lastEscape > LONG_RUN) at = pastMatch(PLAIN_RUN, text, at);
    const code = text.charCodeAt(at);
    if (code === QUOTE) return at + 1;
    if (code < 0x20) break;
    if (code !== BACKSLASH) continue;
    lastEscape = ++at;
    const escaped = text.charCodeAt(at);
    if (escaped !== QUOTE && escaped !== LETTER_N && pastMatch(ESCAPE, text, at) === INVALID) break;
  }
  return INVALID;
}

function pastKey(text: string, start: number): number {
  const end = text.charCodeAt(start) === QUOTE ? pastString(text, start) : INVALID;
  if (end === INVALID) return INVALID;
  const colon = pastSpace(text, end);
  return text.charCodeAt(colon) === COLON ? pastSpace(text, colon + 1) : INVALID;
}

/** Nothing for text that `JSON.parse` would refuse. */
export function surveyJson(text: string): JsonSurvey | undefined {
  const ends = new Map<number, number>();
  const open: number[] = [];
  let depth = 0;
  /** The opening character of the innermost container, or 0 outside all. */
  let opener = 0;
  let at = pastSpace(text, 0);
  for (;;) {
    if (opener === OPEN_BRACE) at = pastKey(text, at);
    if (at === INVALID) return undefined;

    const start = at;
    const first = text.charCodeAt(start);
    if (first === OPEN_BRACE || first === OPEN_BRACKET) {
      depth = Math.max(depth, open.push(start));
      opener = first;
      at = pastSpace(text, start + 1);
      if (text.charCodeAt(at) !== opener + TO_CLOSER) continue;
    } else {
      at = first === QUOTE ? pastString(text, start) : pastMatch(SCALAR, text, start);
      if (at === INVALID) return undefined;
      if (at - start >= LONG_VALUE) ends.set(start, at);
      at = pastSpace(text, at);
    }

    while (opener !== 0 && text.charCodeAt(at) === opener + TO_CLOSER) {
      const closed = open.pop()!;
      if (at - closed >= LONG_VALUE) ends.set(closed, at + 1);
      opener = open.length > 0 ? text.charCodeAt(open[open.length - 1]!) : 0;
      at = pastSpace(text, at + 1);
    }
    if (opener === 0) return at === text.length ? { ends, depth } : undefined;
    if (text.charCodeAt(at) !== COMMA) return undefined;
    at = pastSpace(text, at + 1);
  }
}
