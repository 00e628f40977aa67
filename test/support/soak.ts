import { MCPClient } from '../../electron/index.ts';
import { gatewayEntry } from './gateway.ts';
import { fixture, type Sandbox } from './sandbox.ts';

const UPSTREAMS = ['a', 'b', 'c', 'd'];
const CONCURRENCY = 32;

/** Makes calls through a gateway, and kills the upstream that has just answered about once in `killEvery` calls. */
export async function soak(sandbox: Sandbox, calls: number, killEvery: number, sample?: (gatewayPid: number) => void) {
  const ledger = sandbox.write('ledger', '');
  const entry = { command: process.execPath, args: [fixture('gateway/ledger.mjs'), ledger] };
  sandbox.writeServers(Object.fromEntries(UPSTREAMS.map((name) => [name, entry])));
  const client = new MCPClient(gatewayEntry(sandbox));
  const killed = new Set<number>();
  const tally = { answered: 0, failed: 0, misdirected: 0 };
  let seed = 7;
  const random = (below: number) => (seed = (seed * 48_271) % 2_147_483_647) % below;
  let next = 0;

  async function work() {
    for (let id = next++; id < calls; id = next++) {
      if (id % (calls / 20) === 0) sample?.(client.info!.launch!.pid!);
      const result = await client.callTool(`${UPSTREAMS[random(UPSTREAMS.length)]}_note`, { id });
      const answer = result.structuredContent as { id: number; pid: number };
      if (result.isError) tally.failed++;
      else tally[answer.id === id ? 'answered' : 'misdirected']++;
      if (result.isError || random(killEvery) !== 0 || killed.has(answer.pid)) continue;
      killed.add(answer.pid);
      process.kill(answer.pid, 'SIGKILL');
    }
  }

  try {
    await client.listTools();
    await Promise.all(Array.from({ length: CONCURRENCY }, work));
  } finally {
    await client.close();
  }
  const runs = sandbox.read('ledger').trim().split('\n');
  return { ...tally, kills: killed.size, repeated: runs.length - new Set(runs).size };
}
