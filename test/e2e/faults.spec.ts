import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from '../../shared/limits.ts';
import { excessServer, stdioServer } from '../fixtures/servers/index.ts';
import { type App, expect, test } from '../support/app.ts';
import { patchbay } from '../support/cli.ts';
import { storeOf } from '../support/recording.ts';
import { processesIn } from '../support/sandbox.ts';

async function run(app: App, tool: string) {
  await app.selectTool(tool);
  await app.button('Run').click();
}

async function expectCallsToWork(app: App) {
  await app.connect('x');
  await run(app, 'echo');
  await expect(app.result).toContainText('ECHO');
}

const alert = (app: App, text: string) => app.page.getByRole('alert').filter({ hasText: text });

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
    await expect.poll(() => pageText(app)).toMatch(/Restart[^]*The window stopped \(killed\)/);
  }
  await killPage(app);
  expect(await asked.jsonValue()).toEqual([expect.stringContaining('keeps stopping')]);
  expect(await pageText(app)).toBe('');
});

for (const signal of ['SIGKILL', 'SIGTERM'] as const) {
  test(`${signal} in a call leaves no server running, and the app opens again`, async ({ sandbox, launch }) => {
    test.skip(process.platform !== 'linux');
    sandbox.writeServers({ x: excessServer(), stubborn: stdioServer('--fault', 'stubborn') });
    const history = () => storeOf(sandbox).searchHistory({ workspace: sandbox.config, text: 'echo' }, 10);
    const app = await launch();
    await expectCallsToWork(app);
    await expect.poll(history).toHaveLength(1);
    await app.connect('stubborn');
    await run(app, 'sleep');
    app.electron.process().kill(signal);
    await expect.poll(() => processesIn(sandbox.home)).toEqual([]);
    await expectCallsToWork(await launch());
    await expect.poll(history).toHaveLength(2);
  });
}

test('damaged files and errors in main are reported, and calls work', async ({ sandbox, launch }) => {
  sandbox.writeServers({ x: excessServer() });
  sandbox.write('data/window.json', '{"vers');
  const app = await launch();
  await expect(alert(app, 'window.json was damaged')).toBeVisible();
  expect(readdirSync(sandbox.data).join()).toContain('window.json.damaged-');
  await app.electron.evaluate(() => {
    setTimeout(() => {
      void Promise.reject(new Error('rejected on purpose'));
      throw new Error('thrown on purpose');
    });
  });
  await expect(alert(app, 'on purpose')).toHaveCount(2);
  await expectCallsToWork(app);
});

test('without a data folder that can be written, the app opens, says so and calls', async ({ sandbox, launch }) => {
  const config = sandbox.write('mcp.json', { mcpServers: { x: excessServer() } });
  // Not even root can write below a file.
  const app = await launch({ args: [`--config=${config}`], env: { PATCHBAY_HOME: join(config, 'data') } });
  await expect(alert(app, 'nothing is saved there')).toBeVisible();
  await expectCallsToWork(app);
});

test('a second copy hands over to the first, and the command works beside it', async ({ sandbox, launch }) => {
  sandbox.writeServers({ x: excessServer() });
  const other = sandbox.write('other.json', { mcpServers: { elsewhere: excessServer() } });
  const app = await launch();
  await app.connect('x');
  const [command, ...args] = await app.electron.evaluate(({ app }) => [process.execPath, app.getAppPath()]);
  const startCopy = async (config: string) => {
    const copy = spawn(command, [...args, '--no-sandbox', `--config=${config}`], { env: sandbox.env });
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

test('each limit is named', async ({ sandbox, launch }) => {
  sandbox.writeServers({ x: excessServer(), long: excessServer('long-list'), deep: excessServer('deep-schema') });
  const app = await launch();
  await app.connect('x');
  await run(app, 'deep_result');
  await expect(app.result).toContainText('256 levels');
  await run(app, 'endless_line');
  await expect(app.result).toContainText('128 MiB');
  await app.button('Disconnect').click();
  for (const [server, limit] of Object.entries({ deep: '256 levels', long: '100,000 items' })) {
    await app.connect(server);
    await app.page.getByRole('tab', { name: /^Tools/ }).click();
    await expect(app.page.getByRole('tabpanel').first()).toContainText(limit);
  }
  truncateSync(sandbox.config, LIMITS.configBytes + 1);
  await expect(alert(app, '64 MiB')).toBeVisible();
});

test('during each kind of flood another server answers, and Disconnect holds', async ({ sandbox, launch }) => {
  sandbox.writeServers({ loud: excessServer(), x: excessServer() });
  const app = await launch();
  await app.connect('x');
  for (const [index, flood] of ['list_storm', 'progress_storm', 'stderr_flood', 'stdout_flood'].entries()) {
    await app.connect('loud');
    await run(app, flood);
    await app.selectServer('x');
    await run(app, 'echo');
    await expect(app.result).toContainText(new RegExp(`Run ${index + 1}[^]*ECHO`));
    await app.selectServer('loud');
    await app.button('Disconnect').click();
    await expect(app.button('Connect')).toBeVisible();
  }
});
