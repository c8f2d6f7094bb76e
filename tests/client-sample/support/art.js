import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { root, scratchFolder } from './project.js';

/** A game's folder, with those of the ready-made models and with `files`, by name. */
export function gameFolder(models, files) {
  const folder = scratchFolder();
  if (models.length > 0)
    execFileSync('python3', ['-B', join(root, 'tools/make_art.py'), folder, ...models]);
  for (const [name, content] of Object.entries(files)) {
    const isRaw = typeof content === 'string' || content instanceof Uint8Array;
    writeFileSync(join(folder, name), isRaw ? content : JSON.stringify(content));
  }
  return folder;
}
