import dns from 'node:dns';
import { once } from 'node:events';
import { chmodSync, readFileSync } from 'node:fs';
import { createServer, request as forward, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { delimiter, dirname, join } from 'node:path';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { Workspace } from '../../electron/core/config/workspace.ts';
import { examine } from '../../electron/core/doctor/examine.ts';
import { applyRepair } from '../../electron/core/doctor/repair.ts';
import { Pool } from '../../electron/core/pool/pool.ts';
import { FINDING_CODES, type Finding } from '../../shared/doctor/finding.ts';
import { FIXTURE_SERVER, startRemoteServer, stdioServer } from '../fixtures/servers/index.ts';
import { selfSignedCertificate } from '../support/certificate.ts';
import { patchbay } from '../support/cli.ts';
import { ROOT } from '../support/sandbox.ts';
import { sandbox } from '../support/setup.ts';

const cleanUps: (() => unknown)[] = [];
afterEach(() => Promise.all(cleanUps.splice(0).map(async (cleanUp) => cleanUp())));

/** Examines a server with this entry, and expects exactly these findings. */
async function expectFindings(entry: object, ...codes: string[]) {
  sandbox.writeServers({ patient: entry });
  const workspace = await Workspace.open(sandbox.config);
  const pool = new Pool(workspace);
  cleanUps.push(() => pool.close());
  const findings = await examine(pool, 'patient');
  expect(findings.map(({ code }) => code)).toEqual(codes);
  const finding = findings[0] as Finding;
  const expectHealthy = async () => {
    await pool.disconnect('patient');
    expect(await examine(pool, 'patient')).toEqual([]);
  };
  return {
    pool,
    finding,
    expectHealthy,
    async expectRepairWorks(value?: string, index = 0) {
      await applyRepair(workspace, 'patient', finding.repairs![index]!, value);
      await expectHealthy();
    },
  };
}

function executable(name: string, text = `#!/bin/sh\nexec "${process.execPath}" "${FIXTURE_SERVER}" "$@"\n`) {
  const path = sandbox.write(name, text);
  chmodSync(path, 0o755);
  return path;
}

const script = (code: string) => ({ command: process.execPath, args: ['-e', code] });

async function remote(transport: 'http' | 'sse', ...flags: string[]) {
  const { url, stop } = await startRemoteServer(transport, ...flags);
  cleanUps.push(stop);
  return url;
}

/** Answers with `listener`, except at /mcp, where there is a real server if one is given. */
async function mock(listener: RequestListener, real?: string) {
  const server = createServer((request, response) =>
    real && request.url === '/mcp' ? relay(request, response, real) : listener(request, response),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cleanUps.push(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

function relay(...[request, response, url]: [...Parameters<RequestListener>, string]) {
  const upstream = forward(url, { method: request.method, headers: request.headers }, (reply) => {
    reply.pipe(response.writeHead(reply.statusCode!, reply.headers));
  });
  request.pipe(upstream.on('error', () => response.destroy()));
}

test('a healthy server has no findings', () => expectFindings(stdioServer()));

test('every code is in the manual', () => {
  const manual = readFileSync(join(ROOT, 'docs/troubleshooting.md'), 'utf8');
  expect(FINDING_CODES.filter((code) => !manual.includes(`\`${code}\``))).toEqual([]);
});

describe('config', () => {
  test('an invalid entry', async () => {
    const { finding } = await expectFindings({ args: [] }, 'config-invalid');
    expect(finding.message).toContain('line 3');
  });

  test.each([
    ['${WIKI_TOKEN}', 'variable-unset'],
    ['${secret:wiki}', 'secret-unset'],
  ])('%s without a value', async (reference, code) => {
    const headers = { Authorization: `Bearer ${reference}` };
    const { expectRepairWorks } = await expectFindings(
      { url: await remote('http', '--token', 'canary-71'), headers },
      code,
    );
    await expectRepairWorks('canary-71');
    expect(sandbox.read(sandbox.config)).not.toContain('canary');
  });
});

describe.skipIf(process.platform === 'win32')('a local server', () => {
  test('not installed', async () => {
    const { expectHealthy } = await expectFindings({ command: 'not-yet-here' }, 'command-not-found');
    process.env.PATH += delimiter + dirname(executable('tools/not-yet-here'));
    await expectHealthy();
  });

  test.each(['go/bin', '.local/bin'])('installed in ~/%s, off the PATH', async (folder) => {
    executable(`${folder}/hidden-server`);
    await (await expectFindings({ command: 'hidden-server' }, 'command-off-path')).expectRepairWorks();
  });

  test('a command line as the command', async () => {
    await (
      await expectFindings({ command: `node "${FIXTURE_SERVER}" --era both` }, 'command-has-arguments')
    ).expectRepairWorks();
  });

  test('a missing path with a space in it is not split', () =>
    expectFindings({ command: join(sandbox.home, 'My Tools/server') }, 'command-not-found'));

  test('not executable', async () => {
    const command = sandbox.write('plain.mjs', `await import(${JSON.stringify(FIXTURE_SERVER)})`);
    await (await expectFindings({ command }, 'command-not-executable')).expectRepairWorks();
  });

  test('a missing working folder', async () => {
    await (await expectFindings({ ...stdioServer(), cwd: 'gone' }, 'cwd-missing')).expectRepairWorks();
  });

  test('a runtime that is too old', async () => {
    const old = executable(
      'old/node',
      '#!/bin/sh\n[ "$1" = --version ] && exec echo v14.1.0\necho "This server requires Node.js 20 or later" >&2; exit 1\n',
    );
    process.env.PATH = dirname(old) + delimiter + process.env.PATH;
    const command = executable('server.mjs', `#!/usr/bin/env node\nawait import(${JSON.stringify(FIXTURE_SERVER)})`);
    for (const entry of [{ command }, { command: 'node', args: [FIXTURE_SERVER] }]) {
      const { finding, expectRepairWorks } = await expectFindings(entry, 'runtime-version');
      expect(finding.message).toContain(`node 14.1.0 (${old})`);
      await expectRepairWorks();
    }
  });

  test('exit at start', async () => {
    const { finding } = await expectFindings(stdioServer('--fault', 'exit'), 'exit-at-start');
    expect(finding).toMatchObject({
      stage: 'launch',
      message: expect.stringMatching(/code 3/),
      fix: expect.stringMatching(/"env"/),
    });
  });

  test('a crash in a call', async () => {
    const { pool, expectHealthy } = await expectFindings(stdioServer());
    await expect(pool.call({ server: 'patient', method: 'tools/call', name: 'crash' })).rejects.toThrow(/exited/);
    expect(await examine(pool, 'patient')).toMatchObject([{ code: 'crashed', stage: 'session' }]);
    await expectHealthy();
  });

  test('a slow start', async () => {
    const slow = { ...stdioServer('--delay', '1500'), startupTimeoutMs: 1400 };
    await (await expectFindings(slow, 'hang-at-start')).expectRepairWorks();
  });

  test('an HTTP server as stdio', async () => {
    const url = await remote('http');
    const announcing = script(`console.error('Server listening on ${url}'); setInterval(() => {}, 1000)`);
    await (await expectFindings({ ...announcing, startupTimeoutMs: 2500 }, 'http-server-as-stdio')).expectRepairWorks();
    await (await expectFindings({ command: url }, 'http-server-as-stdio')).expectRepairWorks();
  });

  test.each([
    [['--fault', 'junk'], ['stray-stdout']],
    [['--fault', 'glued'], ['stray-stdout-no-newline']],
    [
      ['--fault', 'bad-tools'],
      ['invalid-tool', 'duplicate-names'],
    ],
    [['--fault', 'old-version'], ['no-shared-version']],
  ])('%s', (flags, codes) => expectFindings(stdioServer(...flags), ...codes));

  test('broken paging', async () => {
    sandbox.writeServers({ loops: stdioServer('--fault', 'page-loop', '--page', '2') });
    const { code, stdout } = await patchbay(sandbox, ['doctor', '--json']);
    expect(code).toBe(1);
    expect(JSON.parse(stdout)[0].findings[0]).toMatchObject({
      code: 'broken-paging',
      message: expect.stringMatching(/list of tools/),
    });
  });

  test('an era that the entry rules out', async () => {
    const pinned = { ...stdioServer('--era', 'modern'), protocol: 'legacy' };
    await (await expectFindings(pinned, 'no-shared-version')).expectRepairWorks();
  });

  const answering = (answers: object, write = 'console.log(JSON.stringify(reply))') =>
    script(`require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const { id, method } = JSON.parse(line), result = ${JSON.stringify(answers)}[method];
      const reply = { jsonrpc: '2.0', id, ...(result ? { result } : { error: { code: -32601, message: 'no' } }) };
      if (id !== undefined) ${write};
    })`);
  const initialize = {
    protocolVersion: '2025-11-25',
    capabilities: { tools: {} },
    serverInfo: { name: 'x', version: '1' },
  };
  const listed = { 'tools/list': { tools: [{ name: 'a', inputSchema: { type: 'object' } }] } };

  test('a refused handshake', () => expectFindings(answering({}), 'handshake-failed'));

  test('a refused list', () => expectFindings(answering({ initialize }), 'list-failed'));

  test.each([
    ['several lines', 'console.log(JSON.stringify(reply, null, 2))'],
    ['newline', 'process.stdout.write(JSON.stringify(reply))'],
    ['Content-Length', `process.stdout.write('Content-Length: 99\\r\\n\\r\\n' + JSON.stringify(reply))`],
    ['stderr', 'console.error(JSON.stringify(reply))'],
  ])('replies that no client can read: %s', async (cause, write) => {
    const entry = { ...answering({ initialize }, write), startupTimeoutMs: 3000 };
    expect((await expectFindings(entry, 'bad-framing')).finding.message).toContain(cause);
  });

  test.each([
    [{ serverInfo: { name: 'x' } }, 'invalid-handshake', 'serverInfo.version'],
    [{ capabilities: { tools: true } }, 'invalid-handshake', 'capabilities.tools'],
    [{ capabilities: {} }, 'undeclared-capability', 'has tools'],
  ])('a handshake with %j', async (slip, code, message) => {
    const { finding } = await expectFindings(answering({ ...listed, initialize: { ...initialize, ...slip } }), code);
    expect(finding.message).toContain(message);
    await expectFindings(answering({ ...listed, initialize }));
  });
});

describe('a remote server', () => {
  test('not running, then gone', async () => {
    const { url, stop } = await startRemoteServer('http');
    await stop();
    const { pool, expectHealthy } = await expectFindings({ url }, 'connection-refused');
    const again = await startRemoteServer('http', '--port', new URL(url).port);
    await expectHealthy();
    await again.stop();
    await expect(pool.request('patient', 'ping')).rejects.toThrow();
    await pool.request('patient', 'ping').catch(() => {});
    expect((await examine(pool, 'patient'))[0]?.code).toMatch(/^connection-(refused|lost)$/);
  });

  test('an event stream that ends in a session', async () => {
    const real = await remote('sse');
    let endStream = () => {};
    const url = await mock((request, response) => {
      if (request.method === 'GET') endStream = () => response.end();
      relay(request, response, new URL(request.url!, real).href);
    });
    const { pool, expectHealthy } = await expectFindings({ type: 'sse', url: url + new URL(real).pathname });
    endStream();
    await vi.waitFor(() => expect(pool.state('patient').status).toBe('failed'), 10_000);
    expect(await examine(pool, 'patient')).toMatchObject([
      { code: 'connection-lost', stage: 'session', fix: expect.stringContaining('Connect again') },
    ]);
    await expectHealthy();
  });

  test('an unknown host', async () => {
    // No query leaves this computer.
    const lookup = vi.spyOn(dns, 'lookup').mockImplementation(((_host, _options, done) => {
      done(Object.assign(new Error('getaddrinfo ENOTFOUND'), { code: 'ENOTFOUND' }));
    }) as never);
    cleanUps.push(() => lookup.mockRestore());
    await expectFindings({ url: 'http://typo.localhost/mcp' }, 'unknown-host');
  });

  test('a dropped connection', async () => {
    await expectFindings({ url: await mock((request) => request.socket.destroy()) }, 'unreachable');
  });

  test('certificates', async () => {
    const { cert, key } = selfSignedCertificate(sandbox);
    const url = await remote('http', '--cert', cert, '--key', key);
    await (await expectFindings({ url }, 'certificate-untrusted')).expectRepairWorks(cert);
    await expectFindings({ url: url.replace('127.0.0.1', 'localhost'), caFile: cert }, 'certificate-invalid');
    await (
      await expectFindings({ url: (await remote('http')).replace('http:', 'https:') }, 'not-tls')
    ).expectRepairWorks();
  });

  test('401, without and with a token', async () => {
    const url = await remote('http', '--token', 'right-token');
    await (await expectFindings({ url }, 'http-401')).expectRepairWorks('right-token', 1);
    await (await expectFindings({ url, headers: { authorization: 'Bearer old' } }, 'http-401')).expectRepairWorks(
      'right-token',
    );
  });

  test.each([
    [403, 'http-403'],
    [502, 'http-error'],
  ])('%s', async (status, code) => {
    await expectFindings({ url: await mock((_request, response) => response.writeHead(status).end('no')) }, code);
  });

  test.each([
    [404, 'http-404'],
    [405, 'http-405'],
    [200, 'html-reply'],
  ])('%s at the wrong path', async (status, code) => {
    const page: RequestListener = (_request, response) =>
      response.writeHead(status, { 'content-type': 'text/html' }).end('<html>');
    await (await expectFindings({ url: await mock(page, await remote('http')) }, code)).expectRepairWorks();
  });

  test('a redirect is given as a whole URL', async () => {
    const url = await mock((_request, response) => response.writeHead(301, { location: '/new?key=1' }).end());
    expect((await expectFindings({ url }, 'http-error')).finding.fix).toContain(`redirects to ${url}/new;`);
  });

  test('one transport for all clients', async () => {
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => 'only' });
    await new McpServer({ name: 'single', version: '1' }).connect(transport);
    const url = await mock((request, response) => void transport.handleRequest(request, response));
    await expectFindings({ url });
    expect((await expectFindings({ url }, 'handshake-failed')).finding.fix).toContain('one for each session');
  });

  test('the wrong transport', async () => {
    await (await expectFindings({ url: await remote('sse') }, 'sse-as-http')).expectRepairWorks();
    await (await expectFindings({ type: 'sse', url: await remote('http') }, 'http-as-sse')).expectRepairWorks();
  });
});

describe('the command', () => {
  const leaking = {
    ...script('console.error("bad key", process.env.API_KEY); process.exit(4)'),
    env: { API_KEY: 'canary-9d1f0b' },
  };

  test('doctor reports on each server', async () => {
    sandbox.writeServers({ good: stdioServer(), bad: leaking, off: { command: 'x', disabled: true } });
    const { code, stdout } = await patchbay(sandbox, ['doctor']);
    expect(code).toBe(1);
    expect(stdout).toMatch(
      /✓ good: \d+ tools.*\n✗ bad: failed at the launch stage\n.*\[exit-at-start\].*code 4.*\n.*stderr: bad key/,
    );
    expect(stdout).not.toContain('canary');
    const json = await patchbay(sandbox, ['doctor', 'good', '--json']);
    expect([json.code, JSON.parse(json.stdout)]).toEqual([0, [{ server: 'good', ok: true, findings: [] }]]);
    expect((await patchbay(sandbox, ['doctor', 'goof'])).code).toBe(2);
    expect((await patchbay(sandbox, ['doctor', '--config', 'mistyped.json'])).code).toBe(2);
  });

  test('an ordinary error carries the same cause', async () => {
    sandbox.writeServers({ bad: leaking });
    const { code, stderr } = await patchbay(sandbox, ['tools', 'bad']);
    expect(code).toBe(3);
    expect(stderr).toMatch(/exited with code 4.*bad key.*Fix: .*\[exit-at-start\]/s);
    expect(stderr).not.toContain('canary');
  });
});
