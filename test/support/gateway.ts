import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { CLI } from './cli.ts';
import type { Sandbox } from './sandbox.ts';

/** What an agent's config would say to launch `patchbay serve`. */
export const gatewayEntry = (sandbox: Sandbox, ...flags: string[]) => ({
  command: process.execPath,
  args: [CLI, 'serve', ...flags],
  env: sandbox.env,
});

/** Starts `patchbay serve --http`. The caller must `stop` it. */
export async function startHttpGateway(sandbox: Sandbox, ...flags: string[]) {
  const { command, args, env } = gatewayEntry(sandbox, '--json', '--http', ...flags);
  const child = spawn(command, args, { env, stdio: ['ignore', 'pipe', 'pipe'] });
  let stderr = '';
  child.stderr.on('data', (chunk) => (stderr += chunk));
  const exited = once(child, 'exit');
  let printed = '';
  for await (const line of createInterface({ input: child.stdout })) {
    printed += line;
    if (line === '}') break;
  }
  if (!printed) throw new Error(`The gateway did not start: ${stderr}`);
  const { url, token } = JSON.parse(printed) as { url: string; token?: string };
  const stop = async () => {
    child.kill();
    await exited;
  };
  return { url, token, stop, stderr: () => stderr };
}
