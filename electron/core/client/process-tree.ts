import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { within } from './deadline.ts';

const AFTER_END_OF_INPUT_MS = 500;
const AFTER_SIGTERM_MS = 1500;
const POLL_MS = 20;

/** The pipe closes without a line only if we die, however that happens. */
const WATCHDOG = 'read _ || { kill -s TERM -- "-$0" && sleep 1 && kill -s KILL -- "-$0"; }';

/** Whether the group had any process left to signal. */
export function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}

/**
 * Takes charge of a child that leads its own process group, so that neither it nor its descendants outlive us.
 * Returns the function that ends them: by end of input, then SIGTERM, then SIGKILL.
 */
export function superviseTree(child: ChildProcess, pid: number): () => Promise<void> {
  const exited = new Promise((resolve) => child.once('exit', resolve));
  const isRunning = (): boolean => child.exitCode === null && child.signalCode === null;
  const endInput = async (): Promise<void> => {
    child.stdin?.end();
    await within(AFTER_END_OF_INPUT_MS, exited);
  };

  if (process.platform === 'win32') {
    return async () => {
      await endInput();
      if (!isRunning()) return;
      await new Promise((done) => execFile('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true }, done));
    };
  }

  const watchdog = spawn('/bin/sh', ['-c', WATCHDOG, String(pid)], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    cwd: '/',
    env: { PATH: '/usr/bin:/bin' },
  });
  watchdog.on('error', () => {}).unref();
  watchdog.stdin.on('error', () => {});

  return async () => {
    // A descendant may lead a group of its own, and can be traced only while its parent lives.
    const groups = isRunning() ? [pid, ...descendantsOf(pid)] : [pid];
    await endInput();
    let left = groups.filter((group) => signalGroup(group, 'SIGTERM'));
    for (const deadline = Date.now() + AFTER_SIGTERM_MS; left.length > 0 && Date.now() < deadline; ) {
      await sleep(POLL_MS);
      left = left.filter((group) => signalGroup(group, 0));
    }
    for (const group of left) signalGroup(group, 'SIGKILL');
    await within(AFTER_SIGTERM_MS, exited);
    watchdog.stdin.end('\n');
  };
}

/** Empty where there is no `/proc`. */
function descendantsOf(pid: number): number[] {
  try {
    return readdirSync(`/proc/${pid}/task`)
      .flatMap((thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, 'utf8').match(/\d+/g) ?? [])
      .flatMap((child) => [Number(child), ...descendantsOf(Number(child))]);
  } catch {
    return [];
  }
}
