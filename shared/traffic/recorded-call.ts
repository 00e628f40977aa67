/** Between a call and the JSON-RPC text that stands for it, without parsing the arguments. */
import { CALL_METHODS, type CallMethod, type CallRequest } from '../calls/call-request.ts';
import { parseJson } from '../json/exact.ts';
import { sliceJson } from '../json/scan.ts';

const nameKey = (method: CallMethod): string => (method === 'resources/read' ? 'uri' : 'name');

export function isCallMethod(method: string): method is CallMethod {
  return CALL_METHODS.some((known) => known === method);
}

export function messageText({ method, name, argumentsJson, metaJson }: CallRequest): string {
  const members = Object.entries({
    [nameKey(method)]: JSON.stringify(name),
    arguments: argumentsJson,
    _meta: metaJson,
  });
  const params = members.filter(([, json]) => json !== undefined).map(([key, json]) => `"${key}":${json}`);
  return `{"params":{${params.join()}}}`;
}

export function callOf(server: string, method: CallMethod, message: string): CallRequest {
  const member = (key: string): string | undefined => sliceJson(message, ['params', key]);
  const name = String(parseJson(member(nameKey(method)) ?? '""'));
  return { server, method, name, argumentsJson: member('arguments'), metaJson: member('_meta') };
}
