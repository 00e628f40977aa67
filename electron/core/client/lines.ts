import type { Readable } from 'node:stream';

const NEWLINE = 0x0a;
const EXCERPT_BYTES = 256;
const TURN_MS = 8;

/** Cuts a byte stream into lines in linear time, decoding each byte once. */
export class LineReader {
  #chunks: Buffer[] = [];
  #bytes = 0;
  /** Set while the rest of an overlong line is skipped. */
  #skipping: { handled: boolean; end: Buffer } | undefined;

  /**
   * A line past `maxBytes` is dropped. `onOverlong` is given its start at once and, unless it returns true,
   * its end as well.
   */
  constructor(
    private readonly maxBytes: number,
    private readonly onLine: (line: string) => void,
    private readonly onOverlong: (excerpt: string) => boolean,
  ) {}

  /** Node reads megabytes in one turn of its loop, which for a flood of short lines is seconds of work. */
  readInTurns(stream: Readable): void {
    let turnStart: number | undefined;
    const endTurn = (): void => {
      turnStart = undefined;
      stream.resume();
    };
    stream.on('data', (chunk: Buffer) => {
      if (turnStart === undefined) setImmediate(endTurn);
      turnStart ??= performance.now();
      this.push(chunk);
      if (performance.now() - turnStart > TURN_MS) stream.pause();
    });
  }

  push(chunk: Buffer): void {
    const first = chunk.indexOf(NEWLINE);
    if (first < 0) return this.#hold(chunk);
    this.#hold(chunk.subarray(0, first));
    this.#endLine();
    const last = chunk.lastIndexOf(NEWLINE);
    if (last > first) for (const line of chunk.toString('utf8', first + 1, last).split('\n')) this.#emit(line);
    this.#hold(chunk.subarray(last + 1));
  }

  /** Hands over a last line that has no newline. */
  flush(): void {
    if (this.#bytes > 0) this.#endLine();
  }

  #hold(part: Buffer): void {
    if (part.length === 0) return;
    if (this.#skipping) {
      this.#skipping.end = Buffer.concat([this.#skipping.end, part]).subarray(-EXCERPT_BYTES);
      return;
    }
    this.#chunks.push(part);
    this.#bytes += part.length;
    if (this.#bytes <= this.maxBytes) return;
    const start = Buffer.concat(this.#take(), EXCERPT_BYTES).toString();
    this.#skipping = { handled: this.onOverlong(start), end: part };
  }

  #endLine(): void {
    const skipped = this.#skipping;
    this.#skipping = undefined;
    if (!skipped) this.#emit(Buffer.concat(this.#take()).toString());
    else if (!skipped.handled) this.onOverlong(skipped.end.subarray(-EXCERPT_BYTES).toString());
  }

  #take(): Buffer[] {
    this.#bytes = 0;
    return this.#chunks.splice(0);
  }

  #emit(line: string): void {
    this.onLine(line.endsWith('\r') ? line.slice(0, -1) : line);
  }
}
