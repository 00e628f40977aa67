/** One call from the command line, from the start of the process to its end. */
import { execFileSync } from 'node:child_process';
import { FIXTURE_SERVER } from '../../fixtures/servers/index.ts';
import { CLI } from '../../support/cli.ts';
import { type Measure, median, time } from '../case.ts';
import { BARE_CALL } from '../floors/index.ts';
import { INSPECTOR_ENV, inspector } from '../inspector-install.ts';

const REPEATS = 5;

export const measure: Measure = async (sandbox) => {
  const node = inspector?.node ?? process.execPath;
  const config = sandbox.writeServers({ load: { command: node, args: [FIXTURE_SERVER, '--tools', '20'] } });
  const env = { ...sandbox.env, ...INSPECTOR_ENV };

  /** The first start fills caches, for both sides, and is not counted. */
  async function timeCommand(args: string[]) {
    const once = () => {
      const output = execFileSync(node, args, { env, encoding: 'utf8', stdio: 'pipe' });
      if (!output.includes('ECHO:hi')) throw new Error(`Unexpected output: ${output}`);
    };
    once();
    const times: number[] = [];
    while (times.length < REPEATS) times.push(await time(once));
    return median(times);
  }

  const ours = await timeCommand([CLI, 'call', 'load', 'echo', 'message=hi']);
  const call = ['--server', 'load', '--method', 'tools/call', '--tool-name', 'echo', '--tool-arg', 'message=hi'];
  const peer = inspector && (await timeCommand([inspector.launcher, '--cli', '--config', config, ...call]));
  const bare = await timeCommand([BARE_CALL, 'echo', '{"message":"hi"}']);
  const name = 'One call from the command line';
  return [
    { name, ours, beside: ['Inspector', peer], goal: { better: 2 } },
    { name, ours, beside: ['bare script', bare] },
  ];
};
