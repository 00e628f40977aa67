import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { VERSION } from '../../electron/core/paths.ts';
import { selfCommand } from '../../electron/core/self-command.ts';

test('our own command runs with no environment at all', () => {
  const { command, args } = selfCommand();
  expect(execFileSync(command, [...args, '--version'], { env: {}, encoding: 'utf8' }).trim()).toBe(VERSION);
});
