/** The app, and its page alone, killed at seeded random moments of each thing that a user does. */
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from '@playwright/test';
import fc from 'fast-check';
import { stdioServer } from '../fixtures/servers/index.ts';
import { type App, drive, expect, startApp, test } from '../support/app.ts';
import { formOf } from '../support/forms.ts';
import { storeOf } from '../support/recording.ts';
import { processesIn, type Sandbox } from '../support/sandbox.ts';

const seed = Number(process.env.KILL_SEED ?? 20_270_102);
const moments = (count: number, longestMs: number) => fc.sample(fc.noBias(fc.nat(longestMs)), { seed, numRuns: count });

/** What a user does, over and over, and what the window has told them is done. */
function userOf(sandbox: Sandbox) {
  sandbox.writeServers({ stubborn: stdioServer('--fault', 'stubborn', '--fault', 'detaches'), plain: stdioServer() });
  const added = ['stubborn', 'plain'];
  const shown: string[] = [];
  let count = 0;
  const message = (app: App) => formOf(app).input('message');
  const openEcho = async (app: App) => {
    await app.selectServer('stubborn');
    if (await app.button('Connect').isVisible()) await app.connect('stubborn');
    await app.selectTool('echo');
  };
  const activities: Record<string, { begin?: (app: App) => Promise<void>; step: (app: App) => Promise<void> }> = {
    edits: {
      async step({ page, button }) {
        const name = `added${++count}`;
        await button('Add server').click();
        await page.getByRole('textbox', { name: 'Command', exact: true }).fill('node');
        await page.getByRole('textbox', { name: 'Name', exact: true }).fill(name);
        await button('Add').click();
        await page.getByRole('heading', { name }).waitFor();
        added.push(name);
      },
    },
    types: {
      async begin(app) {
        await openEcho(app);
        // A draft is written though the typing never pauses.
        await expect(async () => {
          await message(app).press('a');
          expect(readdirSync(`${sandbox.data}/drafts`).join()).toMatch(/json$/);
        }).toPass({ intervals: [20], timeout: 15_000 });
      },
      step: (app) => message(app).press('a'),
    },
    connects: { begin: (app) => app.connect('plain'), step: (app) => app.button('Restart').click() },
    calls: {
      begin: openEcho,
      async step(app) {
        const text = `call${++count}.`;
        await message(app).fill(text);
        await message(app).press('ControlOrMeta+Enter');
        await app.result.getByText(`ECHO:${text}`).waitFor();
        shown.push(text);
      },
    },
  };
  const history = () => storeOf(sandbox).searchHistory({ workspace: sandbox.config, text: '' }, 1000);
  return {
    activities: Object.entries(activities).map(([name, activity], at) => ({
      name,
      ms: moments(4, 700)[at]!,
      ...activity,
    })),
    async expectNothingLost() {
      expect(Object.keys(JSON.parse(sandbox.read(sandbox.config)).mcpServers)).toEqual(expect.arrayContaining(added));
      // The last may have been shown a moment before it was written.
      for (const text of shown.slice(0, -1)) await expect.poll(() => JSON.stringify(history())).toContain(text);
      expect(storeOf(sandbox).status(sandbox.config).notice).toBeUndefined();
    },
    async expectAllShown(app: App) {
      await expect(app.button(added.at(-1)!)).toBeVisible();
      await openEcho(app);
      await expect(message(app)).toHaveValue(/^(a+|call\d+\.)$/);
      await app.button('History').click();
      await expect(app.page.getByRole('main')).toContainText(shown[0]!);
      await expect(app.alert('damaged')).toHaveCount(0);
    },
  };
}

type Activity = ReturnType<typeof userOf>['activities'][number];

/** Keeps the activity going, from its third step on, until `end` has killed its process. */
async function interrupt(app: App, { begin, step, ms }: Activity, end: () => Promise<unknown>) {
  await begin?.(app);
  await step(app);
  await step(app);
  const working = (async () => {
    for (;;) await step(app);
  })();
  await Promise.race([working, sleep(ms)]);
  await end();
}

function kill(child: ChildProcess) {
  child.kill('SIGKILL');
  return once(child, 'exit');
}

test.skip(process.platform !== 'linux', 'Processes are read from /proc.');

test('the app is killed while it starts, edits, types, connects and calls', async ({ sandbox, launch }) => {
  const user = userOf(sandbox);
  const noProcessIsLeft = () => expect.poll(() => processesIn(sandbox.home), { intervals: [100] }).toEqual([]);
  for (const ms of moments(3, 600)) {
    const starting = startApp(sandbox);
    await expect.poll(() => existsSync(`${sandbox.data}/window`), { intervals: [10] }).toBe(true);
    await sleep(ms);
    await kill(starting);
  }
  let app = await launch();
  for (const activity of user.activities) {
    await test.step(`${activity.name}, after ${activity.ms} ms`, async () => {
      const main = app.electron.process();
      await interrupt(app, activity, () => kill(main));
      await noProcessIsLeft();
      await user.expectNothingLost();
      app = await launch();
      await expect(app.alert('stopped last time')).toBeVisible();
      await app.alert('stopped last time').getByRole('button').click();
    });
  }
  await user.expectAllShown(app);
  await app.electron.close();
  const afterQuit = await launch();
  await afterQuit.connect('plain');
  await expect(afterQuit.alert('stopped')).toHaveCount(0);
});

test('the page is killed while it starts, edits, types, connects and calls', async ({ sandbox, launch }) => {
  const user = userOf(sandbox);
  const { electron } = await launch();
  await electron.evaluate(({ dialog }) => {
    // "Try Again", when the crashes are many.
    dialog.showMessageBox = () => new Promise((answer) => setTimeout(answer, 50, { response: 0 }));
  });
  const killPage = () =>
    electron.evaluate(async ({ BrowserWindow }) => {
      const { webContents } = BrowserWindow.getAllWindows()[0]!;
      while (!webContents.getOSProcessId()) await new Promise((done) => setTimeout(done, 5));
      const gone = new Promise((done) => webContents.once('render-process-gone', done));
      process.kill(webContents.getOSProcessId(), 'SIGKILL');
      await gone;
    });
  /** Playwright gives up on a page that has crashed, so the new one is reached through a new connection. */
  const pageThatCameBack = async () => {
    const isLoaded = () =>
      electron.evaluate(({ webContents }) =>
        webContents.getAllWebContents().every((page) => !page.isCrashed() && !page.isLoading()),
      );
    await expect.poll(isLoaded, { intervals: [50] }).toBe(true);
    const [port] = sandbox.read('data/window/DevToolsActivePort').split('\n');
    const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`);
    const app = drive(electron, browser.contexts()[0]!.pages()[0]!);
    await app.alert('The window stopped (killed)').getByRole('button').click();
    return app;
  };
  for (const ms of moments(3, 200)) await sleep(ms).then(killPage);
  let app = await pageThatCameBack();
  for (const activity of user.activities) {
    await test.step(`${activity.name}, after ${activity.ms} ms`, async () => {
      await interrupt(app, activity, killPage);
      app = await pageThatCameBack();
      await user.expectNothingLost();
    });
  }
  await expect(app.button('stubborn')).toHaveAccessibleDescription('Connected');
  await user.expectAllShown(app);
});
