import { expect, test } from 'vitest';
import { z } from 'zod';
import * as mini from 'zod/mini';
import {
  LocalProvider,
  MCPClient,
  MCPServer,
  MCPServerBuilder,
  Provider,
  ResourcesAsTools,
  ToolSearch,
  ToolTransform,
  VersionFilter,
} from '../../../electron/index.ts';

const run = () => 1;
const server = () => new MCPServer('test');
/** Stands for a caller without a type checker. */
const untyped = (value: unknown) => value as never;

class Underscored extends Provider {
  _listTools() {
    return [];
  }
}

class Overriding extends Provider {
  override async getPrompt() {
    return undefined;
  }
}

test("handlers can be added in jianmu.mcp's order of arguments", async () => {
  const built = new MCPServerBuilder('test')
    .withTool(run, 'one', 'A tool')
    .withResource(() => 'text', 'notes://a', 'note', 'A resource')
    .withPrompt(() => 'text', 'ask', 'A prompt')
    .build();
  const lists = await Promise.all([built.listTools(), built.listResources(), built.listPrompts()]);
  expect(lists.flat().map(({ definition }) => definition)).toMatchObject([
    { name: 'one', description: 'A tool' },
    { uri: 'notes://a', name: 'note', description: 'A resource' },
    { name: 'ask', description: 'A prompt' },
  ]);
});

test('an object that is no JSON object is not structured content', async () => {
  const result = await new LocalProvider().addTool(() => new Date(0), 'now').callTool('now');
  expect(result).toEqual({ content: [{ type: 'text', text: '"1970-01-01T00:00:00.000Z"' }] });
});

test.each<[string, () => unknown]>([
  ['no option "inputSchema"', () => server().addTool(untyped({ name: 'a', inputSchema: z.object({}), run }))],
  ['needs a function as "run"', () => server().addTool(untyped({ name: 'a' }))],
  ['needs a function as "read"', () => server().addResource(untyped('notes://a'))],
  ['no option "arguments"', () => server().addPrompt(untyped({ name: 'a', arguments: [], render: run }))],
  ['in z.object(…)', () => server().addTool({ name: 'a', input: { a: z.number() }, run })],
  ['cannot describe itself', () => server().addTool({ name: 'a', input: untyped(mini.object({})), run })],
  ['Did you mean "names"?', () => server().disable(untyped({ name: 'a' }))],
  ['"names" must be an array', () => server().disable(untyped({ names: 'a' }))],
  ['no option "components"', () => server().enable(untyped({ only: true, components: ['tool'] }))],
  ['Did you mean "tools"?', () => server().disable(untyped({ kinds: ['tool'] }))],
  ['no option "hidden"', () => new ToolTransform(untyped({ a: { arguments: { b: { hidden: true } } } }))],
  ['no option "disabled"', () => new ToolTransform(untyped({ a: { disabled: true } }))],
  ['no option "versionGte"', () => new VersionFilter(untyped({ versionGte: '1', lt: '3' }))],
  ['no option "limit"', () => new ToolSearch(untyped({ limit: 3 }))],
  ['no option "transforms"', () => new MCPServer('a', untyped({ transforms: [] }))],
  ['takes its name first', () => new MCPServer(untyped({ name: 'a' }))],
  ['no option "auth"', () => server().run('http', untyped({ auth: 'secret' }))],
  ['new ProxyProvider', () => server().addProvider(untyped(new MCPClient(server())))],
  ['an instance of a Transform', () => server().addTransform(untyped(ResourcesAsTools))],
  ['must override loadTools', () => new Underscored()],
  ['must override findPrompt', () => new Overriding()],
  [
    'cannot be a generator',
    () =>
      new MCPServer(
        'a',
        untyped({
          async *lifespan() {
            yield;
          },
        }),
      ).start(),
  ],
])('what would be ignored is refused: %s', async (message, misuse) => {
  await expect(Promise.resolve().then(misuse)).rejects.toMatchObject({
    code: 'usage',
    message: expect.stringContaining(message),
  });
});
