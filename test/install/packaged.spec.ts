import { execSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/app.ts';
import { ROOT } from '../support/sandbox.ts';
import { useCopy } from './use-copy.ts';

test.skip(process.platform !== 'linux', 'Only the Linux layout is driven.');

test('the packaged app works from another folder, through a link, with nothing on the PATH', async ({ sandbox }) => {
  execSync('npm run package', { cwd: ROOT });
  const release = join(ROOT, 'release');
  const folder = join(sandbox.home, 'My Apps', 'Patchbay');
  cpSync(join(release, readdirSync(release).find((name) => name.endsWith('-unpacked'))!), folder, { recursive: true });
  const bin = join(sandbox.home, 'bin');
  mkdirSync(bin);
  symlinkSync('../My Apps/Patchbay/patchbay', join(bin, 'patchbay'));

  const run = await useCopy(sandbox, join(bin, 'patchbay'), { PATH: bin });

  run('add', 'bridged', '--', join(folder, 'patchbay'), 'serve', '--server', 'fixture', '--config', sandbox.config);
  expect(run('call', 'bridged', 'echo', 'message=through the gateway')).toBe('ECHO:through the gateway\n');
});
