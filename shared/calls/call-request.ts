import { parseVerbatim } from '../json/exact.ts';
import type { JsonObject } from '../json/value.ts';

export const CALL_METHODS = ['tools/call', 'resources/read', 'prompts/get'] as const;

export type CallMethod = (typeof CALL_METHODS)[number];

/** A call as the user makes it. Arguments are JSON text, so that every digit survives IPC and storage. */
export interface CallRequest {
  server: string;
  method: CallMethod;
  /** The tool's or prompt's name, or the resource's URI. */
  name: string;
  argumentsJson?: string;
  metaJson?: string;
}

/** The request's JSON-RPC `params`. */
export function paramsOf({ method, name, argumentsJson, metaJson }: CallRequest): JsonObject {
  return {
    [method === 'resources/read' ? 'uri' : 'name']: name,
    ...(argumentsJson !== undefined && { arguments: parseVerbatim(argumentsJson) }),
    ...(metaJson !== undefined && { _meta: parseVerbatim(metaJson) }),
  };
}
