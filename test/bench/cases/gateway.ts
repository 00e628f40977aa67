/** What `patchbay serve` adds, with recording on. Every hop is stdio, and the agent is the bare SDK's client. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '@modelcontextprotocol/client';
import { note } from '../../../electron/cli/output.ts';
import { messageOf } from '../../../shared/errors.ts';
import { stdioServer } from '../../fixtures/servers/index.ts';
import { FASTMCP_VERSION, installFastMcp } from '../../support/fastmcp.ts';
import { gatewayEntry } from '../../support/gateway.ts';
import { fixture, type Sandbox } from '../../support/sandbox.ts';
import { type Measure, type Row, time } from '../case.ts';
import { calling, connectSdk, timeInTurns } from '../sdk-caller.ts';

const SERVER = stdioServer('--tools', '7');
const ECHO = { message: 'hi' };
const COMMAND_LINE = [SERVER.command, ...SERVER.args];

function fastMcpProxy() {
  try {
    return installFastMcp()('proxy.py', ...COMMAND_LINE);
  } catch (error) {
    note(`FastMCP is skipped: ${messageOf(error)}`);
    return undefined;
  }
}

const PROXY = fastMcpProxy();

/** FastMCP's calls are slow and it has no warm-up to speak of, so it is timed apart, with fewer. */
async function addedByProxy(sandbox: Sandbox, direct: Client) {
  if (!PROXY) return undefined;
  const proxy = await connectSdk(sandbox, PROXY);
  const [alone, through] = await timeInTurns(
    [direct, proxy].map((client) => calling(client, 'echo', ECHO)),
    8,
    100,
  );
  await proxy.close();
  return (through! - alone!) * 1000;
}

async function oneUpstream(sandbox: Sandbox): Promise<Row[]> {
  sandbox.writeServers({ up: SERVER }, { toolsets: { plain: { servers: { up: { namespace: '' } } } } });
  const relay = (script: string) => ({
    command: process.execPath,
    args: [fixture('gateway', script), ...COMMAND_LINE],
  });
  const entries = [
    SERVER,
    relay('bare-relay.mjs'),
    relay('byte-pipe.mjs'),
    gatewayEntry(sandbox, '--server', 'up'),
    gatewayEntry(sandbox, '--toolset', 'plain'),
    gatewayEntry(sandbox),
  ];
  const clients = await Promise.all(entries.map((entry) => connectSdk(sandbox, entry)));
  async function added(tool: string, args: Record<string, unknown>, turns: number, burst: number) {
    const calls = clients.map((client) => calling(client, client === clients.at(-1) ? `up_${tool}` : tool, args));
    const [direct, ...others] = await timeInTurns(calls, turns, burst);
    return others.map((ms) => ms - direct!);
  }

  const [bare, pipe, bridge, toolset, ours] = (await added('echo', ECHO, 24, 200)).map((ms) => ms * 1000);
  const proxy = await addedByProxy(sandbox, clients[0]!);
  const [bareLarge, , , , oursLarge] = await added('blob', { bytes: 10_000_000 }, 6, 1);
  await Promise.all(clients.map((client) => client.close()));
  const name = 'Time that the gateway adds to a call';
  const small: Row = { name, ours: ours!, unit: 'µs', beside: ['bare SDK relay', bare], goal: { within: 2 } };
  return [
    { ...small, beside: [`FastMCP ${FASTMCP_VERSION} proxy`, proxy], goal: { better: 15 } },
    { ...small, beside: ['a pipe that reads nothing', pipe], goal: undefined },
    small,
    { ...small, name: `${name}, --server`, ours: bridge! },
    { ...small, name: `${name}, --toolset`, ours: toolset! },
    { name: 'Time that the gateway adds to a 10 MB result', ours: oursLarge!, beside: ['bare SDK relay', bareLarge] },
  ];
}

async function fiftyUpstreams(sandbox: Sandbox): Promise<Row[]> {
  const names = Array.from({ length: 50 }, (_, at) => `s${at}`);
  const config = sandbox.write('fifty.json', { mcpServers: Object.fromEntries(names.map((name) => [name, SERVER])) });
  let many: Client;
  const ours = await time(async () => {
    many = await connectSdk(sandbox, gatewayEntry(sandbox, '--config', config));
    while ((await many.listTools()).tools.length < 350) await sleep(100);
  });
  const one = await connectSdk(sandbox, gatewayEntry(sandbox));
  const [among50, alone] = await timeInTurns([calling(many!, 's49_echo', ECHO), calling(one, 'up_echo', ECHO)], 40, 50);
  await Promise.all([many!.close(), one.close()]);

  let direct: Client[];
  const bare = await time(async () => {
    direct = await Promise.all(names.map(() => connectSdk(sandbox, SERVER)));
    await Promise.all(direct.map((client) => client.listTools()));
  });
  await Promise.all(direct!.map((client) => client.close()));
  return [
    { name: 'Gateway launch to all the tools of 50 upstreams', ours, beside: ['50 bare SDK clients', bare] },
    {
      name: 'A call through a gateway of 50 upstreams',
      ours: among50! * 1000,
      unit: 'µs',
      beside: ['of one', alone! * 1000],
    },
  ];
}

export const measure: Measure = async (sandbox) => [
  ...(await oneUpstream(sandbox)),
  ...(await fiftyUpstreams(sandbox)),
];
