import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type App, test as base, expect } from '../support/app.ts';
import { bundleOf, listed, NOTES, numbered, startRegistry } from '../support/registry.ts';
import type { Sandbox } from '../support/sandbox.ts';

const OLD = { ...NOTES, name: 'com.example/old-notes', title: '<b>Old</b> notes' };

const test = base.extend<{ registry: Awaited<ReturnType<typeof startRegistry>> }>({
  registry: async ({}, use) => {
    const old = listed(OLD, { status: 'deprecated', statusMessage: 'Use Notes.' });
    const registry = await startRegistry([listed(NOTES), old, ...numbered(40)]);
    await use(registry);
    await registry.close();
  },
});

const field = (app: App, name: string) => app.page.getByLabel(name, { exact: true });
const preview = (app: App) => app.page.getByRole('region', { name: 'Preview' });
const servers = (sandbox: Sandbox) => JSON.parse(sandbox.read(sandbox.config)).mcpServers;

async function openSearch(app: App) {
  await app.button('Add server').click();
  await app.button('Search the registry').click();
}

/** The address is checked first, so that no test can reach the official registry. */
async function search(app: App, address: string, query: string) {
  await expect(field(app, 'Registry address')).toHaveValue(address);
  await field(app, 'Server name').fill(query);
  await field(app, 'Server name').press('Enter');
}

async function drop(app: App, path: string) {
  const session = await app.page.context().newCDPSession(app.page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await session.send('Input.dispatchDragEvent', { type, x: 500, y: 300, data });
  }
}

test('a server is found, filled in and added, and the registry is remembered', async ({
  launch,
  sandbox,
  registry,
}) => {
  sandbox.writeServers({ other: { command: 'x' } });
  const app = await launch();
  await openSearch(app);
  await expect(field(app, 'Server name')).toBeFocused();
  await field(app, 'Registry address').fill(registry.url);
  await search(app, registry.url, 'notes');
  await field(app, 'NOTES_LICENCE').fill('for the first only');
  await app.page.getByRole('option', { name: /deprecated.*com.example\/old-notes/i }).click();
  await expect(app.page.getByText('This server is deprecated. Use Notes.')).toBeVisible();
  await expect(app.page.getByRole('heading', { name: '<b>Old</b> notes' })).toBeVisible();
  await expect(field(app, 'NOTES_LICENCE')).toHaveValue('');

  await app.page.getByRole('option', { name: 'com.example/notes-mcp' }).click();
  await expect(preview(app)).toContainText('npx -y @example/notes@1.2.0 --mode ro <folder>');
  await app.button('Add').click();
  await expect(field(app, 'folder')).toBeFocused();
  await expect(field(app, 'folder')).toHaveAccessibleDescription('This is required.');
  await app.answerDialogsWith('/my notes');
  await app.button('Choose a folder').click();
  await expect(field(app, 'folder')).toHaveValue('/my notes');
  await app.button('Add another folder').click();
  await field(app, 'folder 2').fill('/more');
  await field(app, 'mode').selectOption('rw');
  await field(app, 'NOTES_LICENCE').fill('canary');
  await expect(preview(app)).toContainText(
    'npx -y @example/notes@1.2.0 --mode rw "/my notes" /more NOTES_LICENCE=••••••',
  );
  await field(app, 'NOTES_LICENCE').press('Enter');
  await expect(app.button('Connect')).toBeVisible();
  await expect(app.page.getByRole('dialog')).toBeHidden();
  expect(servers(sandbox).notes).toEqual({
    command: 'npx',
    args: ['-y', '@example/notes@1.2.0', '--mode', 'rw', '/my notes', '/more'],
    env: { NOTES_LICENCE: '${secret:notes-licence}' },
  });
  expect(sandbox.read('data/secrets.json')).toContain('"canary"');

  await openSearch(app);
  await expect(field(app, 'Registry address')).toHaveValue(registry.url);
  expect(registry.requests).toHaveLength(1);
});

test('paging outlasts a rate limit; a slow search stops; an empty one says so', async ({
  launch,
  sandbox,
  registry,
}) => {
  sandbox.writeServers({ other: { command: 'x' } });
  const app = await launch();
  await openSearch(app);
  await field(app, 'Registry address').fill(registry.url);
  await search(app, registry.url, '');
  await expect(app.page.getByText('30 servers')).toBeVisible();
  registry.replies.push((response) => response.writeHead(429, { 'retry-after': '5' }).end());
  await app.button('Show more').click();
  await expect(app.page.getByRole('alert')).toContainText('Try again in 5 s');
  await app.button('Show more').click();
  await expect(app.page.getByText('42 servers')).toBeVisible();
  await expect(app.button('Show more')).toBeHidden();

  registry.replies.push(() => {});
  await search(app, registry.url, 'nothing');
  await expect.poll(() => registry.requests).toHaveLength(4);
  await app.button('Stop').click();
  await app.button('Try again').click();
  await expect(app.page.getByText('No server was found')).toBeVisible();
  expect(registry.requests).toHaveLength(5);
});

test('a dropped bundle is added without being started, and then runs', async ({ launch, sandbox }) => {
  sandbox.writeServers({ other: { command: 'x' } });
  const path = join(sandbox.home, 'notes.mcpb');
  writeFileSync(path, bundleOf());
  const app = await launch();
  await expect(app.button('Connect')).toBeVisible();
  await drop(app, path);
  await field(app, 'Folders').fill('/x');
  await field(app, 'Licence').fill('canary');
  await expect(preview(app)).toContainText(/node \S+bundles.notes-1\.2\.0-\w+.main\.cjs \/x/);
  expect(existsSync(join(sandbox.data, 'bundles'))).toBe(false);
  await app.button('Add').click();
  await expect(app.page.getByRole('dialog')).toBeHidden();
  expect(existsSync(join(sandbox.home, 'started'))).toBe(false);
  await app.connect('notes');
  await expect(app.page.getByRole('option', { name: 'launch' })).toBeVisible();

  await drop(app, sandbox.write('server.json', NOTES));
  await app.page.getByRole('radio', { name: 'Remote' }).click();
  await field(app, 'team').fill('a');
  await app.button('Add').click();
  await expect.poll(() => servers(sandbox)['notes-2']).toEqual({ type: 'http', url: 'https://a.notes.example/mcp' });
});
