// The least that a client can do: `bare-call.mjs TOOL ARGUMENTS` starts the fixture server, calls the tool and parses
// the reply. It prints the milliseconds that the call took, and the start of the reply.
import { spawn } from 'node:child_process';
import { join } from 'node:path';

const [name, argumentsJson] = process.argv.slice(2);
const server = spawn(process.execPath, [
  join(import.meta.dirname, '../../fixtures/servers/server.mjs'),
  '--tools',
  '20',
]);
const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);

function request(id, method, params) {
  send({ id, method, params });
  const chunks = [];
  return new Promise((resolve) => {
    server.stdout.removeAllListeners('data').on('data', (chunk) => {
      chunks.push(chunk);
      if (chunk.at(-1) === 0x0a) resolve(JSON.parse(Buffer.concat(chunks).toString()).result);
    });
  });
}

const clientInfo = { name: 'bare', version: '1' };
await request(1, 'initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo });
send({ method: 'notifications/initialized' });
const start = performance.now();
const { content } = await request(2, 'tools/call', { name, arguments: JSON.parse(argumentsJson) });
console.log(performance.now() - start, content[0].text?.slice(0, 20));
server.stdin.end();
