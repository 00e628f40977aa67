import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { within } from './deadline.ts';
import { signalGroup } from './process-tree.ts';

const TIMEOUT_MS = 5000;

let resolved: { shell: string; env: Promise<NodeJS.ProcessEnv> } | undefined;

/** A terminal has already run the user's start-up files, and what we inherit from it is the more recent. */
export function startedFromTerminal(): boolean {
  return Boolean(process.env.TERM) && process.env.TERM !== 'dumb';
}

/**
 * The environment that the user's terminal would have. The shell runs once. Where there is none, or it fails or takes
 * too long, this is our own environment.
 */
export function loginShellEnv(): Promise<NodeJS.ProcessEnv> {
  const shell = process.env.SHELL;
  if (!shell || process.platform === 'win32') return Promise.resolve(process.env);
  if (resolved?.shell !== shell) resolved = { shell, env: askShell(shell) };
  return resolved.env;
}

async function askShell(shell: string): Promise<NodeJS.ProcessEnv> {
  // Start-up files print banners, so the answer is set between marks.
  const mark = randomUUID();
  const flags = shell.endsWith('csh') ? ['-ic'] : ['-i', '-l', '-c'];
  // Detached, or an interactive shell would take over our terminal.
  const child = spawn(shell, [...flags, `echo ${mark}; /usr/bin/env -0; echo ${mark}`], {
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
    env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined },
  });
  const answer = new Promise<string | undefined>((resolve) => {
    let output = '';
    child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
      output += chunk;
      const parts = output.split(`${mark}\n`);
      if (parts.length > 2) resolve(parts[1]);
    });
    child.on('error', () => resolve(undefined)).on('close', () => resolve(undefined));
  });
  const listing = await within(TIMEOUT_MS, answer);
  child.stdout.destroy();
  if (listing)
    return Object.fromEntries(
      listing
        .split('\0')
        .filter(Boolean)
        .map((entry) => entry.split(/=(.*)/s, 2)),
    );
  if (child.pid) signalGroup(child.pid, 'SIGKILL');
  return process.env;
}
