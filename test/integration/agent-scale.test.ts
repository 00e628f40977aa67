import { expect, test, vi } from 'vitest';
import { AgentFile } from '../../electron/core/agents/agent-file.ts';
import { statesIn } from '../../electron/core/agents/review.ts';
import { surveyAgents } from '../../electron/core/agents/survey.ts';
import { Workspace } from '../../electron/core/config/workspace.ts';
import { agentNamed } from '../../shared/agents/agents.ts';
import { normalizeEntry } from '../../shared/config/entry.ts';
import { addEntries } from '../../shared/config/server-edits.ts';
import { sandbox } from '../support/setup.ts';

const entries = (count: number, mode = 'a') =>
  new Map(Array.from({ length: count }, (_, n) => [`s${n}`, { command: 'npx', args: [`p${n}`], env: { MODE: mode } }]));

function cpuSeconds(action: () => unknown) {
  const start = process.cpuUsage();
  action();
  return process.cpuUsage(start).user / 1e6;
}

test('5,000 servers are added to a workspace in one pass', () => {
  const servers = Array.from(entries(5000), ([name, entry]) => ({ name, config: normalizeEntry(entry) }));
  let text = '';
  expect(cpuSeconds(() => (text = addEntries('{"mcpServers":{"a":{}}}', servers)))).toBeLessThan(3);
  expect(Object.keys(JSON.parse(text).mcpServers)).toHaveLength(5001);
  expect(() => addEntries('', [servers[0]!, servers[0]!])).toThrow('already a server named "s0"');
});

test('200 entries are added to a YAML file, and updated, without parsing it for each', async () => {
  const file = await AgentFile.of(agentNamed('goose'), 'config', 'extensions:\n  theirs: { cmd: x }\n');
  expect(cpuSeconds(() => file.with(entries(200)).with(entries(200, 'b')))).toBeLessThan(5);
});

test('a large file is parsed again only when it has changed', async () => {
  const write = (mcpServers: object) => sandbox.write('.claude.json', { history: 'x'.repeat(1e6), mcpServers });
  const count = async () => (await surveyAgents()).find(({ id }) => id === 'claude-code')?.servers;
  const parses = vi.spyOn(AgentFile, 'of');
  sandbox.writeServers({ a: { command: 'x' } });
  write({ b: { command: 'y' } });
  expect([await count(), await count()]).toEqual([1, 1]);
  expect(await statesIn(await Workspace.open(sandbox.config), 'claude-code')).toEqual(['missing']);
  expect(parses).toHaveBeenCalledTimes(1);
  write({ b: { command: 'y' }, c: { command: 'z' } });
  expect(await count()).toBe(2);
  parses.mockRestore();
});
