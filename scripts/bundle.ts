import { readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { BuildOptions, Plugin } from 'rolldown';

/** Scripts that the core starts by name, through `builtScript`: every `*.entry.ts` below it. */
const coreEntries = readdirSync('electron/core', { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.entry.ts'))
  .map((file): [string, string] => [basename(file, '.entry.ts'), join('electron/core', file)]);

/**
 * An `import` of a built-in reads every one of its exports, and so loads all that Node had put off: `node:fs` brings
 * streams, `node:crypto` brings Web Crypto. `getBuiltinModule` reads only what is named.
 */
const lazyBuiltins: Plugin = {
  name: 'lazy-builtins',
  renderChunk: (code) =>
    code.replace(
      /^import (\{[^}]*\}|[\w$]+) from ("node:[^"]+");$/gm,
      (_line, names: string, id: string) =>
        `const ${names.replaceAll(' as ', ': ')} = globalThis.process.getBuiltinModule(${id});`,
    ),
};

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
    resolve: {
      mainFields: ['module', 'main'],
      alias: { '@modelcontextprotocol/client/_shims': resolve('electron/core/client/sdk-shims.ts') },
    },
    plugins: [lazyBuiltins],
    checks: { ineffectiveDynamicImport: false },
    transform: { target: 'node20.19' },
    output: { dir: 'dist/node', cleanDir: true, chunkFileNames: 'chunks/[name]-[hash].js', comments: false },
  },
  {
    input: 'electron/preload/index.ts',
    external: ['electron'],
    output: { file: 'dist/preload.cjs', format: 'cjs' },
  },
];
