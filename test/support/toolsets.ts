import { fixture, type Sandbox } from './sandbox.ts';

export const tool = (name: string, properties: object = {}, more: object = {}) => ({
  name,
  description: `The tool ${name}`,
  inputSchema: { type: 'object', properties, ...more },
});

/** Legal in MCP, but not for Anthropic: its name, a property's name, and the union at its root. */
export const AWKWARD = tool(
  'issues.find',
  { 'filter[state]': { type: 'string' }, id: { type: 'integer' }, title: { type: 'string' } },
  { oneOf: [{ required: ['id'] }, { required: ['title'] }] },
);

/** A config entry for a server that lists these tools, and answers a call with the request that it got. */
export const listedServer = (sandbox: Sandbox, name: string, tools: object[]) => ({
  command: process.execPath,
  args: [fixture('servers/listed-server.mjs'), sandbox.write(`${name}.json`, tools)],
});
