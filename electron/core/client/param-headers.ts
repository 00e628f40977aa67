/** On modern HTTP, an argument whose schema has `x-mcp-header` is repeated in an `Mcp-Param-*` header. */
import { isObject, RawJson } from '../../../shared/json/value.ts';
import type { Tool } from '../../../shared/mcp/types.ts';

const KEYWORD = 'x-mcp-header';
const TOKEN = /^[!#$%&'*+\-.^_`|~0-9A-Za-z]+$/;
const PLAIN_VALUE = /^[!-~](?:[\t -~]*[!-~])?$/;
const ENCODED_VALUE = /^=\?base64\?.*\?=$/;
const MIRRORED_TYPES: unknown[] = ['string', 'integer', 'boolean'];
const DATA_KEYWORDS = new Set(['const', 'default', 'enum', 'examples']);

interface Declaration {
  header: unknown;
  type: unknown;
  /** Absent unless the schema is reached through `properties` alone. */
  path?: string[];
}

function declarationsIn(schema: unknown, path?: string[]): Declaration[] {
  if (Array.isArray(schema)) return schema.flatMap((member) => declarationsIn(member));
  if (!isObject(schema)) return [];
  return Object.entries(schema).flatMap(([keyword, value]): Declaration[] => {
    if (keyword === KEYWORD) return [{ header: value, type: schema.type, path }];
    if (keyword !== 'properties' || !isObject(value)) return DATA_KEYWORDS.has(keyword) ? [] : declarationsIn(value);
    return Object.entries(value).flatMap(([name, property]) => declarationsIn(property, path && [...path, name]));
  });
}

/** Why a client must leave this tool out, if it must. */
export function headerFault(tool: Tool): string | undefined {
  const names = new Set<string>();
  for (const { header, type, path } of declarationsIn(tool.inputSchema, [])) {
    if (typeof header !== 'string' || !TOKEN.test(header)) return `an ${KEYWORD} is not a valid header name`;
    if (!path?.length) return `${KEYWORD} "${header}" is not on a plain property`;
    if (!MIRRORED_TYPES.includes(type)) return `${KEYWORD} "${header}" is not on a string, integer or boolean`;
    if (names.has(header.toLowerCase())) return `${KEYWORD} "${header}" is declared twice`;
    names.add(header.toLowerCase());
  }
  return undefined;
}

/** For a tool without a `headerFault`. */
export function paramHeaders(tool: Tool, args: unknown): Record<string, string> {
  const headers: Record<string, string> = {};
  for (const { header, path = [] } of declarationsIn(tool.inputSchema, [])) {
    const value = path.reduce((parent, name) => (isObject(parent) ? parent[name] : undefined), args);
    const text = textOf(value);
    if (text !== undefined) headers[`Mcp-Param-${header as string}`] = encodeHeaderValue(text);
  }
  return headers;
}

/** A value as `Mcp-Name` and `Mcp-Param-*` carry it. */
export function encodeHeaderValue(text: string): string {
  const isPlain = PLAIN_VALUE.test(text) && !ENCODED_VALUE.test(text);
  return isPlain ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;
}

function textOf(value: unknown): string | undefined {
  if (value instanceof RawJson) return value.text;
  return ['string', 'number', 'bigint', 'boolean'].includes(typeof value) ? String(value) : undefined;
}
