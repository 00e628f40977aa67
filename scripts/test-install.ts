/** Packages and installs Patchbay as its users get it, and uses each copy. Arguments select files in test/install. */
import { findElectron } from './find-electron.ts';
import { run, runScript, tool, withDisplay } from './run.ts';

await runScript(async () => {
  const env = { PATCHBAY_ELECTRON: await findElectron() };
  run(withDisplay(tool('playwright', 'test', '--config=test/install', ...process.argv.slice(2))), env);
});
