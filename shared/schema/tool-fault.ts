import { isObject, type JsonObject } from '../json/value.ts';

/** Why a strict client would refuse this tool's definition, and with it the whole list. */
export function toolFault({ description, inputSchema, outputSchema }: JsonObject): string | undefined {
  if (!isObject(inputSchema)) return '"inputSchema" is missing or is not an object';
  if (inputSchema.type !== 'object') return '"inputSchema" lacks "type": "object"';
  if (description !== undefined && typeof description !== 'string') return '"description" is not a string';
  return outputSchema === undefined || isObject(outputSchema) ? undefined : '"outputSchema" is not an object';
}
