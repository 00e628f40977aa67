/** What an MCP App can reach on this computer. The `.test` names lead to this test's own loopback servers. */
import { serveOverHttp } from '../fixtures/servers/index.ts';
import { expect, test } from '../support/app.ts';
import { fixture } from '../support/sandbox.ts';
import { startWebMock } from '../support/web-mock.ts';

for (const place of ['remote', 'local']) {
  const outcome = place === 'local' ? 'reaches' : 'does not reach';
  test(`the app of a ${place} server ${outcome} this computer`, async ({ sandbox, launch, consoleErrors }) => {
    using here = await startWebMock();
    using site = await startWebMock();
    const siteUrl = site.url.replace('127.0.0.1', 'site.test');
    const csp = { connectDomains: [here.url, siteUrl], frameDomains: [siteUrl] };
    const args = [fixture('apps/server.mjs'), JSON.stringify({ _meta: { ui: { csp } } })];
    await using server = await serveOverHttp('http', { command: process.execPath, args }, sandbox.env);
    sandbox.writeServers({ one: { url: place === 'local' ? server.url : 'http://server.test/' } });
    const app = await launch({
      env: { HTTP_PROXY: server.url },
      args: [
        '--no-proxy-server',
        '--host-resolver-rules=MAP site.test 127.0.0.1',
        `--unsafely-treat-insecure-origin-as-secure=${siteUrl}`,
      ],
    });
    await app.connect('one');
    await app.run('show');
    await app.result.getByRole('tab', { name: 'App' }).click();
    await expect(app.result).toContainText('Sandboxed');
    await expect(app.result.getByText(`${here.url} (on this computer`)).toHaveCount(place === 'local' ? 0 : 1);

    const frame = (await (await app.result.locator('iframe').elementHandle())!.contentFrame())!;
    await frame.evaluate(`fetch('${here.url}/direct').catch(() => {})`);
    await frame.evaluate(`new Promise((onload) =>
      document.body.append(Object.assign(document.createElement('iframe'), { onload, src: '${siteUrl}/frame' })))`);
    // The framed page has a policy of its own, which allows everything.
    const [nested] = frame.childFrames();
    await nested!.evaluate(`fetch('${here.url}/nested').catch(() => {})`);
    await nested!.evaluate(`new Promise((done) => (new WebSocket('${here.url}/socket').onclose = () => done()))`);
    expect(site.asked).toEqual(['/frame']);
    expect(here.asked).toEqual(place === 'local' ? ['/direct', '/nested', '/socket'] : []);
    consoleErrors.length = 0;
  });
}
