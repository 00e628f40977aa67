/** The client under test. The suite starts it with a mock server's URL, and it uses all that the server offers. */
import { MCPClient } from '../../electron/core/client/mcp-client.ts';
import type { InputHandler } from '../../electron/core/client/options.ts';
import type { JsonObject } from '../../shared/json/value.ts';
import type { JsonSchema } from '../../shared/mcp/types.ts';

const SAMPLES: JsonObject = { string: 'sample', number: 2, integer: 3, boolean: true };

const context: { toolCalls?: { name: string; arguments: JsonObject }[] } = JSON.parse(
  process.env.MCP_CONFORMANCE_CONTEXT ?? '{}',
);

function sampleOf({ properties = {} }: JsonSchema) {
  const fields = Object.entries(properties as Record<string, JsonSchema>);
  return Object.fromEntries(fields.map(([name, { type }]) => [name, SAMPLES[String(type)]]));
}

/** Accepts every form untouched. */
const onInput: InputHandler = async ({ method }) =>
  method === 'roots/list' ? { roots: [] } : { action: 'accept', content: {} };

const client = new MCPClient(process.argv.at(-1)!, { onInput, applyDefaults: true });
try {
  const tools = await client.listTools();
  const calls = context.toolCalls ?? tools.map(({ name, inputSchema }) => ({ name, arguments: sampleOf(inputSchema) }));
  // Some mocks list tools that they cannot run. The suite judges what was sent.
  for (const call of calls) await client.callTool(call.name, call.arguments).catch(console.error);
  for (const { uri } of await client.listResources()) await client.readResource(uri);
  for (const { name } of await client.listPrompts()) await client.getPrompt(name);
} finally {
  await client.close();
}
