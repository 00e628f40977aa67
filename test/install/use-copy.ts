import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect } from '@playwright/test';
import { stdioServer } from '../fixtures/servers/index.ts';
import { attach, DEBUG_PORT } from '../support/debug-port.ts';
import { storeOf } from '../support/recording.ts';
import type { Sandbox } from '../support/sandbox.ts';

/** Calls a tool through a copy's `patchbay` command, then from the window that the command opens. */
export async function useCopy(sandbox: Sandbox, patchbay: string, extraEnv: Record<string, string>) {
  sandbox.writeServers({ fixture: stdioServer() });
  const options = { cwd: sandbox.home, env: { ...sandbox.env, ...extraEnv } };
  const run = (...args: string[]) => execFileSync(patchbay, args, { ...options, encoding: 'utf8' });

  expect(run('call', 'fixture', 'echo', 'message=from the command')).toBe('ECHO:from the command\n');

  const app = spawn(patchbay, ['--', DEBUG_PORT], options);
  const exited = once(app, 'exit');
  try {
    const page = await attach(app);
    await page.getByRole('navigation').getByRole('button', { name: 'fixture', exact: true }).click();
    await page.getByRole('button', { name: 'Connect', exact: true }).click();
    await page.getByRole('option', { name: 'add', exact: true }).click();
    await page.getByLabel('a', { exact: true }).fill('40');
    await page.getByLabel('b', { exact: true }).fill('2');
    await page.getByRole('button', { name: 'Run', exact: true }).click();
    await expect(page.getByRole('region', { name: 'Result', exact: true })).toContainText('42');
  } finally {
    app.kill();
    await exited;
  }

  // Both calls were recorded, so the native SQLite module came along.
  const store = storeOf(sandbox);
  expect(store.searchHistory({ workspace: sandbox.config, text: '' }, 10).map(({ source }) => source)).toEqual([
    'window',
    'command',
  ]);
  store.close();
  return run;
}
