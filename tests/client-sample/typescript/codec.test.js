// Holds the TypeScript decoder to the C++ codec, bit for bit.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';

import { buildFolder, load, root } from '../support/project.js';

const { decodePacked, History } = await load(['./snapshot/packed', './snapshot/history']);

/** Returns how many samples it checked. */
function checkVectors(text) {
  let settings, histories;
  let checked = 0;
  for (const record of text.trimEnd().split(/\n(?! )/)) {
    const [head, ...expected] = record.split('\n');
    const [verb, ...words] = head.split(' ');
    if (verb === '#') continue;
    if (verb === 'session') {
      settings = { rotationBits: Number(words[0]), gravity: words.slice(1).map(Number) };
      histories = new Map();
      continue;
    }
    const decode = () =>
      decodePacked(settings, Number(words[0]), Buffer.from(words[1], 'hex'), histories);
    if (verb === 'refuse') {
      assert.throws(decode, /a packed snapshot/, head);
      continue;
    }
    const bodies = decode();
    const lines = bodies.map(({ index, sample: s }) =>
      [' ', index, s.tick, ...s.position, s.largest, ...s.smallest, +s.asleep, s.teleports].join(
        ' ',
      ),
    );
    assert.deepEqual(lines, expected, head);
    checked += lines.length;
    for (const { index, sample } of verb === 'keep' ? bodies : []) {
      if (!histories.has(index)) histories.set(index, new History());
      histories.get(index).record(sample);
    }
  }
  return checked;
}

test('the published vectors', () => {
  assert.ok(
    checkVectors(readFileSync(join(root, 'tests/protocol/snapshot/vectors.txt'), 'utf8')) > 500,
  );
});

test('many more, fresh from the C++ encoder', () => {
  const program = join(buildFolder, 'tests/bin/snapshot_vectors');
  const text = execFileSync(program, ['24', '300', '20'], {
    encoding: 'utf8',
    maxBuffer: 64 << 20,
  });
  assert.ok(checkVectors(text) > 30_000);
});
