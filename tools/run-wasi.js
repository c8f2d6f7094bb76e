// Runs a WebAssembly program that reads files by their full paths, and prints:
// `node tools/run-wasi.js FILE [ARGS]`.
import { readFileSync } from 'node:fs';
import { WASI } from 'node:wasi';

const wasi = new WASI({
  version: 'preview1',
  returnOnExit: true,
  args: process.argv.slice(2),
  preopens: { '/': '/' },
});
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), {
  wasi_snapshot_preview1: wasi.wasiImport,
});
process.exitCode = wasi.start(instance);
