import type { Page } from '@playwright/test';
import { median } from '../case.ts';
import { settle, type Timing } from './timing.ts';

/** An app with one server, the fixture, ready to connect. A case drives ours and the peer through the same steps. */
export interface Subject {
  page: Page;
  /** Until the first tool is listed. */
  connect(): Promise<Timing>;
  focusFilter(): Promise<void>;
  /** An expression for the number of tools that match the filter. */
  matchCount: string;
  /** Selects a tool and fills in its form. */
  open(tool: string, values: Record<string, string | number>): Promise<void>;
  /** Runs the open tool, until its result shows `text`. */
  run(text: string): Promise<Timing>;
  /** Runs the open tool with the server's log showing, until that shows `text`. */
  runWithLog(text: string): Promise<Timing & { kept: number }>;
  /** Runs the open tool this many times, each once the last has finished. */
  repeat(count: number): Promise<void>;
}

/** The median of five runs, after a first. */
export async function timeEcho(subject: Subject) {
  await subject.open('echo', { message: 'hello' });
  const times: number[] = [];
  while (times.length < 6) {
    times.push((await subject.run('ECHO:hello')).ms);
    await settle(150);
  }
  return median(times.slice(1));
}
