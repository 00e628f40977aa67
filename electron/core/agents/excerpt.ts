/** The part of a file that a diff shows: small whatever the file's size, and without other people's secrets. */
import { findSecrets, MASK, maskSecrets } from '../../../shared/config/secrets.ts';
import type { AgentFile } from './agent-file.ts';
import { serverIn } from './sync.ts';

const CONTEXT_LINES = 6;
const CONTEXT_CHARACTERS = 2000;
const SETTING = /([\w.-]+)(["']?\s*[=:]\s*)("[^"]*"|'[^']*'|[^\s"'[{].*)/g;

function maskLine(line: string, secrets: string[]): string {
  const known = secrets.reduce((masked, secret) => masked.replaceAll(secret, MASK), line);
  const named = known.replace(SETTING, (_, name: string, sign: string, value: string) => {
    const quote = /^["']/.exec(value)?.[0] ?? '';
    return name + sign + quote + maskSecrets(value.slice(quote.length, value.length - quote.length), name) + quote;
  });
  return maskSecrets(named);
}

/** Lines before the excerpt are kept as empty ones, so that line numbers hold. */
export function excerptOf(file: AgentFile, after: string): { before: string; after: string } {
  const before = file.text ?? '';
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before.charCodeAt(head) === after.charCodeAt(head)) head++;
  let tail = 0;
  while (
    tail < shorter - head &&
    before.charCodeAt(before.length - 1 - tail) === after.charCodeAt(after.length - 1 - tail)
  )
    tail++;
  const lead = before
    .slice(Math.max(head - CONTEXT_CHARACTERS, 0), head)
    .split('\n')
    .slice(-CONTEXT_LINES)
    .join('\n');
  const trail = before
    .slice(before.length - tail)
    .slice(0, CONTEXT_CHARACTERS)
    .split('\n')
    .slice(0, CONTEXT_LINES)
    .join('\n');
  const padding = before.slice(0, head - lead.length).replace(/[^\n]+/g, '');
  const linesOf = (text: string): string[] =>
    (lead + text.slice(head, text.length - tail) + trail).replace(/\r?\n$/, '').split(/\r?\n/);
  const secrets = [...file.entries.values()].flatMap((entry) => {
    const config = serverIn(file.agent, entry);
    return config ? findSecrets(config).map(({ value }) => value) : [];
  });
  const masked = (text: string): string =>
    padding +
    linesOf(text)
      .map((line) => maskLine(line, secrets))
      .join('\n');
  return { before: masked(before), after: masked(after) };
}
