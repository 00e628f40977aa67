import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { pathToFileURL } from 'node:url';
import { stdioServer } from '../fixtures/servers/index.ts';
import { type App, expect, test } from '../support/app.ts';
import { dockOf } from '../support/dock.ts';
import { fixture, publishedServer } from '../support/sandbox.ts';
import { startWebMock } from '../support/web-mock.ts';

const example = (name: string) => ({
  command: process.execPath,
  args: [publishedServer(name), '--stdio'],
});
const appServer = (contents: object = {}) => ({
  command: process.execPath,
  args: [fixture('apps/server.mjs'), JSON.stringify(contents)],
});

async function openApp(app: App, server: string, tool: string) {
  await app.connect(server);
  await app.selectTool(tool);
  await app.button('Run').click();
  await app.result.getByRole('tab', { name: 'App' }).click();
  return app.result.frameLocator('iframe');
}

/** The fixture app, once it is connected. */
async function fixtureIn({ result }: App) {
  await expect(result).toContainText('Sandboxed');
  const frame = (await (await result.locator('iframe').elementHandle())!.contentFrame())!;
  return {
    frame,
    ask: (method: string, params: object) => frame.evaluate(`ask('${method}', ${JSON.stringify(params)})`),
    tell: (method: string, params: object) => frame.evaluate(`tell('${method}', ${JSON.stringify(params)})`),
    /** The parameters of the last such notification. */
    told: (name: string) =>
      expect.poll(() => frame.evaluate(`received.findLast((m) => m.method === 'ui/notifications/${name}')?.params`)),
  };
}

test('the published example apps show their results and call back', async ({ sandbox, launch }) => {
  sandbox.writeServers({ basic: example('basic-react'), budget: example('budget-allocator') });
  const app = await launch();
  const basic = await openApp(app, 'basic', 'get-time');
  const time = basic.getByText(/^\d{4}-\d\d-\d\dT/);
  const first = await time.innerText();
  await basic.getByRole('button', { name: 'Get Server Time' }).click();
  await expect(time).not.toHaveText(first);
  await basic.getByRole('button', { name: 'Send Message' }).click();
  await expect(app.result).toContainText('The app sent a message for the model');

  const budget = await openApp(app, 'budget', 'get-budget-data');
  await expect(budget.getByRole('slider')).toHaveCount(5);
  await expect(budget.getByText('Marketing')).toBeVisible();
});

test('an app gets input, result, theme, size, cancellation and teardown, all in the traffic', async ({
  sandbox,
  launch,
}) => {
  sandbox.writeServers({ one: appServer() });
  const app = await launch();
  const { page, result, button } = app;
  await openApp(app, 'one', 'show');
  const first = await fixtureIn(app);
  await expect(first.frame.getByRole('heading')).toHaveText('Fixture app 应用');
  await first.told('tool-result').toMatchObject({ content: [{ text: 'Called show' }] });
  await page.emulateMedia({ colorScheme: 'dark' });
  const variables = { '--color-background-primary': 'rgb(23, 23, 27)' };
  await first.told('host-context-changed').toMatchObject({ theme: 'dark', styles: { variables } });
  await first.tell('ui/notifications/size-changed', { height: 123 });
  await expect(result.locator('iframe')).toHaveCSS('height', '123px');
  await app.resize(1100, 800);
  const knowsWidth = () =>
    first.frame.evaluate(
      `received.findLast((m) => m.params?.containerDimensions)?.params.containerDimensions.width === innerWidth`,
    );
  await expect.poll(knowsWidth).toBe(true);

  sandbox.write('hold', '');
  await page.getByLabel('word', { exact: true }).fill('slow');
  await button('Run').click();
  await expect.poll(() => first.frame.isDetached()).toBe(true);
  const second = await fixtureIn(app);
  await second.told('tool-input').toEqual({ arguments: { word: 'slow' } });
  await button('Cancel').click();
  await second.told('tool-cancelled').toEqual({ reason: 'cancelled' });
  await second.tell('ui/notifications/request-teardown', {});
  await expect(result).toContainText('The app has closed');
  await expect(page.locator('iframe')).toHaveCount(0);

  const { rows, filter } = dockOf(app);
  for (const text of ['ui/initialize', 'tool-input', 'tool-cancelled', 'ui/resource-teardown', 'Saved on teardown']) {
    await filter.fill(text);
    await expect(rows.filter({ hasText: text }).first()).toContainText('MCP App');
  }
});

test('the window declares the extension, beside its other capabilities', async ({ sandbox, launch }) => {
  sandbox.writeServers({ one: appServer() });
  const app = await launch();
  await openApp(app, 'one', 'show');
  const declared = { elicitation: {}, extensions: { 'io.modelcontextprotocol/ui': {} } };
  await (await fixtureIn(app)).told('tool-result').toMatchObject({ _meta: { declared } });
});

test('an app calls only what is visible to it, and opens links only with consent', async ({ sandbox, launch }) => {
  using site = await startWebMock();
  sandbox.writeServers({ one: appServer(), other: stdioServer() });
  const app = await launch();
  const opened = await app.catchLinks();
  await app.connect('other');
  await openApp(app, 'one', 'show');
  const { ask } = await fixtureIn(app);
  const call = (name: string) => ask('tools/call', { name, server: 'other' });
  expect(await call('for_apps')).toMatchObject({ result: { content: [{ text: 'Called for_apps' }] } });
  for (const name of ['for_models', 'echo']) expect(await call(name)).toMatchObject({ error: { code: -32602 } });
  expect(sandbox.read('called')).toBe('show\nfor_apps\n');
  expect(await ask('resources/read', { uri: 'ui://fixture/app.html' })).toHaveProperty('result.contents');

  const refused = { result: { isError: true } };
  expect(await ask('ui/open-link', { url: pathToFileURL(sandbox.config).href })).toMatchObject(refused);
  const declined = ask('ui/open-link', { url: `${site.url}/no` });
  await expect(app.result).toContainText(`${site.url}/no`);
  expect(await ask('ui/open-link', { url: `${site.url}/swapped` })).toMatchObject(refused);
  await app.button('Don’t open').click();
  expect(await declined).toMatchObject(refused);
  const accepted = ask('ui/open-link', { url: `${site.url}/yes` });
  await app.button('Open link').click();
  expect(await accepted).toMatchObject({ result: { isError: false } });
  expect(await opened()).toEqual([`${site.url}/yes`]);
});

test('an app reaches what it declared, and nothing else', async ({ sandbox, launch, consoleErrors }) => {
  using allowed = await startWebMock();
  using other = await startWebMock();
  const connectDomains = [allowed.url, `${allowed.url}; img-src ${other.url}`, '*', 'app://patchbay', 'file:'];
  sandbox.writeServers({ one: appServer({ _meta: { ui: { csp: { connectDomains, frameDomains: [allowed.url] } } } }) });
  const app = await launch();
  const { page, result } = app;
  await openApp(app, 'one', 'show');
  const { frame } = await fixtureIn(app);
  await expect(result).toContainText(/Left out of the app’s policy.*img-src.*"\*"/);
  const succeeds = (code: string, where = frame) =>
    where.evaluate(`(async () => ${code})().then(() => true, () => false)`);
  const loads = (tag: string, url: string) =>
    `new Promise((onload, onerror) => document.body.append(Object.assign(document.createElement('${tag}'), { onload, onerror, src: '${url}' })))`;
  const ourScript = await page.locator('script[src]').evaluate((script) => (script as { src?: string }).src!);
  const file = pathToFileURL(sandbox.write('private.js', '')).href;

  expect(await succeeds(`fetch('${allowed.url}/data')`)).toBe(true);
  expect(await succeeds(`localStorage.setItem('a', 'b')`)).toBe(true);
  for (const code of [
    `fetch('${other.url}/data')`,
    loads('img', `${other.url}/image`),
    loads('script', `${allowed.url}/script`),
    `fetch('app://patchbay/', { mode: 'no-cors' })`,
    loads('script', ourScript),
    `fetch('${file}')`,
    'patchbay',
    'require',
    'parent.patchbay',
    'parent.document',
    `open('${other.url}/popup').closed`,
    `top.location = '${other.url}/top'`,
    'navigator.clipboard.readText()',
    'new Promise((resolve, reject) => navigator.geolocation.getCurrentPosition(resolve, reject))',
  ]) {
    expect.soft(await succeeds(code), code).toBe(false);
  }

  await succeeds(loads('iframe', `${other.url}/frame`));
  await succeeds(loads('iframe', `${allowed.url}/frame`));
  const nested = frame.childFrames().find((child) => child.url().startsWith(allowed.url))!;
  for (const code of [
    loads('script', ourScript),
    `fetch('app://patchbay/', { mode: 'no-cors' })`,
    loads('script', file),
  ]) {
    expect.soft(await succeeds(code, nested), code).toBe(false);
  }

  const word = page.getByLabel('word', { exact: true });
  await word.click();
  // From the app's own timer, and late: what a test evaluates counts as the user's gesture for five seconds.
  await frame.evaluate(`new Promise((resolve) => setTimeout(() => {
    focus();
    document.body.appendChild(document.createElement('input')).focus();
    setTimeout(resolve, 200);
  }, 5500))`);
  await page.keyboard.type('private');
  await expect.soft(word).toHaveValue('private');

  const udp = createSocket('udp4').unref();
  await once(udp.bind(0, '127.0.0.1'), 'listening');
  udp.on('message', () => other.asked.push('STUN'));
  await frame.evaluate(`new Promise((resolve) => {
    const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:127.0.0.1:${udp.address().port}' }] });
    peer.onicegatheringstatechange = () => peer.iceGatheringState === 'complete' && resolve();
    peer.createDataChannel('');
    peer.setLocalDescription();
    setTimeout(resolve, 3000);
  })`);
  udp.close();

  for (const code of ['location.reload()', `location = 'mcp-app://other/'`]) {
    const attempt = await app.electron.evaluateHandle(({ webContents }) => ({
      prevented: new Promise((resolve) =>
        webContents.getAllWebContents()[0]!.once('will-frame-navigate', (event) => resolve(event.defaultPrevented)),
      ),
    }));
    await frame.evaluate(code);
    expect(await attempt.evaluate(({ prevented }) => prevented), code).toBe(true);
  }
  await frame.evaluate(`location = '${other.url}/self'`);
  await expect(result).toContainText('It tried to leave its page');
  await app.button('Reload app').click();
  expect(await (await fixtureIn(app)).frame.evaluate('localStorage.length')).toBe(0);
  expect(page.url()).toBe('app://patchbay/');
  expect(app.electron.windows()).toHaveLength(1);
  expect(other.asked).toEqual([]);
  expect(allowed.asked).toEqual(['/data', '/frame']);
  expect(consoleErrors.splice(0).join()).toContain('Content Security Policy');
});

test('a broken, stuck or flooding app leaves the window usable', async ({ sandbox, launch }) => {
  const stuck = appServer({ text: '<script>for (;;);</script>' });
  sandbox.writeServers({ plain: appServer({ mimeType: 'text/plain' }), one: appServer(), stuck });
  const app = await launch();
  const { result } = app;
  await openApp(app, 'plain', 'show');
  await expect(result).toContainText(/could not be opened.*"text\/plain"/);

  await openApp(app, 'one', 'show');
  await (await fixtureIn(app)).frame.evaluate(`setTimeout(() => { for (let n = 0; n < 20000; n++) tell('noise'); })`);
  await expect(result).toContainText('messages in a second');

  await openApp(app, 'stuck', 'show');
  await expect(result).toContainText('Waiting for the app');
  await result.getByRole('tab', { name: 'Raw' }).click();
  await expect(result).toContainText('Called show');
  await expect(app.page.locator('iframe')).toHaveCount(0);
});
