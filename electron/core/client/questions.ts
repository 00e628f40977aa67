/** Elicitation, sampling and roots: what we tell a server that we can answer, and who answers. */
import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PatchbayError } from '../../../shared/errors.ts';
import { isObject, type JsonObject } from '../../../shared/json/value.ts';
import { INPUT_METHODS, RPC_ERROR } from '../../../shared/mcp/types.ts';
import type { Settings } from './source.ts';

type Answerers = Pick<Settings, 'onInput' | 'roots'>;

export function clientCapabilities({ onInput, roots }: Answerers): JsonObject {
  if (onInput) return { elicitation: { form: {}, url: {} }, sampling: {}, roots: { listChanged: true } };
  return roots ? { roots: {} } : {};
}

/** `question` is as the server sent it. Rejects with a `usage` error when nobody can answer. */
export async function answerQuestion(
  question: unknown,
  { onInput, roots }: Answerers,
  signal: AbortSignal,
  key?: string,
): Promise<JsonObject> {
  const { method: asked, params } = isObject(question) ? question : ({} as JsonObject);
  const method = INPUT_METHODS.find((known) => known === asked);
  if (method === 'roots/list' && roots) return { roots: roots.map(rootOf) };
  if (method && onInput)
    return onInput({ method, params: isObject(params) ? params : {}, ...(key !== undefined && { key }) }, signal);
  const message = `The server asked for ${String(asked)}, which this client was given no way to answer.`;
  throw new PatchbayError('usage', message, { data: { code: RPC_ERROR.methodNotFound } });
}

/** A folder or URI as a member of a `roots/list` answer. */
export function rootOf(root: string): JsonObject {
  return /^[a-z][a-z\d+.-]+:/i.test(root) ? { uri: root } : { uri: pathToFileURL(root).href, name: basename(root) };
}
