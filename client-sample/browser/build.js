// Builds the viewer into the folder given, or ./dist.
import { cpSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

import { build } from 'esbuild';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const outdir = resolve(process.argv[2] ?? here('dist'));

cpSync(here('public'), outdir, { recursive: true });
await build({
  entryPoints: { viewer: here('src/main.ts') },
  outdir,
  bundle: true,
  minify: true,
  format: 'esm',
  target: 'es2022',
  tsconfig: here('../../tsconfig.json'),
  logLevel: 'warning',
});
