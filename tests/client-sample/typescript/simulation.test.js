// The fault simulation's browsers run natively. This gives the module the same bytes at the same
// times. SEEDS=200 makes a longer search.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';

import { buildFolder, load, root, scratchFolder } from '../support/project.js';

const { replay } = await load(['./replay.js'], join(root, 'tests/client-sample/support'));

test('under seeded faults, the module does just what the native client does', async () => {
  const logs = scratchFolder();
  const program = join(buildFolder, 'tests/bin/fault-simulation');
  execFileSync(program, [process.env.SEEDS ?? '6', '1', logs]);
  let replayed = 0;
  for (const name of readdirSync(logs)) {
    const frames = await replay(readFileSync(join(logs, name), 'utf8')).catch((cause) => {
      throw new Error(`${name}: ${cause.message}`, { cause });
    });
    for (const { ticks } of frames) replayed += ticks;
  }
  assert.ok(replayed > 1000, `only ${replayed} ticks were replayed`);
});
