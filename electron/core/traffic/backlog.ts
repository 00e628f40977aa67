import { plural } from '../../../shared/format.ts';
import { type Channel, type Entry, textOf } from './batch.ts';

export const BATCH_ENTRIES = 2000;
const BATCH_CHARACTERS = 8_000_000;
/** Past this much unwritten text, logs and notifications are counted instead of held. */
const MOST_CHARACTERS = 300_000_000;

/** A call weighs nothing: its reply is on the wire too. So it is never parted from that reply, which it shares. */
function weightOf(entry: Entry): number {
  if (entry.kind === 'call') return 0;
  if (entry.kind === 'message') return 200 + textOf(entry.body).length;
  return 200 + (entry.kind === 'http' ? 0 : entry.text.length);
}

function isChatter(entry: Entry): boolean {
  return entry.kind === 'message' ? entry.rpcId === undefined : entry.kind === 'stderr' || entry.kind === 'stdout';
}

/** Entries that wait to be written. */
export class Backlog {
  private readonly entries: Entry[] = [];
  private characters = 0;
  private readonly skipped = new Map<Channel, number>();

  get length(): number {
    return this.entries.length;
  }

  add(entry: Entry): void {
    if (this.characters > MOST_CHARACTERS && entry.kind !== 'call' && isChatter(entry)) {
      this.skipped.set(entry.channel, (this.skipped.get(entry.channel) ?? 0) + 1);
      return;
    }
    this.entries.push(entry);
    this.characters += weightOf(entry);
  }

  /** The oldest entries, few enough to copy to the writer without a noticeable pause. */
  take(): Entry[] {
    let count = 0;
    let characters = 0;
    for (const entry of this.entries) {
      if (count === BATCH_ENTRIES || (characters > BATCH_CHARACTERS && entry.kind !== 'call')) break;
      count++;
      characters += weightOf(entry);
    }
    const taken = this.entries.splice(0, count);
    this.characters -= characters;
    for (const [channel, skipped] of this.skipped) {
      const text = `Not recorded: ${plural(skipped, 'log line')}, sent faster than the disk could take them.`;
      this.add({ at: Date.now(), channel, kind: 'process', text, failed: true });
    }
    this.skipped.clear();
    return taken;
  }
}
