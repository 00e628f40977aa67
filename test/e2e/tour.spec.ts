/** Every screen, checked with axe in light and dark. With SCREENSHOTS=FOLDER, each is also saved at two sizes. */
import { join } from 'node:path';
import axe from 'axe-core';
import { stdioServer } from '../fixtures/servers/index.ts';
import { type App, expect, test } from '../support/app.ts';
import { CLI } from '../support/cli.ts';
import { formOf } from '../support/forms.ts';

const LONG_NAME = 'the-internal-customer-relationship-management-staging-server';
const CHINESE_NAME = '天气与出行助手';
const SIZES = [
  [1024, 700],
  [1920, 1080],
] as const;

test.slow();

async function inspect({ page, resize }: App, name: string) {
  await page.evaluate(`window.axe || ${axe.source}`);
  for (const [index, colorScheme] of (['light', 'dark'] as const).entries()) {
    await page.emulateMedia({ colorScheme });
    const { violations } = (await page.evaluate('axe.run()')) as axe.AxeResults;
    const faults = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 160)}`));
    expect.soft(faults, `${name}, ${colorScheme}`).toEqual([]);
    if (!process.env.SCREENSHOTS) continue;
    for (const [width, height] of index === 0 ? SIZES : SIZES.toReversed()) {
      await resize(width, height);
      await page.waitForTimeout(300);
      await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-${colorScheme}-${width}.png`) });
    }
  }
}

test('with no data', async ({ launch }) => {
  const app = await launch();
  const { page, button } = app;
  await expect(button('Try the demo server')).toBeVisible();
  await inspect(app, 'welcome');
  for (const [opener, name] of [
    ['Add server', 'add-server'],
    ['Import from an agent', 'import'],
  ] as const) {
    await button(opener).click();
    await expect(page.getByRole('dialog')).toBeVisible();
    await inspect(app, name);
    await page.keyboard.press('Escape');
  }
  for (const name of ['Agents', 'Saved calls', 'History']) {
    await button(name).click();
    await expect(page.getByRole('heading', { name, level: 1 })).toBeVisible();
    await inspect(app, `empty-${name.toLowerCase().replace(' ', '-')}`);
  }
});

test('with servers, long names and Chinese text', async ({ sandbox, launch }) => {
  sandbox.write('.cursor/mcp.json', { mcpServers: { notes: { command: 'npx', args: ['-y', 'notes'] } } });
  sandbox.writeServers(
    {
      demo: { command: process.execPath, args: [CLI, 'demo'] },
      [LONG_NAME]: stdioServer('--fault', 'junk', '--fault', 'bad-tools'),
      [CHINESE_NAME]: stdioServer('--fault', 'exit'),
      wiki: { url: 'http://127.0.0.1:9/mcp', disabled: true },
    },
    { toolsets: { travel: { servers: { demo: { deny: ['launch'] }, [LONG_NAME]: { allow: ['echo', 'add'] } } } } },
  );
  const app = await launch();
  const { page, button, result } = app;
  const dialog = page.getByRole('dialog');
  const tab = (name: string) => page.getByRole('tab', { name: new RegExp(`^${name}`) }).click();
  const inspectDialog = async (name: string) => {
    await expect(dialog).toBeVisible();
    await inspect(app, name);
    await page.keyboard.press('Escape');
  };

  await app.connect('demo');
  await app.selectTool('plan_trip');
  await page.getByLabel('Filter tools').fill('');
  await button('Run').click();
  await expect(result).toContainText('OK');
  await inspect(app, 'tools');
  await button('Repeat').click();
  await button('Start').click();
  await expect(dialog).toContainText('100 of 100');
  await inspectDialog('repeat');
  await button('Save').click();
  await button('Add a check').click();
  await inspect(app, 'save-call');
  await button('Save call').click();
  await page.keyboard.press('ControlOrMeta+k');
  await inspectDialog('palette');
  await button('Export…').click();
  await inspectDialog('export');
  for (const name of ['Resources', 'Prompts', 'Settings']) {
    await tab(name);
    await inspect(app, name.toLowerCase());
  }
  await app.selectTool('check_in');
  await button('Run').click();
  await expect(button('Decline')).toBeVisible();
  await inspect(app, 'question');
  await button('Decline').click();

  await app.connect(LONG_NAME);
  await app.selectTool('echo');
  await formOf(app).input('message').fill('明天上海会下雨吗？');
  await button('Run').click();
  await expect(result).toContainText('明天');
  await inspect(app, 'long-name');
  await tab('Overview');
  await expect(page.getByRole('article').first()).toBeVisible();
  await inspect(app, 'overview');
  await tab('Compatibility');
  await expect(page.getByRole('listbox', { name: 'Places' })).toBeVisible();
  await inspect(app, 'compatibility');

  await app.selectServer(CHINESE_NAME);
  await button('Connect').click();
  await expect(page.getByRole('article')).toBeVisible();
  await inspect(app, 'diagnosis');
  await button('Edit the server').click();
  await expect(page.getByLabel('Command', { exact: true })).toBeVisible();

  await button('travel').click();
  await expect(page.getByRole('listbox', { name: 'Available tools' })).toContainText('plan_trip');
  await inspect(app, 'toolset');
  await page.getByRole('option', { name: 'plan_trip of demo' }).click();
  await expect(page.getByLabel('Tool name')).toBeVisible();
  await inspect(app, 'toolset-tool');
  await tab('Settings');
  await inspect(app, 'toolset-settings');
  await button('Saved calls').click();
  await button('Run all').click();
  await expect(page.getByText('1 passed')).toBeVisible();
  await inspect(app, 'saved-calls');
  await button('History').click();
  await page.getByRole('listbox').getByRole('option').first().click();
  await inspect(app, 'history');
  await button('Agents').click();
  await expect(page.getByRole('checkbox').first()).toBeVisible();
  await inspect(app, 'agents');
});
