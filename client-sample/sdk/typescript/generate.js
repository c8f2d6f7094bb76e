// Writes src/core/binary.js from the WebAssembly module named, or from one that it has CMake build.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';

const root = fileURLToPath(new URL('../../..', import.meta.url));
const out = fileURLToPath(new URL('src/core/binary.js', import.meta.url));

function buildModule() {
  // Standard output is left to `npm pack`, which names its tarball there.
  const cmake = (...args) => execFileSync('cmake', args, { stdio: ['ignore', 2, 2] });
  let folder = process.env.FULCRUM_BUILD ?? join(root, 'build');
  if (!existsSync(join(folder, 'fulcrum.wasm'))) {
    folder = join(root, 'build-wasm');
    cmake('-S', root, '-B', folder, '-DFULCRUM_CLIENT_ONLY=ON', '-DFULCRUM_BUILD_WASM=ON');
  }
  cmake('--build', folder, '--target', 'wasm', '--parallel');
  return join(folder, 'fulcrum.wasm');
}

const packed = gzipSync(readFileSync(process.argv[2] ?? buildModule()), { level: 9 });
// Another process may be bundling it.
writeFileSync(`${out}.${process.pid}`, `export const binary = '${packed.toString('base64')}';\n`);
renameSync(`${out}.${process.pid}`, out);
