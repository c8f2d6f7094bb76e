// What the SDK has from running the C++ core: prediction, and frames that cost JavaScript little.
import assert from 'node:assert/strict';
import test from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { getHeapStatistics } from 'node:v8';

import { load, scratchFile, until } from '../support/project.js';
import { emptySpace, startServer } from '../support/server.js';

const { Client } = await load(['./index']);

async function play(t, scene, options, addedLagMs = 0) {
  const client = new Client((await startServer(t, scene)).url, options);
  t.after(() => client.close());
  client.addedLagMs = addedLagMs;
  await until('the player has a body', () => client.ownBody);
  return client;
}

/** Draws frames until `probe` holds. */
function draw(client, what, probe) {
  return until(what, () => (client.update(), probe()));
}

test('at 300 ms, a push shows in the next frame, and the server comes to agree', async (t) => {
  const client = await play(t, emptySpace, {}, 300);
  const body = client.ownBody;
  await draw(client, 'it is predicted', () => body.predicted && client.stats.roundTripMs > 290);
  assert.equal(client.stats.prediction.bodies, 1);

  // The input clock may run a tenth slow, so this is the least time that is sure to start a tick.
  // On a busy machine it can also be set back, which spoils an attempt.
  const frameMs = 20;
  let pushes = 0;
  await until('three pushes in a row have shown at once', async () => {
    const speeds = [];
    for (let i = 0; i < 3; i++) {
      client.update();
      const before = body.velocity[0];
      client.addForce([1, 0, 0], { mode: 'impulse' });
      pushes++;
      await sleep(frameMs);
      client.update();
      speeds.push(body.velocity[0] - before);
      await sleep(100);
    }
    return speeds.every((gain) => gain > 0);
  });
  assert.ok(body.position[0] > body.serverPosition[0]);
  const x = body.position[0];
  await draw(client, 'the server has been there', () => body.serverPosition[0] > x);
  assert.ok(Math.abs(body.velocity[0] - pushes) < 1e-3);
});

test('with `predict: false`, a body moves only once the server has said so', async (t) => {
  const client = await play(t, emptySpace, { predict: false }, 100);
  const body = client.ownBody;
  client.addForce([1, 0, 0], { mode: 'impulse' });
  await draw(client, 'it moves', () => body.position[0] > 0);
  assert.ok(body.serverPosition[0] >= body.position[0]);
  assert.deepEqual([body.predicted, client.stats.prediction.active], [false, false]);
  assert.deepEqual(body.velocity, [1, 0, 0]);
  assert.throws(() => new Client('ws://127.0.0.1', { predict: { maxBodies: 65 } }), /0 to 64/);
});

test('a kick from the rules is a correction', async (t) => {
  const rules = scratchFile(
    'rules.lua',
    'function on_message(player) player.body:add_impulse({0, 0, 5}) end',
  );
  const client = await play(t, { ...emptySpace, rules }, {}, 100);
  const corrections = [];
  client.on('correction', (correction) => corrections.push(correction));
  await draw(client, 'it is predicted', () => client.ownBody.predicted);
  // The input clock is a guess until the server has answered it.
  const start = client.tick;
  await draw(client, 'the clock has been steered', () => client.tick > start + 30);
  client.send('kick');
  const { body, from, to } = await draw(client, 'it is corrected', () => corrections[0]);
  assert.equal(body, client.ownBody);
  // It has flown at 5 m/s for at least the round trip.
  assert.ok(from[2] === 0 && to[2] > 0.4, `from ${from} to ${to}`);
  assert.ok(client.stats.prediction.largestCorrection >= to[2] - 1e-6);
});

test('a frame of 1,000 moving bodies allocates nothing for them', async (t) => {
  const bodies = Array.from({ length: 1000 }, (_, i) => ({
    shape: { type: 'sphere', radius: 0.1 },
    position: [10 + (i % 32), 20, i >> 5],
    velocity: [0, 1, 0],
  }));
  const client = await play(t, { ...emptySpace, bodies });
  const moving = () => [...client.bodies.values()].filter(({ velocity }) => velocity[1] > 0.5);
  await draw(client, 'every body has its velocity', () => moving().length === 1000);

  // Code that has yet to be optimised boxes its numbers, and a collection can fall in any frame.
  await until('a frame takes less than the smallest object for each', () => {
    const heights = moving().map(({ position }) => position[1]);
    const before = getHeapStatistics().used_heap_size;
    for (let i = 0; i < 10; i++) client.update();
    const bytes = (getHeapStatistics().used_heap_size - before) / 10;
    const moved = moving().filter(({ position }, i) => position[1] !== heights[i]).length;
    return bytes >= 0 && bytes < 8 * 1000 && moved === 1000;
  });
});
