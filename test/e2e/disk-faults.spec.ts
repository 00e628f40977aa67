import { stdioServer } from '../fixtures/servers/index.ts';
import { type App, electronPath, expect, test } from '../support/app.ts';
import { DISK_FAULTS } from '../support/disk-faults.ts';
import { formOf } from '../support/forms.ts';

async function echo(app: App, message: string) {
  await formOf(app).input('message').fill(message);
  await formOf(app).input('message').press('ControlOrMeta+Enter');
  await expect(app.result).toContainText(`ECHO:${message}`);
}

for (const { name, cause, needs, isPossible, prepare } of DISK_FAULTS) {
  test(`with ${name}, calls work, the cause is named, and all is written afterwards`, async ({ sandbox, launch }) => {
    test.skip(!isPossible(), `It needs ${needs}.`);
    using folder = await prepare(sandbox);
    folder.writeServers({ x: stdioServer() });
    const open = async () => {
      // In a namespace of its own, any user is root.
      const app = await launch({ executablePath: folder.wrap(electronPath()), args: ['--no-sandbox'] });
      await app.connect('x');
      await app.selectTool('echo');
      return app;
    };
    const addServer = async ({ page, button }: App, server: string) => {
      await button('Add server').click();
      await page.getByRole('textbox', { name: 'Command', exact: true }).fill('node');
      await page.getByRole('textbox', { name: 'Name', exact: true }).fill(server);
      await button('Add').click();
    };

    await test.step('while the app runs', async () => {
      const app = await open();
      await echo(app, 'before');
      folder.break();
      await echo(app, 'running');
      await expect(app.alert('The draft was not saved')).toContainText(cause);
      folder.mend();
      await app.electron.close();
      expect(folder.history()).toEqual(['before', 'running']);
    });

    await test.step('as it starts', async () => {
      folder.break();
      const app = await open();
      await expect(app.alert('calls work')).toContainText(cause);
      await expect(formOf(app).input('message')).toHaveValue('running');
      await echo(app, 'started');
      await expect(app.alert('not being recorded').first()).toContainText(cause);
      await addServer(app, 'new');
      await expect(app.page.getByText(/Cannot write .*mcp\.json/)).toContainText(cause);
      expect(folder.serverNames()).toEqual(['x']);

      folder.mend();
      await app.button('Add').press('Enter');
      await expect.poll(folder.serverNames).toEqual(['x', 'new']);
      await app.button('History').press('Enter');
      await expect(app.page.getByRole('main')).toContainText(/started[^]*running[^]*before/);
      await app.electron.close();
    });
  });
}
