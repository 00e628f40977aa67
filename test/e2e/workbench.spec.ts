import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stdioServer } from '../fixtures/servers/index.ts';
import { expect, test } from '../support/app.ts';
import { formOf, schemaServer } from '../support/forms.ts';

test('the first call is Connect, Run; the next needs only the keyboard', async ({ sandbox, launch }) => {
  sandbox.writeServers({ demo: stdioServer() });
  const app = await launch();
  const { keyboard } = app.page;
  await app.button('Connect').click();
  await app.button('Run').click();
  await expect(app.result).toContainText('ECHO:');

  await keyboard.press('/');
  await keyboard.type('add');
  await expect(app.page.getByRole('listbox', { name: 'tools' }).getByRole('option').first()).toHaveAccessibleName(
    'add',
  );
  await keyboard.press('Enter');
  await expect(formOf(app).input('a')).toBeFocused();
  await keyboard.type('40');
  await formOf(app).input('b').fill('2');
  await keyboard.press('ControlOrMeta+Enter');
  await expect(app.result).toContainText('42');
});

test('invalid, duplicate and unlisted tools are marked, and the rest work', async ({ sandbox, launch }) => {
  sandbox.writeServers({
    bad: stdioServer('--tools', '3', '--fault', 'bad-tools'),
    cut: stdioServer('--page', '2', '--fault', 'page-error'),
  });
  const app = await launch();
  const rows = app.page.getByRole('listbox', { name: 'tools' }).getByRole('option');
  await app.connect('bad');
  await expect(rows.filter({ hasText: 'duplicate' })).toHaveCount(2);
  await expect(rows.filter({ hasText: 'invalid' })).toHaveAccessibleName('no_schema');
  await expect(app.page.getByText('1 item without a name')).toBeVisible();
  await app.selectTool('no_schema');
  await expect(formOf(app).pane).toContainText('"inputSchema" is missing');
  await app.connect('cut');
  await expect(app.page.getByText(/This list is partial.*cursor has expired/)).toBeVisible();
  await app.button('Run').click();
  await expect(app.result).toContainText('ECHO:');
});

test('a draft outlives a switch of tools and a restart, without its secret on disk', async ({ sandbox, launch }) => {
  const secret = 'canary-4f9a1c7e55';
  sandbox.writeServers({ demo: { ...stdioServer(), env: { API_TOKEN: '${DEMO_TOKEN}' } } });
  const first = await launch({ env: { DEMO_TOKEN: secret } });
  await first.connect('demo');
  await formOf(first).input('message').fill(`use ${secret}`);
  await first.selectTool('add');
  await formOf(first).view('JSON');
  await formOf(first).json.fill(`{"a": ${secret}`);
  await first.selectTool('echo');
  await formOf(first).sends(`{"message":"use ${secret}"}`);
  await first.electron.close();

  const folder = join(sandbox.data, 'drafts');
  const stored = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));
  expect(stored).toHaveLength(2);
  expect(stored.join()).not.toContain(secret);

  const app = await launch({ env: { DEMO_TOKEN: secret } });
  const form = formOf(app);
  await app.connect('demo');
  await expect(form.input('message')).toHaveValue(`use ${secret}`);
  await app.button('Empty the form').click();
  await form.sends('{"message":""}');
  await app.button('Undo').click();
  await expect(form.input('message')).toHaveValue(`use ${secret}`);
  await app.selectTool('add');
  await expect(form.json).toHaveValue(`{"a": ${secret}`);
});

test('an earlier call fills the form, and the draft that it replaces can be brought back', async ({
  sandbox,
  launch,
}) => {
  sandbox.writeServers({ demo: stdioServer() });
  const app = await launch();
  const form = formOf(app);
  await app.connect('demo');
  await app.selectTool('wire');
  await form.input('id').fill('9007199254740993');
  await app.button('Run').click();
  await form.input('id').fill('1');
  await app.selectTool('add');
  await app.page.getByRole('button', { name: 'Open in form' }).click();
  await expect(form.input('id')).toHaveValue('9007199254740993');
  await app.button('Undo').click();
  await expect(form.input('id')).toHaveValue('1');
});

test('a call is copied as a command', async ({ sandbox, launch }) => {
  sandbox.writeServers({ demo: stdioServer() });
  const app = await launch();
  await app.connect('demo');
  await formOf(app).input('message').fill('hi');
  await app.button('Copy as').click();
  await expect(app.page.getByRole('menuitem', { name: 'curl' })).toBeDisabled();
  await app.page.getByRole('menuitem', { name: 'patchbay command' }).click();
  await expect.poll(app.clipboard).toBe(`patchbay call demo echo --args '{"message":"hi"}'`);
});

test('5,000 tools, 100,000 resources and 500 fields', async ({ sandbox, launch }) => {
  const named = (count, prefix, value) =>
    Object.fromEntries(Array.from({ length: count }, (_, n) => [`${prefix}${n}`, value]));
  const schemas = { wide: { properties: named(500, 'field_', { type: 'string' }) }, ...named(5000, 'tool_', {}) };
  sandbox.writeServers({ large: schemaServer(sandbox, schemas, 100_000) });
  const app = await launch();
  await app.connect('large');
  await formOf(app).input('field_499').pressSequentially('last');
  await formOf(app).sends('{"field_499":"last"}');
  await app.selectTool('tool_4999');
  await app.page.getByRole('tab', { name: /^Resources/ }).click();
  await expect(app.page.getByRole('option', { name: 'item-0' })).toBeVisible();
  expect(await app.page.getByRole('option').count()).toBeLessThan(60);
  await expect(app.page.getByRole('option', { name: 'item-0' })).toHaveAttribute('aria-setsize', '100000');
  await app.page.getByRole('listbox', { name: 'resources' }).press('End');
  await expect(app.page.getByRole('option', { name: 'item-99999' })).toBeInViewport();
  await formOf(app).sends('test://item/99999');
  await app.button('Run').click();
  await expect(app.result).toContainText('Contents of test://item/99999');
});

for (const era of ['legacy', 'modern']) {
  test(`templates, prompts, subscriptions and tasks, ${era}`, async ({ sandbox, launch }) => {
    sandbox.writeServers({ demo: stdioServer('--era', era) });
    const app = await launch();
    const { page } = app;
    const form = formOf(app);
    const suggestions = page.getByRole('listbox', { name: 'Suggestions' }).getByRole('option');
    await app.connect('demo');

    await page.getByRole('tab', { name: /^Prompts/ }).click();
    await form.input('name').fill('G');
    await suggestions.filter({ hasText: 'Grace' }).click();
    await app.button('Run').click();
    await expect(app.result).toContainText('Say hello to Grace.');

    await page.getByRole('tab', { name: /^Resources/ }).click();
    await form.input('name').fill('A');
    await expect(suggestions).toHaveText(['Ada', 'Alan']);
    for (const key of ['ArrowDown', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
    await form.sends('test://users/Alan');
    await app.button('Run').click();
    await expect(app.result).toContainText('Alan');

    await page.getByRole('option', { name: 'counter' }).click();
    await form.sends('test://counter');
    await page.getByRole('checkbox', { name: 'Subscribe' }).click();
    await expect(app.result.getByText('0', { exact: true })).toBeVisible();
    await app.selectTool('bump');
    await app.button('Run').click();
    await page.getByRole('tab', { name: /^Resources/ }).click();
    await expect(page.getByRole('checkbox', { name: 'Subscribe' })).toBeChecked();
    await expect(app.result).toContainText('Run 2');

    await app.selectTool('task');
    await expect(page.getByRole('checkbox', { name: 'Run as task' })).toBeChecked();
    await app.button('Run').click();
    await expect(app.result).toContainText('TASK_DONE');
  });
}
