import { type Agent, EVERY_FIELD } from '../agent.ts';

export const json: Agent = {
  id: 'json',
  name: 'Plain mcp.json',
  files: { user: [] },
  syntax: 'json',
  root: 'mcpServers',
  readsBareMap: true,
  transports: { stdio: {}, http: { type: 'http' }, sse: { type: 'sse' } },
  fallsBackToSse: true,
  signsIn: true,
  hasCwd: true,
  switch: 'disabled',
  timeouts: {
    startupTimeoutMs: { key: 'startupTimeoutMs', unit: 'ms' },
    idleTimeoutMs: { key: 'idleTimeoutMs', unit: 'ms' },
    callTimeoutMs: { key: 'callTimeoutMs', unit: 'ms' },
  },
  variables: { spelling: '${NAME}', fields: EVERY_FIELD, unset: 'error', defaults: true },
  isNeutral: true,
  launch: { path: 'shell', inherits: 'sdk' },
  restart: 'Restart the program that reads the file.',
  assumed: ['its reader expands ${NAME} and honours "cwd"'],
};
