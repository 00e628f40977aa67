import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { BuildOptions } from 'rolldown';

/** Scripts that the core starts by name, through `builtScript`: every `*.entry.ts` below it. */
const coreEntries = readdirSync('electron/core', { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.entry.ts'))
  .map((file): [string, string] => [basename(file, '.entry.ts'), join('electron/core', file)]);

/** Everything that runs on Node is one bundle with shared chunks. A sandboxed preload must be CommonJS. */
export const BUNDLES: BuildOptions[] = [
  {
    input: {
      main: 'electron/main/index.ts',
      cli: 'electron/cli/index.ts',
      index: 'electron/index.ts',
      ...Object.fromEntries(coreEntries),
    },
    platform: 'node',
    external: ['electron', 'libsql', '@napi-rs/keyring'],
    resolve: { mainFields: ['module', 'main'] },
    transform: { target: 'node20.19' },
    output: { dir: 'dist/node', cleanDir: true, chunkFileNames: 'chunks/[name]-[hash].js', comments: false },
  },
  {
    input: 'electron/preload/index.ts',
    external: ['electron'],
    output: { file: 'dist/preload.cjs', format: 'cjs' },
  },
];
