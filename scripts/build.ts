/** Builds `dist/`. With `--node`, only the command, the library and the main process. */
import { build } from 'rolldown';
import { build as buildRenderer } from 'vite';
import { BUNDLES } from './bundle.ts';

await Promise.all([
  ...BUNDLES.map((bundle) => build(bundle)),
  process.argv.includes('--node') || buildRenderer({ logLevel: 'warn' }),
]);
