import type { Failure } from '../errors.ts';
import type { ConnectionInfo } from '../mcp/connection.ts';
import type { ListKind } from '../mcp/types.ts';

/** A server's connection as the pool sees it. Known secrets are redacted. */
export type ServerState =
  | { status: 'disconnected' }
  | { status: 'connecting' }
  | {
      status: 'connected';
      info: ConnectionInfo;
      readyMs: number;
      /** The lengths of the lists that have been read. */
      counts: Partial<Record<ListKind, number>>;
      /** Its entry has changed since it was started. */
      outdated: boolean;
      /** The first of its worst kind of stdout text that was not MCP. */
      stray?: { text: string; glued?: boolean };
    }
  | { status: 'failed'; failure: Failure };
