import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { storeOf } from '../support/recording.ts';
import { fixture } from '../support/sandbox.ts';
import { sandbox } from '../support/setup.ts';

const workspace = '/shop/mcp.json';
const run = promisify(execFile);
const recorderArgs = (source: string, count: number, bytes = 10) => [
  '--import',
  'tsx',
  fixture('record-calls.ts'),
  source,
  String(count),
  String(bytes),
];
const callsOf = (source: string) => storeOf(sandbox).searchHistory({ workspace, source, text: '' }, 1_000_000);

test('processes that start together on a new file lose nothing, and keep their pairs apart', async () => {
  const sources = ['command', 'Claude Code', 'Cursor', 'window'];
  const outputs = await Promise.all(sources.map((source) => run(process.execPath, recorderArgs(source, 200))));
  expect(outputs.map(({ stdout }) => stdout.replace(/\d+\n/g, ''))).toEqual(['', '', '', '']);
  for (const source of sources) {
    expect(callsOf(source)).toHaveLength(200);
    const { rows } = storeOf(sandbox).trafficPage({ workspace, source, group: 'all', text: '' }, 0, 1000);
    expect(rows.filter(({ ms }) => ms !== undefined)).toHaveLength(200);
  }
});

test('what was written survives a kill in mid-write', async () => {
  const child = spawn(process.execPath, recorderArgs('Cursor', 1_000_000), { stdio: ['ignore', 'pipe', 'inherit'] });
  for await (const line of createInterface({ input: child.stdout })) if (Number(line) >= 100) break;
  child.kill('SIGKILL');
  await once(child, 'exit');
  expect(callsOf('Cursor').length).toBeGreaterThanOrEqual(100);
  expect(storeOf(sandbox).status(workspace).notice).toBeUndefined();
});

test.skipIf(process.platform === 'win32')('a full disk is reported, and harms nothing that was written', async () => {
  await run(process.execPath, recorderArgs('window', 10));
  const capped = ['-c', 'ulimit -f 4000 && exec "$@"', 'sh', process.execPath, ...recorderArgs('Cursor', 30, 500_000)];
  const { stdout } = await run('sh', capped);
  expect(stdout.match(/not being recorded.*is full/g)).toHaveLength(1);
  expect(stdout).toMatch(/^30$/m);
  expect(callsOf('window')).toHaveLength(10);
});
