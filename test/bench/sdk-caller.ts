import { Client, type ClientOptions } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { Sandbox } from '../support/sandbox.ts';
import { median, time } from './case.ts';

/** The bare SDK's client, connected over stdio. */
export async function connectSdk(
  sandbox: Sandbox,
  entry: { command: string; args: string[]; env?: object },
  options?: ClientOptions,
) {
  const client = new Client({ name: 'bench', version: '1' }, options);
  const env = { ...sandbox.env, ...entry.env };
  await client.connect(new StdioClientTransport({ ...entry, env, stderr: 'ignore', maxBufferSize: 2 ** 27 }));
  return client;
}

export const calling = (client: Client, name: string, args: Record<string, unknown>) => async () => {
  if ((await client.callTool({ name, arguments: args })).isError) throw new Error(`${name} failed.`);
};

/** The median time of each action. They take turns, in bursts, so that a change of load hits all alike. */
export async function timeInTurns(actions: (() => unknown)[], turns: number, burst: number) {
  const times = actions.map((): number[] => []);
  for (let turn = 0; turn < turns; turn++) {
    for (const [at, action] of actions.entries()) {
      for (let count = 0; count < burst; count++) times[at]!.push(await time(action));
    }
  }
  // The first half is the warm-up: V8 takes some 2,000 calls to optimize a path.
  return times.map((all) => median(all.slice(all.length / 2)));
}
