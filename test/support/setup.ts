import fc from 'fast-check';
import { afterEach, beforeEach } from 'vitest';
import { createSandbox, type Sandbox } from './sandbox.ts';

fc.configureGlobal({ seed: 20_270_102 });

/** The running test's sandbox. Its environment is this process's environment. */
export let sandbox: Sandbox;

beforeEach(() => {
  sandbox = createSandbox();
  for (const name of Object.keys(process.env)) if (!name.startsWith('VITEST')) delete process.env[name];
  Object.assign(process.env, sandbox.env);
});

afterEach(() => sandbox.dispose());
