/** Whole-line edits, which is how TOML and YAML are changed. */

export const newlineOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');

export function lineStart(text: string, offset: number): number {
  return text.slice(0, offset).lastIndexOf('\n') + 1 || Number(text.startsWith('\uFEFF'));
}

/** Past the line break that follows `offset`. */
export function lineEnd(text: string, offset: number): number {
  return text.indexOf('\n', offset) + 1 || text.length;
}

/** Inserts `lines`, which end in `\n`, at the start of a line or at the end of the text. */
export function insertLines(text: string, at: number, lines: string): string {
  const before = text.slice(0, at);
  const isOpen = !/^\uFEFF?$/.test(before) && !before.endsWith('\n');
  return before + (isOpen ? `\n${lines}` : lines).replaceAll('\n', newlineOf(text)) + text.slice(at);
}
