import type { JsonObject } from '../../shared/json/value.ts';
import type { InputRequest } from '../../shared/mcp/types.ts';

export async function askUser(_server: string, _request: InputRequest, _signal: AbortSignal): Promise<JsonObject> {
  return { action: 'cancel' };
}
