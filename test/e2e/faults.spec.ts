import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { excessServer, stdioServer } from '../fixtures/servers/index.ts';
import { type App, expect, startApp, test } from '../support/app.ts';
import { patchbay } from '../support/cli.ts';
import { storeOf } from '../support/recording.ts';
import { processesIn } from '../support/sandbox.ts';

async function expectCallsToWork(app: App) {
  await app.connect('x');
  await app.run('echo');
  await expect(app.result).toContainText('ECHO');
}

/** Playwright gives up on a page that has crashed, so these ask through main. */
const killPage = ({ electron }: App) =>
  electron.evaluate(async ({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]!;
    const gone = new Promise((done) => webContents.once('render-process-gone', done));
    process.kill(webContents.getOSProcessId(), 'SIGKILL');
    await gone;
  });
const pageText = ({ electron }: App) =>
  electron.evaluate(({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]!;
    return webContents.isCrashed() || webContents.isLoading()
      ? ''
      : webContents.executeJavaScript('document.body.innerText');
  });

test('a crashed page comes back connected and says so, but not for ever', async ({ sandbox, launch }) => {
  sandbox.writeServers({ x: excessServer() });
  const app = await launch();
  await app.connect('x');
  const asked = await app.electron.evaluateHandle(({ dialog }) => {
    const messages: string[] = [];
    dialog.showMessageBox = (...args: unknown[]) => new Promise(() => messages.push(JSON.stringify(args.at(-1))));
    return messages;
  });
  for (let crash = 1; crash <= 3; crash++) {
    await killPage(app);
    await expect.poll(() => pageText(app)).toMatch(/The window stopped \(killed\)[^]*Restart/);
  }
  await killPage(app);
  expect(await asked.jsonValue()).toEqual([expect.stringContaining('keeps stopping')]);
  expect(await pageText(app)).toBe('');
});

test('SIGTERM in a call leaves no server running, and the app opens again', async ({ sandbox, launch }) => {
  test.skip(process.platform !== 'linux');
  sandbox.writeServers({ x: excessServer(), stubborn: stdioServer('--fault', 'stubborn') });
  const history = () => storeOf(sandbox).searchHistory({ workspace: sandbox.config, text: 'echo' }, 10);
  const app = await launch();
  await expectCallsToWork(app);
  await expect.poll(history).toHaveLength(1);
  await app.connect('stubborn');
  await app.run('sleep');
  app.electron.process().kill('SIGTERM');
  await expect.poll(() => processesIn(sandbox.home)).toEqual([]);
  await expectCallsToWork(await launch());
  await expect.poll(history).toHaveLength(2);
});

test('damaged files and errors in main are reported, and calls work', async ({ sandbox, launch }) => {
  sandbox.writeServers({ x: excessServer() });
  sandbox.write('data/window.json', '{"vers');
  const app = await launch();
  await expect(app.alert('window.json was damaged')).toBeVisible();
  expect(readdirSync(sandbox.data).join()).toContain('window.json.damaged-');
  await app.electron.evaluate(() => {
    setTimeout(() => {
      void Promise.reject(new Error('rejected on purpose'));
      throw new Error('thrown on purpose');
    });
  });
  await expect(app.alert('on purpose')).toHaveCount(2);
  await expectCallsToWork(app);
});

test('without a data folder that can be written, the app opens, says so and calls', async ({ sandbox, launch }) => {
  const config = sandbox.write('mcp.json', { mcpServers: { x: excessServer() } });
  // Not even root can write below a file.
  const app = await launch({ args: [`--config=${config}`], env: { PATCHBAY_HOME: join(config, 'data') } });
  await expect(app.alert('nothing is saved there')).toBeVisible();
  await expectCallsToWork(app);
});

test('a second copy hands over to the first, and the command works beside it', async ({ sandbox, launch }) => {
  sandbox.writeServers({ x: excessServer() });
  const other = sandbox.write('other.json', { mcpServers: { elsewhere: excessServer() } });
  const app = await launch();
  await app.connect('x');
  const startCopy = async (config: string) => {
    const copy = startApp(sandbox, `--config=${config}`);
    const [stderr] = await Promise.all([copy.stderr.toArray(), once(copy, 'exit')]);
    expect([copy.exitCode, stderr.join('')]).toEqual([0, expect.stringContaining('already running')]);
  };
  await startCopy(sandbox.config);
  await patchbay(sandbox, ['add', 'added', '--', 'node']);
  await expect(app.page.getByRole('navigation')).toContainText('added');
  await expect(app.button('Restart')).toBeVisible();
  await startCopy(other);
  await expect(app.page.getByRole('navigation')).toContainText('elsewhere');
});
