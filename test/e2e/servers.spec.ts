import { stdioServer } from '../fixtures/servers/index.ts';
import { expect, test } from '../support/app.ts';
import { dockOf } from '../support/dock.ts';
import { processesIn } from '../support/sandbox.ts';

const serversIn = (home: string) => processesIn(home).filter(({ command }) => command.includes('server.mjs'));

test('servers connect side by side, each with its own state', async ({ sandbox, launch }) => {
  sandbox.writeServers({
    good: stdioServer(),
    hangs: stdioServer('--fault', 'hang'),
    exits: stdioServer('--fault', 'exit'),
    off: { ...stdioServer(), disabled: true },
    invalid: { args: [] },
  });
  const { page, button } = await launch();
  await expect(button('good')).toHaveAccessibleDescription('Not connected');
  expect(serversIn(sandbox.home)).toEqual([]);

  await button('All servers').click();
  await page.getByRole('menuitem', { name: 'Connect all', exact: true }).click();
  await expect(button('good')).toHaveAccessibleDescription('Connected');
  await expect(button('exits')).toHaveAccessibleDescription('Failed');
  await expect(button('exits')).toContainText(/Exit \d/);
  await expect(button('hangs')).toHaveAccessibleDescription('Connecting');
  await expect(button('off')).toHaveAccessibleDescription('Disabled');
  await expect(button('invalid')).toHaveAccessibleDescription('Invalid');
});

test('the overview tells of the connection, which outlasts a reload', async ({ sandbox, launch }) => {
  sandbox.writeServers({ one: { ...stdioServer('--era', 'modern'), env: { API_TOKEN: 'canary-4f9c1e77d2' } } });
  const { page, button, connect } = await launch();
  await connect('one');
  await page.getByRole('tab', { name: 'Overview' }).click();
  await expect(page.getByRole('tabpanel')).toContainText('2026-07-28');
  await expect(page.getByRole('tabpanel')).toContainText('API_TOKEN=');
  await expect(page.getByRole('tabpanel')).not.toContainText('canary');
  await button('Ping').click();
  await expect(page.getByText(/^Answered in/)).toBeVisible();

  const summary = page.getByText(/pid \d+ · ready/);
  const before = await summary.innerText();
  await page.reload();
  await expect(summary).toHaveText(before);
  await button('Disconnect').click();
  await expect.poll(() => serversIn(sandbox.home)).toEqual([]);
});

for (const era of ['legacy', 'modern']) {
  test(`the overview’s log level decides what a server sends, ${era}`, async ({ sandbox, launch }) => {
    sandbox.writeServers({ one: stdioServer('--era', era) });
    const app = await launch();
    const { dock, choose, callRaw } = dockOf(app);
    await app.connect('one');
    await app.page.getByRole('tab', { name: 'Overview' }).click();
    const level = app.page.getByRole('tabpanel').getByLabel('Log level');
    await expect(level).toHaveValue('debug');
    await callRaw('logs', { count: 1, level: 'info' });
    await level.selectOption('error');
    await expect(level).toHaveValue('error');
    await callRaw('logs', { count: 2, level: 'info' });
    await callRaw('logs', { count: 3, level: 'error' });
    await choose('Logs');
    await expect(dock).toContainText('log line 3/3');
    await expect(dock).toContainText('log line 1/1');
    await expect(dock).not.toContainText('log line 1/2');
  });
}

test('outside edits show up live, and start nothing', async ({ sandbox, launch }) => {
  sandbox.writeServers({ one: stdioServer() });
  const { page, button, connect } = await launch();
  await connect('one');
  sandbox.writeServers({ one: stdioServer('--era', 'legacy'), two: stdioServer() });
  await expect(button('two')).toHaveAccessibleDescription('Not connected');
  await button('Apply and restart').click();
  await expect(page.getByText(/stdio · 2025-11-25/)).toBeVisible();

  sandbox.write(sandbox.config, '{ "mcpServers": {');
  await expect(page.getByRole('alert')).toContainText('line 1', { ignoreCase: true });
  await expect(button('one')).toHaveAccessibleDescription('Connected');
});

test('another file opens, and is remembered with the window', async ({ sandbox, launch }) => {
  sandbox.writeServers({ one: stdioServer() });
  const project = sandbox.write('shop/mcp.json', { servers: { shop: stdioServer() } });
  const first = await launch();
  await first.connect('one');
  await first.answerDialogsWith(project);
  await first.button('Workspace mcp.json').click();
  await first.page.getByRole('menuitem', { name: 'Open mcp.json…' }).click();
  await expect(first.button('shop')).toHaveAccessibleDescription('Not connected');
  await expect.poll(() => serversIn(sandbox.home)).toEqual([]);
  await first.resize(1100, 720);
  await expect.poll(() => first.page.evaluate('innerWidth')).toBe(1100);
  await first.electron.close();

  const { page, button } = await launch();
  await expect(button('shop')).toBeVisible();
  expect(await page.evaluate('innerWidth')).toBe(1100);
  await button('Workspace mcp.json').click();
  await page.getByRole('menuitem', { name: /data$/ }).click();
  await expect(button('one')).toBeVisible();
});
