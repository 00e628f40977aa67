/** Builds, then runs Vitest and Playwright. Arguments select the test files whose paths contain them. */
import { readdirSync } from 'node:fs';
import { PatchbayError } from '../shared/errors.ts';
import { findElectron } from './find-electron.ts';
import { run, runScript, tool, withDisplay } from './run.ts';

const filters = process.argv.slice(2).map((filter) => filter.replaceAll('\\', '/').replace(/^\.\//, ''));
const files = readdirSync('test', { recursive: true, encoding: 'utf8' })
  .map((file) => `test/${file.replaceAll('\\', '/')}`)
  .filter((file) => filters.length === 0 || filters.some((filter) => file.includes(filter)));
const hasNodeTests = files.some((file) => /^test\/(unit|integration)\/.*\.test\.ts$/.test(file));
const hasWindowTests = files.some((file) => /^test\/e2e\/.*\.spec\.ts$/.test(file));

await runScript(async () => {
  if (!hasNodeTests && !hasWindowTests) throw new PatchbayError('usage', `No test file matches ${filters.join(', ')}.`);
  if (!run(tool('tsx', 'scripts/build.ts'))) return;
  if (hasNodeTests) run(tool('vitest', 'run', ...filters));
  if (hasWindowTests) {
    run(withDisplay(tool('playwright', 'test', ...filters)), { PATCHBAY_ELECTRON: await findElectron() });
  }
});
