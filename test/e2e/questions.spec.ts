import { pathToFileURL } from 'node:url';
import { stdioServer } from '../fixtures/servers/index.ts';
import { expect, test } from '../support/app.ts';
import { formOf } from '../support/forms.ts';

for (const era of ['legacy', 'modern']) {
  test.describe(era, () => {
    const start = async (sandbox, launch) => {
      sandbox.writeServers({ asker: stdioServer('--era', era) });
      const app = await launch();
      await app.connect('asker');
      const panel = app.page.getByRole('dialog', { name: /^asker asks/ });
      const run = async (tool: string) => {
        await app.selectTool(tool);
        await expect(formOf(app).pane.getByRole('heading')).toHaveText(tool);
        await app.button('Run').click();
      };
      return { ...app, panel, run, press: (name: string) => panel.getByRole('button', { name, exact: true }).click() };
    };

    test('each kind of question is answered or refused', async ({ sandbox, launch }) => {
      const { panel, run, press, result, catchLinks } = await start(sandbox, launch);
      await run('elicit');
      await expect(panel).toContainText('What is your name?');
      await panel.getByRole('textbox', { name: 'name' }).fill('Ada');
      await press('Accept');
      await expect(result).toContainText('Ada');
      for (const action of ['Decline', 'Cancel']) {
        await run('elicit');
        await press(action);
        await expect(result).toContainText(`"${action.toLowerCase()}"`);
      }

      const opened = await catchLinks();
      await run('elicit_url');
      await expect(panel).toContainText('http://127.0.0.1:9/sign-in');
      expect(await opened()).toEqual([]);
      await press('Open in browser');
      await expect(result).toContainText('accept');
      expect(await opened()).toEqual(['http://127.0.0.1:9/sign-in']);

      await run('sample');
      await expect(panel).toContainText('Say hi');
      await panel.getByRole('textbox', { name: 'Reply' }).fill('Hello there');
      await press('Send reply');
      await expect(result).toContainText('Hello there');
      await run('sample');
      await press('Decline');
      await expect(result).toContainText('declined');

      await run('roots');
      await panel.getByRole('textbox', { name: 'Roots' }).fill(sandbox.home);
      await press('Send 1 root');
      await expect(result).toContainText(pathToFileURL(sandbox.home).href);
      await expect(panel).toBeHidden();
    });

    test('a task’s question is answered', async ({ sandbox, launch }) => {
      const app = await start(sandbox, launch);
      const { panel, press, result } = app;
      await app.selectTool('task');
      await expect(formOf(app).pane.getByRole('heading')).toHaveText('task');
      await formOf(app).view('JSON');
      await formOf(app).json.fill('{"ask":true}');
      await app.button('Run').click();
      await expect(panel).toContainText('What is your name?');
      await panel.getByRole('textbox', { name: 'name' }).fill('Ada');
      await press('Accept');
      await expect(result).toContainText('Ada');
      await expect(panel).toBeHidden();
    });

    test('questions are withdrawn with their call, wait together and outlive a reload', async ({ sandbox, launch }) => {
      const { page, panel, run, press, result, button } = await start(sandbox, launch);
      await run('elicit');
      await expect(panel).toBeVisible();
      await result.getByRole('button', { name: 'Cancel' }).click();
      await expect(panel).toBeHidden();

      await run('elicit');
      await run('sample');
      await expect(panel).toContainText('1 of 2');
      await page.reload();
      await press('Next question');
      await press('Send reply');
      await expect(panel.getByText('What is your name?')).toBeVisible();
      await button('Disconnect').click();
      await expect(panel).toBeHidden();
    });
  });
}
