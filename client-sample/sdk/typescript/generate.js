// Writes src/core/binary.js from the WebAssembly module named, or from one that it has CMake build.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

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

// It comes out a fifth smaller than with gzip.
const settings = ['--stdout', '--check=crc32', '--lzma2=preset=9,dict=2MiB,pb=0,lc=4'];
const module = process.argv[2] ?? buildModule();
const packed = execFileSync('xz', [...settings, module], { maxBuffer: Infinity });
// Bundlers keep a comment that starts so.
const notice = `/*! ${readFileSync(join(dirname(module), 'lua.copyright'), 'utf8')}*/`;
const text = `${notice}\nexport const binary = '${packed.toString('base64')}';\n`;
// Another process may be bundling it.
writeFileSync(`${out}.${process.pid}`, text);
renameSync(`${out}.${process.pid}`, out);
