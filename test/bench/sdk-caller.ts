import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { Sandbox } from '../support/sandbox.ts';
import { median, time } from './case.ts';

/** The bare SDK's client, connected over stdio. */
export async function connectSdk(sandbox: Sandbox, entry: { command: string; args: string[]; env?: object }) {
  const client = new Client({ name: 'bench', version: '1' });
  const env = { ...sandbox.env, ...entry.env };
  await client.connect(new StdioClientTransport({ ...entry, env, stderr: 'ignore', maxBufferSize: 2 ** 27 }));
  return client;
}

/** The median time of each action. They take turns, in bursts, so that a change of load hits all alike. */
export async function timeInTurns(actions: (() => unknown)[], turns: number, burst: number) {
  const times = actions.map((): number[] => []);
  for (let turn = 0; turn < turns; turn++) {
    for (const [at, action] of actions.entries()) {
      for (let count = 0; count < burst; count++) times[at]!.push(await time(action));
    }
  }
  // The first quarter is the warm-up.
  return times.map((all) => median(all.slice(all.length / 4)));
}
