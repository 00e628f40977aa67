import { stdioServer } from '../fixtures/servers/index.ts';
import { expect, test } from '../support/app.ts';
import { patchbay } from '../support/cli.ts';

test('a call is saved with checks, and runs in the window and the command', async ({ sandbox, launch }) => {
  sandbox.writeServers({ shop: stdioServer() });
  const { page, button, connect, selectTool } = await launch();
  await connect('shop');
  await selectTool('echo');
  await page.getByRole('textbox', { name: 'message', exact: true }).fill('hello');
  await button('Save').click();
  await button('Add a check').click();
  await expect(page.getByLabel('Expected')).toBeFocused();
  await page.keyboard.type('goodbye');
  await page.keyboard.press('Enter');

  await button('Saved calls').click();
  await button('Run all').click();
  await expect(page.getByText('0 passed, 1 failed')).toBeVisible();
  await expect(page.getByRole('list', { name: 'Outcome' })).toContainText('It is "ECHO:hello"');
  await page.getByLabel('Expected').fill('hello');
  await button('Save checks').click();
  await expect(button('Save checks')).toBeHidden();
  await button('Run').click();
  await expect(page.getByText('1 passed, 0 failed')).toBeVisible();
  expect(await patchbay(sandbox, ['test'])).toMatchObject({ code: 0 });

  await page.getByLabel('Expected').fill('farewell');
  await button('History').click();
  await button('Saved calls').click();
  await button('Run all').click();
  await expect(page.getByRole('list', { name: 'Outcome' })).toContainText(/Failed.*farewell/);

  await button('Remove').click();
  await expect(page.getByText('No saved calls')).toBeVisible();
  await button('Undo').click();
  await button('Open in form').click();
  await expect(page.getByRole('textbox', { name: 'message', exact: true })).toHaveValue('hello');
});

test('a call is repeated only with consent, and can be stopped', async ({ sandbox, launch }) => {
  sandbox.writeServers({ shop: stdioServer() });
  const { page, button, connect, selectTool } = await launch();
  await connect('shop');
  await selectTool('fail');
  await button('Repeat').click();
  await expect(button('Start')).toBeDisabled();
  await page.getByRole('checkbox', { name: /Repeat it anyway/ }).check();
  await button('Start').click();
  const report = page.getByRole('region', { name: 'Report' });
  await expect(report).toContainText('100 of 100 calls · 100 failed');
  await expect(report.getByRole('img', { name: 'Latency plot' })).toBeVisible();

  await page.getByLabel('Calls', { exact: true }).fill('100000');
  await button('Start').click();
  await expect(report).toContainText('of 100,000 calls');
  await button('Stop').click();
  await expect(button('Start')).toBeVisible();
  await expect(report).not.toContainText('100,000 of');
});

test('the palette finds items of every server, and commands', async ({ sandbox, launch }) => {
  sandbox.writeServers({ one: stdioServer(), two: stdioServer() });
  const { page, button } = await launch();
  const choose = async (query: string, expected: string) => {
    await page.keyboard.press('ControlOrMeta+k');
    await page.getByRole('combobox', { name: 'Search everything' }).fill(query);
    await expect(page.getByRole('dialog').getByRole('option').first()).toHaveAccessibleName(expected);
    await page.keyboard.press('Enter');
  };
  await expect(button('one')).toBeVisible();
  await choose('connect all', 'Connect all');
  await choose('greet two', 'greet prompt · two');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('two');
  await expect(page.getByRole('option', { name: 'greet', selected: true })).toBeVisible();
});
