/** A call through `MCPClient` beside one through the SDK's own client, in alternating batches. */
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { MCPClient } from '../../../electron/core/client/mcp-client.ts';
import { stdioServer } from '../../fixtures/servers/index.ts';
import { type Measure, median, type Row, time } from '../case.ts';

const BATCHES = 15;
const CALLS = 400;

export const measure: Measure = async (sandbox) => {
  const rows: Row[] = [];
  for (const protocol of ['legacy', 'modern'] as const) {
    const server = { ...stdioServer('--era', protocol), env: sandbox.env };
    const ours = new MCPClient({ ...server, protocol });
    const sdk = new Client({ name: 'bare', version: '1' }, { versionNegotiation: { mode: 'auto' } });
    await sdk.connect(new StdioClientTransport(server));

    const perCall = async (call: () => Promise<unknown>) => {
      const ms = await time(async () => {
        for (let done = 0; done < CALLS; done++) await call();
      });
      return (ms * 1000) / CALLS;
    };
    const times = { ours: [] as number[], sdk: [] as number[] };
    while (times.ours.length < BATCHES) {
      times.ours.push(await perCall(() => ours.callTool('echo', { message: 'hi' })));
      times.sdk.push(await perCall(() => sdk.callTool({ name: 'echo', arguments: { message: 'hi' } })));
    }
    await Promise.all([ours.close(), sdk.close()]);
    rows.push({
      name: `A call through MCPClient, ${protocol}`,
      ours: median(times.ours),
      unit: 'µs',
      beside: ['bare SDK', median(times.sdk)],
      goal: { within: 1.2 },
    });
  }
  return rows;
};
