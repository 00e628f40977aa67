import { messageOf, PatchbayError } from '../../../shared/errors.ts';
import { type JsonRpcError, RPC_ERROR } from '../../../shared/mcp/types.ts';

/** An error that reaches the client as a JSON-RPC error, even from a tool. */
export function rpcError(code: number, message: string, data?: unknown): PatchbayError {
  return new PatchbayError('protocol', message, { data: { code, message, data } });
}

export function invalidParams(message: string, data?: unknown): PatchbayError {
  return rpcError(RPC_ERROR.invalidParams, message, data);
}

export function isRpcError(error: unknown): error is PatchbayError & { data: JsonRpcError } {
  return error instanceof PatchbayError && error.code === 'protocol';
}

export function toRpcError(error: unknown): JsonRpcError {
  return isRpcError(error) ? error.data : { code: RPC_ERROR.internal, message: messageOf(error) };
}
