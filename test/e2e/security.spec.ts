/** Electron's security checklist, guard by guard. Those around an MCP App's frame are in apps.spec.ts. */
import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parse } from 'yaml';
import { stdioServer } from '../fixtures/servers/index.ts';
import { type App, expect, test } from '../support/app.ts';
import { formOf } from '../support/forms.ts';
import { ROOT } from '../support/sandbox.ts';
import { startWebMock } from '../support/web-mock.ts';

const call = ({ page }: App, channel: string, input?: unknown) =>
  page.evaluate(`patchbay.invoke('${channel}', ${JSON.stringify(input)})`);

/** A descriptor may be closed between the listing and the reading. */
function targetOf(link: string) {
  try {
    return readlinkSync(link);
  } catch {
    return undefined;
  }
}

/** The TCP addresses on which these processes listen. */
function listeningSockets(pids: number[]) {
  const listening = ['/proc/net/tcp', '/proc/net/tcp6']
    .filter((table) => existsSync(table))
    .flatMap((table) => readFileSync(table, 'utf8').split('\n'))
    .map((line) => line.trim().split(/\s+/))
    .filter((columns) => columns[3] === '0A');
  const open = pids.flatMap((pid) => readdirSync(`/proc/${pid}/fd`).map((fd) => targetOf(`/proc/${pid}/fd/${fd}`)));
  return listening.filter((columns) => open.includes(`socket:[${columns[9]}]`)).map((columns) => columns[1]);
}

test('the page is confined', async ({ sandbox, launch, consoleErrors }) => {
  using site = await startWebMock();
  const app = await launch();
  const { page, electron } = app;
  const opened = await app.catchLinks();
  await expect(page.getByRole('navigation')).toBeVisible();
  const file = pathToFileURL(sandbox.write('private.html', 'private')).href;

  await test.step('sandboxed and isolated, without Node', async () => {
    const preferences = await electron.evaluate(({ webContents }) =>
      (webContents.getAllWebContents()[0] as unknown as { getLastWebPreferences(): object }).getLastWebPreferences(),
    );
    expect(preferences).toMatchObject({
      sandbox: true,
      contextIsolation: true,
      webSecurity: true,
      nodeIntegration: false,
      nodeIntegrationInSubFrames: false,
      allowRunningInsecureContent: false,
      experimentalFeatures: false,
      webviewTag: false,
    });
    expect(await page.evaluate(`['require', 'process', 'Buffer', 'module'].filter((name) => name in window)`)).toEqual(
      [],
    );
    expect(await page.evaluate('Object.keys(patchbay).sort()')).toEqual(['invoke', 'listen', 'pathOf']);
  });

  await test.step('an event brings nothing of Electron with it', async () => {
    await page.evaluate(`patchbay.listen((...given) => (window.given = given))`);
    await electron.evaluate(({ webContents }) => webContents.getAllWebContents()[0]!.send('event', 'app.noticed', 1));
    await expect.poll(() => page.evaluate('window.given')).toEqual(['app.noticed', 1]);
  });

  await test.step('no downloads', async () => {
    const wasPrevented = await electron.evaluate(({ webContents }) => {
      const contents = webContents.getAllWebContents()[0]!;
      contents.downloadURL('data:text/plain,file');
      return new Promise((resolve) =>
        contents.session.once('will-download', (event) => resolve(event.defaultPrevented)),
      );
    });
    expect(wasPrevented).toBe(true);
  });

  await test.step('no eval, inline script or remote content', async () => {
    await page.evaluate(`{
      window.refused = new Set();
      addEventListener('securitypolicyviolation', (event) => refused.add(event.effectiveDirective + ' ' + event.blockedURI.slice(0, 4)));
      const add = (tag, fields) => document.body.append(Object.assign(document.createElement(tag), fields));
      setTimeout('window.ran = true');
      add('script', { text: 'window.ran = true' });
      for (const tag of ['script', 'img', 'audio', 'iframe']) add(tag, { src: '${site.url}/' + tag });
      add('link', { rel: 'stylesheet', href: '${site.url}/style' });
      fetch('${site.url}/data').catch(() => {});
      fetch('${file}').catch(() => {});
    }`);
    await expect
      .poll(() => page.evaluate('[...refused].sort()'))
      .toEqual([
        'connect-src file',
        'connect-src http',
        'frame-src http',
        'img-src http',
        'media-src http',
        'script-src eval',
        'script-src-elem http',
        'script-src-elem inli',
        'style-src-elem http',
      ]);
    expect(await page.evaluate('window.ran')).toBeUndefined();
  });

  await test.step('no permissions', async () => {
    for (const name of ['camera', 'microphone', 'geolocation', 'notifications', 'clipboard-read']) {
      expect(await page.evaluate(`navigator.permissions.query({ name: '${name}' }).then((s) => s.state)`)).toBe(
        'denied',
      );
    }
    expect(await page.evaluate('Notification.requestPermission()')).toBe('denied');
  });

  await test.step('only http(s) links open', async () => {
    for (const url of [file, 'javascript:1', 'app://patchbay/', 'other-program:run', '--flag']) {
      expect(await call(app, 'app.openLink', { url })).toMatchObject({ failure: { code: 'usage' } });
    }
    await call(app, 'app.openLink', { url: `${site.url}/a b` });
    expect(await opened()).toEqual([`${site.url}/a%20b`]);
  });

  await test.step('app:// serves nothing outside its folder', async () => {
    const status = (url: string) => electron.evaluate(async ({ net }, asked) => (await net.fetch(asked)).status, url);
    expect(await status('app://patchbay/index.html')).toBe(200);
    for (const up of ['../', '%2e%2e/', '..%2f', '..\\', '..%5c', '/../', 'assets/../../']) {
      expect(await status(`app://patchbay/${up}preload.cjs`), up).toBe(404);
    }
    expect(await status(`app://patchbay/${ROOT}/package.json`)).toBe(404);
    expect(await status('app://other/index.html')).toBe(404);
  });

  await test.step('no new windows, and no navigation', async () => {
    expect(await page.evaluate(`open('${site.url}/window')`)).toBeNull();
    for (const url of [`${site.url}/away`, 'app://patchbay/index.html']) {
      const attempt = await electron.evaluateHandle(({ webContents }) => ({
        prevented: new Promise((resolve) =>
          webContents.getAllWebContents()[0]!.once('will-navigate', (event) => resolve(event.defaultPrevented)),
        ),
      }));
      await page.evaluate(`location = '${url}'`);
      expect(await attempt.evaluate(({ prevented }) => prevented)).toBe(true);
    }
    expect(electron.windows().map((window) => window.url())).toEqual(['app://patchbay/']);
  });

  expect(site.asked).toEqual([]);
  expect(consoleErrors.splice(0).join()).toContain('Content Security Policy');
});

test('main checks the input and the sender of each call', async ({ launch }) => {
  const app = await launch();
  await expect(app.page.getByRole('navigation')).toBeVisible();
  expect(await call(app, 'app.workspaces')).toHaveProperty('value');
  for (const channel of ['nothing', 'app.nothing', 'app.command', 'app.constructor', '__proto__.toString']) {
    expect(await call(app, channel)).toMatchObject({ failure: { message: expect.stringContaining('no call named') } });
  }
  expect(await call(app, 'app.copy', { text: 1 })).toMatchObject({
    failure: { message: expect.stringContaining('Invalid input') },
  });

  const replies = await app.electron.evaluate(
    async ({ BrowserWindow }, preload) => {
      const ours = BrowserWindow.getAllWindows()[0]!;
      const second = new BrowserWindow({ show: false, webPreferences: { preload } });
      await ours.loadURL('data:text/html,elsewhere');
      const ask = `patchbay.invoke('app.workspaces')`;
      const fromElsewhere = await ours.webContents.executeJavaScript(ask);
      await second.loadURL('app://patchbay/');
      return [fromElsewhere, await second.webContents.executeJavaScript(ask)];
    },
    join(ROOT, 'dist/preload.cjs'),
  );
  const refusal = { failure: { message: 'Only the Patchbay window may call.' } };
  expect(replies).toMatchObject([refusal, refusal]);
});

test('opening a file starts no process, and the app listens on no port', async ({ sandbox, launch }) => {
  const started = join(sandbox.home, 'started');
  const marker = { command: process.execPath, args: ['-e', `fs.writeFileSync(${JSON.stringify(started)}, '')`] };
  using site = await startWebMock();
  const cloned = sandbox.write('mcp.json', { mcpServers: { marker, remote: { url: site.url }, one: stdioServer() } });
  const app = await launch();
  expect(await call(app, 'servers.workspace')).toMatchObject({ value: { servers: [] } });
  await call(app, 'app.openWorkspace', { path: cloned }).catch(() => 'The page reloads before it has the reply.');
  await app.selectServer('marker');
  await app.selectServer('remote');
  await app.connect('one');
  expect(existsSync(started)).toBe(false);
  expect(site.asked).toEqual([]);

  test.skip(process.platform !== 'linux', 'Sockets are read from /proc.');
  const pids = await app.electron.evaluate(({ app }) => app.getAppMetrics().map(({ pid }) => pid));
  // Playwright's own two: Node's inspector and Chromium's debugging port.
  expect(listeningSockets(pids)).toHaveLength(2);
});

test("a server's text stays text", async ({ sandbox, launch }) => {
  using site = await startWebMock();
  const markup = `<img data-planted src="${site.url}/html"> ![](${site.url}/markdown) <b>bold</b>`;
  const icons = [{ src: `${site.url}/icon` }];
  const inputSchema = { type: 'object', properties: { a: { type: 'string', title: markup, description: markup } } };
  const results = {
    initialize: {
      protocolVersion: '2025-11-25',
      capabilities: { tools: {} },
      serverInfo: { name: markup, version: markup, icons },
      instructions: markup,
    },
    'tools/list': { tools: [{ name: 'show', title: markup, description: markup, icons, inputSchema }] },
    'tools/call': {
      content: [
        { type: 'text', text: markup },
        { type: 'resource', resource: { uri: markup, mimeType: 'text/html', text: markup } },
      ],
    },
  };
  const script = `readline.createInterface({ input: process.stdin }).on('line', (line) => {
    const { id, method } = JSON.parse(line);
    const result = ${JSON.stringify(results)}[method];
    console.error(${JSON.stringify(markup)});
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...(result ? { result } : { error: { code: -32601, message: '' } }) }));
  })`;
  sandbox.writeServers({ one: { command: process.execPath, args: ['-e', script] } });
  const app = await launch();
  const { page } = app;
  const showsAsText = async (place = page.getByRole('main')) => {
    await expect(place).toContainText('<img data-planted');
    await expect(page.locator('[data-planted]')).toHaveCount(0);
  };
  await app.connect('one');
  await page.getByRole('tab', { name: 'Overview' }).click();
  await showsAsText();
  await app.selectTool('show');
  await showsAsText(page.getByRole('region', { name: 'Request' }));
  await app.button('Run').click();
  await showsAsText(app.result);
  await showsAsText(page.getByRole('region', { name: 'Traffic', exact: true }));
  expect(site.asked).toEqual([]);
});

test("a result's bytes are served only as media that can run nothing", async ({ sandbox, launch }) => {
  sandbox.writeServers({ one: stdioServer() });
  const app = await launch();
  await app.connect('one');
  await app.selectTool('blob');
  await formOf(app).view('JSON');
  // A small image is not fetched from main.
  await formOf(app).json.fill('{"bytes":8000000,"shape":"base64"}');
  const asked = app.page.waitForRequest(/media\/\?/);
  await app.button('Run').click();
  const source = (await asked).url();
  const served = (type: string) =>
    app.electron.evaluate(
      async ({ net }, url) => {
        const { status, headers } = await net.fetch(url);
        return [status, headers.get('content-security-policy'), headers.get('x-content-type-options')];
      },
      source.replace(/type=[^&]*/, `type=${encodeURIComponent(type)}`),
    );
  expect(await served('image/svg+xml')).toEqual([200, "sandbox; default-src 'none'", 'nosniff']);
  for (const type of ['text/html', 'text/javascript']) expect((await served(type))[0]).toBe(404);
});

test('the packaged app is built with its fuses set', () => {
  expect(parse(readFileSync(join(ROOT, 'electron-builder.yml'), 'utf8')).electronFuses).toMatchObject({
    enableNodeCliInspectArguments: false,
    enableEmbeddedAsarIntegrityValidation: true,
    onlyLoadAppFromAsar: true,
    grantFileProtocolExtraPrivileges: false,
  });
});
