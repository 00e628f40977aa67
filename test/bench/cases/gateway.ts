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
import { connectSdk, timeInTurns } from '../sdk-caller.ts';

const SERVER = stdioServer('--tools', '7');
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

const calling = (client: Client, name: string, args: Record<string, unknown>) => async () => {
  if ((await client.callTool({ name, arguments: args })).isError) throw new Error(`${name} failed.`);
};

async function oneUpstream(sandbox: Sandbox): Promise<Row[]> {
  sandbox.writeServers({ up: SERVER });
  const relay = { command: process.execPath, args: [fixture('gateway/bare-relay.mjs'), ...COMMAND_LINE] };
  const entries = [SERVER, gatewayEntry(sandbox), relay, ...(PROXY ? [PROXY] : [])];
  const clients = await Promise.all(entries.map((entry) => connectSdk(sandbox, entry)));
  const all = (tool: string, args: Record<string, unknown>) =>
    clients.map((client, at) => calling(client, at === 1 ? `up_${tool}` : tool, args));
  const added = ([direct, ...others]: number[]) => others.map((ms) => ms - direct!);

  const [ours, bare, proxy] = added(await timeInTurns(all('echo', { message: 'hi' }), 40, 50));
  const [oursLarge, bareLarge] = added(await timeInTurns(all('blob', { bytes: 10_000_000 }).slice(0, 3), 8, 1));
  await Promise.all(clients.map((client) => client.close()));
  const small = { name: 'Time that the gateway adds to a call', ours: ours! * 1000, unit: 'µs' };
  return [
    { ...small, beside: [`FastMCP ${FASTMCP_VERSION} proxy`, proxy && proxy * 1000], goal: { better: 15 } },
    { ...small, beside: ['bare SDK relay', bare! * 1000], goal: { within: 2 } },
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
  const args = { message: 'hi' };
  const [among50, alone] = await timeInTurns([calling(many!, 's49_echo', args), calling(one, 'up_echo', args)], 40, 50);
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
