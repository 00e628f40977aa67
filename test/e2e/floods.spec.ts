import { readdirSync } from 'node:fs';
import { excessServer, serveOverHttp } from '../fixtures/servers/index.ts';
import { type App, expect, test } from '../support/app.ts';
import { memoryOf } from '../support/memory.ts';
import { storeOf } from '../support/recording.ts';
import type { Sandbox } from '../support/sandbox.ts';

async function expectEcho(app: App, run: number) {
  await app.selectServer('x');
  await app.run('echo');
  await expect(app.result).toContainText(new RegExp(`Run ${run}[^]*ECHO`));
}

async function disconnect(app: App, server: string) {
  await app.selectServer(server);
  await app.button('Disconnect').click();
  await expect(app.button('Connect')).toBeVisible();
}

const echoes = (sandbox: Sandbox) => storeOf(sandbox).searchHistory({ workspace: sandbox.config, text: 'echo' }, 10);

for (const [kind, floods] of Object.entries({
  output: ['list_storm', 'progress_storm', 'stdout_flood'],
  requests: ['deaf_storm', 'question_storm', 'withdrawal_storm'],
})) {
  test(`during floods of ${kind} another server answers, and Disconnect holds`, async ({ sandbox, launch }) => {
    sandbox.writeServers({ loud: excessServer(), x: excessServer() });
    const app = await launch();
    await app.connect('x');
    const memory = await memoryOf(app);
    for (const [index, flood] of floods.entries()) {
      await app.connect('loud');
      await app.run(flood);
      await expectEcho(app, index + 1);
      await disconnect(app, 'loud');
      await expect(app.page.getByRole('dialog')).toHaveCount(0);
    }
    memory.expectGrowthBelow({ mainMb: 600, pageMb: 150 });
  });
}

for (const [type, flood] of [
  ['http', 'ping_storm'],
  ['sse', 'log_storm'],
] as const) {
  test(`so it is during a ${flood} over ${type}, on few sockets`, async ({ sandbox, launch }) => {
    await using remote = await serveOverHttp(type, excessServer(), sandbox.env);
    sandbox.writeServers({ loud: { type, url: remote.url }, x: excessServer() });
    const app = await launch();
    await app.connect('x');
    const memory = await memoryOf(app);
    await app.connect('loud');
    await app.run(flood);
    await expectEcho(app, 1);
    if (process.platform === 'linux') {
      expect(readdirSync(`/proc/${app.electron.process().pid}/fd`).length).toBeLessThan(300);
    }
    await disconnect(app, 'loud');
    memory.expectGrowthBelow({ mainMb: 600, pageMb: 150 });
  });
}

test('in a flood of stderr a call is recorded, and on quitting the window goes before all is written', async ({
  sandbox,
  launch,
}) => {
  sandbox.writeServers({ loud: excessServer(), x: excessServer() });
  const app = await launch();
  await app.connect('x');
  const memory = await memoryOf(app);
  await app.connect('loud');
  await app.run('stderr_flood');
  await expectEcho(app, 1);
  await expect.poll(() => echoes(sandbox), { intervals: [20] }).toHaveLength(1);
  memory.expectGrowthBelow({ mainMb: 600, pageMb: 150 });

  const written = () => Number.parseInt(storeOf(sandbox).revisions().traffic, 10);
  const [writtenWithWindow] = await Promise.all([app.page.waitForEvent('close').then(written), app.electron.close()]);
  expect(written()).toBeGreaterThan(writtenWithWindow + 10_000);
});
