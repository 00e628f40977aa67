import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { strToU8, type Zippable, zipSync } from 'fflate';

export const NOTES = {
  name: 'com.example/notes-mcp',
  title: 'Notes',
  description: 'Reads and writes the notes of your team.',
  version: '1.2.0',
  websiteUrl: 'https://notes.example.com',
  packages: [
    {
      registryType: 'npm',
      identifier: '@example/notes',
      version: '1.2.0',
      transport: { type: 'stdio' },
      packageArguments: [
        { type: 'named', name: '--mode', choices: ['ro', 'rw'], default: 'ro' },
        { type: 'positional', valueHint: 'folder', format: 'filepath', isRequired: true, isRepeated: true },
      ],
      environmentVariables: [
        { name: 'NOTES_LICENCE', description: 'From your account page.', isRequired: true, isSecret: true },
        { name: 'NOTES_LIMIT', format: 'number' },
      ],
    },
  ],
  remotes: [
    {
      type: 'streamable-http',
      url: 'https://{team}.notes.example/mcp',
      variables: { team: { isRequired: true } },
      headers: [{ name: 'Authorization', value: 'Bearer {token}', variables: { token: { isSecret: true } } }],
    },
  ],
};

export const listed = (server: object, official: object = {}) => ({
  server,
  _meta: { 'io.modelcontextprotocol.registry/official': { status: 'active', isLatest: true, ...official } },
});

export const numbered = (count: number) =>
  Array.from({ length: count }, (_, index) => listed({ ...NOTES, name: `com.example/n${index}`, title: undefined }));

type Reply = (response: ServerResponse, request: IncomingMessage) => unknown;

/** `GET /v0.1/servers` of the published API, on loopback. Each of `replies` answers one request in its place. */
export async function startRegistry(entries: ReturnType<typeof listed>[] = []) {
  const requests: URL[] = [];
  const replies: Reply[] = [];
  const server = createServer((request, response) => {
    const url = new URL(request.url ?? '', `http://${request.headers.host}`);
    requests.push(url);
    const reply = replies.shift();
    if (reply) return void reply(response, request);
    if (!url.pathname.endsWith('/v0.1/servers')) return void response.writeHead(404).end();
    const { search = '', limit = '30', cursor, version } = Object.fromEntries(url.searchParams);
    const found = entries.filter(
      ({ server, _meta }) =>
        (server as { name: string }).name.toLowerCase().includes(search.toLowerCase()) &&
        (version !== 'latest' || _meta['io.modelcontextprotocol.registry/official'].isLatest),
    );
    const start = Number(cursor?.replace('a+b/c=&', '') ?? 0);
    const servers = found.slice(start, start + Number(limit));
    const nextCursor = start + servers.length < found.length ? `a+b/c=&${start + servers.length}` : undefined;
    response.end(JSON.stringify({ servers, metadata: { count: servers.length, nextCursor } }));
  });
  await new Promise<void>((done) => server.listen(0, '127.0.0.1', done));
  const { port } = server.address() as AddressInfo;
  const close = () => new Promise<void>((done) => server.close(() => done()).closeAllConnections());
  return { url: `http://127.0.0.1:${port}`, port, requests, replies, close };
}

export const MANIFEST = {
  manifest_version: '0.3',
  name: 'notes',
  version: '1.2.0',
  description: 'Notes',
  author: { name: 'Example' },
  server: {
    type: 'node',
    entry_point: 'main.cjs',
    mcp_config: {
      command: 'node',
      args: ['${__dirname}${/}main.cjs', '--depth', '${user_config.depth}', '${user_config.folders}'],
      env: { NOTES_LICENCE: '${user_config.licence}' },
    },
  },
  user_config: {
    licence: { type: 'string', title: 'Licence', description: 'Your licence', sensitive: true, required: true },
    folders: { type: 'directory', title: 'Folders', description: 'Where to look', multiple: true, required: true },
    depth: { type: 'number', title: 'Depth', description: 'How deep', min: 1, max: 9 },
  },
};

/** Leaves a file in HOME when it starts, and has one tool that tells how it was started. */
const SERVER = `
require('fs').writeFileSync(process.env.HOME + '/started', '');
const text = JSON.stringify([process.env.NOTES_LICENCE, ...process.argv.slice(2)]);
const results = {
  initialize: { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 'notes', version: '1' } },
  'tools/list': { tools: [{ name: 'launch', inputSchema: { type: 'object' } }] },
  'tools/call': { content: [{ type: 'text', text }] },
};
require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method } = JSON.parse(line);
  const outcome = results[method] ? { result: results[method] } : { error: { code: -32601, message: 'Unknown' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...outcome }));
});`;

export const withMode = (text: string, mode: number): Zippable[string] => [
  strToU8(text),
  { os: 3, attrs: (mode << 16) >>> 0 },
];

export const bundleOf = (files: Zippable = {}, manifest: object = MANIFEST) =>
  Buffer.from(zipSync({ 'manifest.json': strToU8(JSON.stringify(manifest)), 'main.cjs': strToU8(SERVER), ...files }));
