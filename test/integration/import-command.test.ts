import { join } from 'node:path';
import { expect, test } from 'vitest';
import { patchbay } from '../support/cli.ts';
import { sandbox } from '../support/setup.ts';

const run = (line: string, options?: Parameters<typeof patchbay>[2]) => patchbay(sandbox, line.split(' '), options);

test.each([
  ['a.json', '{"mcpServers": {"a": {"command": "x"}, "a": {"command": "y"}}}', 'a'],
  ['a.json', '{"mcpServers": {"b": {"command": "x"}}, "mcpServers": {"a": {"command": "y"}}}', 'mcpServers'],
  ['a.yaml', 'mcpServers:\n  - { name: a, command: x }\n  - { name: a, command: y }\n', 'a'],
])('a name that %s repeats is named: %j', async (file, stdin, name) => {
  for (const source of [sandbox.write(file, stdin), '-']) {
    const { stdout, stderr } = await run(`import ${source} --json`, { stdin });
    expect(JSON.parse(stdout).mcpServers).toEqual({ a: { command: 'y', args: [] } });
    expect(stderr).toContain(`warning: "${name}" is there more than once`);
  }
});

test('a timeout that the agent ignores does not cut calls short here', async () => {
  sandbox.write('.claude.json', {
    mcpServers: { a: { command: 'x', timeout: 60 }, b: { command: 'y', timeout: 5000 } },
  });
  expect(JSON.parse((await run('import claude-code --json')).stdout).mcpServers).toEqual({
    a: { command: 'x', args: [] },
    b: { command: 'y', args: [], idleTimeoutMs: 5000 },
  });
});

test("a project's server is known again when it is exported back, and keeps its other keys", async () => {
  const cwd = join(sandbox.home, 'shop');
  const server = { command: 'node', args: ['server.js'], description: 'mine' };
  sandbox.write('shop/server.js', '');
  sandbox.write('shop/.mcp.json', { mcpServers: { a: { ...server, env: { API_KEY: 'canary' } } } });
  await run('import claude-code --write', { cwd });
  expect((await run('export claude-code --scope project --write --secrets-as-variables', { cwd })).code).toBe(0);
  expect(JSON.parse(sandbox.read('shop/.mcp.json')).mcpServers).toEqual({
    a: { ...server, type: 'stdio', env: { API_KEY: '${API_KEY}' } },
  });
});
