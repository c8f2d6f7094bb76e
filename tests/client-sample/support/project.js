import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';

import { buildSync } from 'esbuild';

export const root = fileURLToPath(new URL('../../..', import.meta.url));
export const buildFolder = process.env.FULCRUM_BUILD ?? join(root, 'build');
export const sdkFolder = join(root, 'client-sample/sdk/typescript');

const scratch = mkdtempSync(join(tmpdir(), 'fulcrum-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** A new folder that goes when the process ends. */
export function scratchFolder() {
  return mkdtempSync(join(scratch, 'folder-'));
}

export function scratchFile(name, text) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, text);
  return path;
}

/** Imports everything that some TypeScript modules export. */
export function load(modules, folder = join(sdkFolder, 'src')) {
  const outfile = join(scratchFolder(), 'bundle.cjs');
  buildSync({
    stdin: {
      contents: modules.map((path) => `export * from '${path}';`).join(''),
      resolveDir: folder,
    },
    nodePaths: [join(root, 'node_modules')],
    bundle: true,
    platform: 'node',
    outfile,
  });
  return import(pathToFileURL(outfile)).then((module) => module.default);
}

/** Polls until `probe` gives something truthy, and returns that. */
export async function until(what, probe, timeoutMs = 60_000) {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(10)) {
    const found = await probe();
    if (found) return found;
  }
  throw new Error(`timed out waiting until ${what}`);
}
