// Builds the viewer into the folder given, or ./dist.
import { cpSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

import { build } from 'esbuild';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const outdir = resolve(process.argv[2] ?? here('dist'));

cpSync(here('public'), outdir, { recursive: true });
// Only a model that is compressed with Draco has the page fetch these.
for (const name of ['draco_decoder.wasm', 'draco_wasm_wrapper.js']) {
  const file = createRequire(import.meta.url).resolve(`three/examples/jsm/libs/draco/gltf/${name}`);
  cpSync(file, resolve(outdir, 'draco', name));
}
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
