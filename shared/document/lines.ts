import { floorIndex } from './sorted.ts';

const TAB = 0x09;
const NEWLINE = 0x0a;
const RETURN = 0x0d;
const SPACE = 0x20;
export const TAB_COLUMNS = 4;
/** A row ends at a space if that leaves no more than this many columns empty. */
const LONGEST_WORD = 24;

export interface TextRow {
  start: number;
  /** With its line break, if it has one. */
  text: string;
  /** From 1; absent on a row that continues a line. */
  line?: number;
}

/** Errs on the wide side: a row that ends early is better than one that runs off the edge. */
function columnsOf(code: number): number {
  if (code >= 0x2e80) return code >= 0xdc00 && code <= 0xdfff ? 0 : 2;
  if (code === TAB) return TAB_COLUMNS;
  return code === RETURN ? 0 : 1;
}

/** Text wrapped into rows of a fixed number of columns, so that one huge line costs no more to draw than a short one. */
export class Lines {
  readonly #rows: number[] = [0];
  readonly #lines: number[] = [0];
  /** The columns that line numbers take. A single line has no number. */
  readonly gutter: number;

  constructor(
    readonly text: string,
    allColumns: number,
  ) {
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) this.#lines.push(at + 1);
    this.gutter = this.#lines.length > 1 ? String(this.#lines.length).length + 2 : 0;
    const columns = allColumns - this.gutter;
    let used = 0;
    let wordStart = 0;
    let usedBeforeWord = 0;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === NEWLINE) {
        this.#rows.push(at + 1);
        used = usedBeforeWord = 0;
        continue;
      }
      const width = columnsOf(code);
      if (used + width > columns && used > 0 && width > 0) {
        const keepsWord = usedBeforeWord > 0 && used - usedBeforeWord <= LONGEST_WORD;
        this.#rows.push(keepsWord ? wordStart : at);
        used = keepsWord ? used - usedBeforeWord : 0;
        usedBeforeWord = 0;
      }
      used += width;
      if (code === SPACE) {
        wordStart = at + 1;
        usedBeforeWord = used;
      }
    }
  }

  get rowCount(): number {
    return this.#rows.length;
  }

  rowAt(row: number): TextRow {
    const start = this.#rows[row]!;
    const line = floorIndex(this.#lines, start);
    const text = this.text.slice(start, this.#rows[row + 1]);
    return { start, text, line: this.#lines[line] === start ? line + 1 : undefined };
  }

  rowOf(offset: number): number {
    return floorIndex(this.#rows, offset);
  }
}
