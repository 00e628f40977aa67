/** Why a command could not be started. */
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import which from 'which';
import { isHttpUrl } from '../../../shared/config/entry.ts';
import type { StdioServerConfig } from '../../../shared/config/server-config.ts';
import { splitWords } from '../../../shared/config/shell-words.ts';
import { installFolders } from '../client/launch.ts';
import { loginShellEnv } from '../client/login-shell.ts';
import type { Rule, Verdict } from './case.ts';

const INSTALLED_WITH = new Map([
  ['npx', 'Node.js'],
  ['node', 'Node.js'],
  ['uvx', 'uv'],
  ['python', 'Python'],
  ['python3', 'Python'],
  ['bunx', 'Bun'],
  ['dnx', 'the .NET SDK'],
  ['docker', 'Docker'],
]);

const INTERPRETERS: [script: RegExp, command: string][] = [
  [/\.[cm]?js$/, 'node'],
  [/\.py$/, 'python3'],
  [/\.sh$/, 'sh'],
];

const RARER_FOLDERS = ['bin', 'go/bin', '.dotnet/tools', '.npm-global/bin', '.local/share/pnpm', '.pyenv/shims'];

/** Every copy of a command in the places where commands get installed, the project's own folder included. */
export async function findInstalled(command: string, cwd = '.'): Promise<string[]> {
  const folders = [
    (await loginShellEnv()).PATH,
    process.env.PATH,
    ...installFolders(),
    ...RARER_FOLDERS.map((folder) => join(homedir(), folder)),
    ...['node_modules/.bin', '.venv/bin', '.'].map((folder) => resolve(cwd, folder)),
  ];
  return [...new Set(await which(command, { path: folders.join(delimiter), all: true, nothrow: true }))];
}

/** The config with `folder` first on the server's PATH, where a launcher such as npx looks for its runtime. */
export function withFolderOnPath(config: StdioServerConfig, folder: string): StdioServerConfig {
  return { ...config, env: { ...config.env, PATH: `${folder}${delimiter}${config.env.PATH ?? '${PATH}'}` } };
}

export function offPath(config: StdioServerConfig, installed: string): Verdict {
  const repaired = { ...withFolderOnPath(config, dirname(installed)), command: installed };
  return {
    code: 'command-off-path',
    message: `${config.command} is installed in ${dirname(installed)}, which is not on the PATH.`,
    fix: `Set "command" to ${installed}.`,
    repairs: [{ kind: 'edit', label: 'Use the full path', config: repaired }],
  };
}

const cwdMissing: Rule<StdioServerConfig> = ({ config, resolved }) => {
  if (resolved.cwd === undefined || existsSync(resolved.cwd)) return undefined;
  return {
    code: 'cwd-missing',
    message: `The working folder ${config.cwd ?? resolved.cwd} does not exist.`,
    fix: 'Create it, correct "cwd", or remove "cwd" to start in the folder of mcp.json.',
    repairs: [{ kind: 'edit', label: 'Start in the workspace folder', config: { ...config, cwd: undefined } }],
  };
};

const urlAsCommand: Rule<StdioServerConfig> = ({ config, evidence }) => {
  if (evidence.stage !== 'resolve' || !isHttpUrl(config.command)) return undefined;
  return {
    code: 'http-server-as-stdio',
    message: '"command" holds a URL. A server at a URL is not launched, but reached over HTTP.',
    fix: 'Put the address in "url" instead.',
    repairs: [{ kind: 'edit', label: 'Connect by URL', config: { type: 'http', url: config.command, headers: {} } }],
  };
};

const commandLine: Rule<StdioServerConfig> = async ({ config, resolved, evidence }) => {
  if (evidence.stage !== 'resolve') return undefined;
  const [command = '', ...args] = splitWords(config.command);
  // A path with a space in it has a first word that is no command.
  const isPath = /[\\/]/.test(command);
  if (args.length === 0 || (isPath && (await findInstalled(resolve(resolved.cwd ?? '.', command))).length === 0)) {
    return undefined;
  }
  const repaired = { ...config, command, args: [...args, ...config.args] };
  return {
    code: 'command-has-arguments',
    message: '"command" holds a whole command line. No shell splits it, so it was taken as the name of one program.',
    fix: `Keep only ${command} in "command", and move the rest to "args".`,
    repairs: [{ kind: 'edit', label: 'Split the command', config: repaired }],
  };
};

const notFound: Rule<StdioServerConfig> = async ({ config, resolved, evidence, reason }) => {
  if (evidence.systemCode !== 'ENOENT') return undefined;
  if (!evidence.searched) {
    const fix = evidence.launch ? 'Install that interpreter, or correct the line.' : 'Correct the path in "command".';
    return { code: 'command-not-found', message: evidence.launch ? reason : `${config.command} does not exist.`, fix };
  }
  const [installed] = await findInstalled(resolved.command, resolved.cwd);
  if (installed) return offPath(config, installed);
  return {
    code: 'command-not-found',
    message: `The command "${config.command}" was not found on the PATH or in the usual install folders.`,
    fix: `Install ${INSTALLED_WITH.get(resolved.command) ?? 'it'}, or give its full path in "command".`,
  };
};

const notExecutable: Rule<StdioServerConfig> = ({ config, evidence }) => {
  if (!['EACCES', 'ENOEXEC', 'EFTYPE'].includes(evidence.systemCode ?? '')) return undefined;
  const command = INTERPRETERS.find(([script]) => script.test(config.command))?.[1];
  const args = [config.command, ...config.args];
  return {
    code: 'command-not-executable',
    message: `${config.command} is not executable.`,
    fix: `Run chmod +x on it, or make ${command ?? 'its interpreter'} the command and the file its first argument.`,
    repairs: command ? [{ kind: 'edit', label: `Run it with ${command}`, config: { ...config, command, args } }] : [],
  };
};

export const LAUNCH_RULES: Rule<StdioServerConfig>[] = [cwdMissing, urlAsCommand, commandLine, notFound, notExecutable];
