import { EventEmitter } from 'node:events';
import type { CallRequest } from '../../../shared/calls/call-request.ts';
import type { KnownSecret } from '../../../shared/config/server-config.ts';
import type { Failure } from '../../../shared/errors.ts';
import type { WireTap } from '../../../shared/traffic/wire-event.ts';

export interface RecorderOptions {
  /** "window", "command" or an agent's name. */
  source: string;
  /** With `false`, only names, times, sizes and outcomes are kept. */
  bodies?: boolean;
}

export interface TapOptions {
  /** The path of the workspace's file. */
  workspace: string;
  server: string;
  /** Read again before each write: push a secret that is learnt later, such as an OAuth token, onto this array. */
  secrets: readonly KnownSecret[];
}

export interface FinishedCall extends Omit<TapOptions, 'server'> {
  request: CallRequest;
  /** Milliseconds since the epoch. */
  startedAt: number;
  ms: number;
  /** The JSON-RPC reply as it was on the wire. */
  replyText?: string;
  failure?: Failure;
  /** Overrides the recorder's, where one process serves several agents. */
  source?: string;
}

export class Recorder extends EventEmitter<{ problem: [message: string] }> {
  source: string;

  constructor({ source }: RecorderOptions) {
    super();
    this.source = source;
  }

  tap(_options: TapOptions): WireTap {
    return () => {};
  }

  recordCall(_call: FinishedCall): void {}

  async close(): Promise<void> {}
}
