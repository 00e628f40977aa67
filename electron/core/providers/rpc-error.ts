import { messageOf, PatchbayError } from '../../../shared/errors.ts';
import type { JsonRpcError } from '../../../shared/mcp/types.ts';

export const INVALID_PARAMS = -32602;
export const INTERNAL_ERROR = -32603;

/** An error that reaches the client as a JSON-RPC error, even from a tool. */
export function rpcError(code: number, message: string, data?: unknown): PatchbayError {
  return new PatchbayError('protocol', message, { data: { code, message, data } });
}

export function isRpcError(error: unknown): error is PatchbayError & { data: JsonRpcError } {
  return error instanceof PatchbayError && error.code === 'protocol';
}

export function toRpcError(error: unknown): JsonRpcError {
  return isRpcError(error) ? error.data : { code: INTERNAL_ERROR, message: messageOf(error) };
}
