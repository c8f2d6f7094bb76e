// Runs a WebAssembly program that reads files by their full paths, and prints:
// `node tools/run-wasi.js FILE [ARGS]`.
import { readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { WASI } from 'node:wasi';

// With fast calls, Node 20 crashes when a program's memory grows.
setFlagsFromString('--no-turbo-fast-api-calls');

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
