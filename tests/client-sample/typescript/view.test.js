// The clock, the interpolation, the inputs and the triangles, with no server and no real time.
import assert from 'node:assert/strict';
import test from 'node:test';

import { load } from '../support/project.js';

const { ByteBuffer, Inputs, InputSender, Message, Track, triangulate, ViewClock } = await load([
  'flatbuffers',
  './generated/fb',
  './game/inputs',
  './game/clock',
  './game/track',
  './triangulate',
]);
const tickMs = 1000 / 60;

function near(actual, expected, margin) {
  assert.ok(
    Math.abs(actual - expected) <= margin,
    `${actual} is not within ${margin} of ${expected}`,
  );
}

/** Feeds snapshots in order, as a stream does, and returns the ticks shown at 100 frames a second. */
function watch(clock, fromMs, toMs, jitterMs, tickAt = (ms) => ms / tickMs) {
  const shown = [];
  let tick = Math.ceil(tickAt(fromMs));
  for (let now = fromMs; now < toMs; now++) {
    while (tickAt(now - ((tick * 7919) % (jitterMs + 1))) >= tick) clock.arrived(tick++, now);
    if (now % 10 === 0) shown.push({ tick: clock.advance(now), newest: clock.newest });
  }
  return shown;
}

test('the view runs evenly, and falls back just as far as the jitter needs', () => {
  for (const jitterMs of [0, 40, 120]) {
    const clock = new ViewClock(60, 1, 0, 0);
    const shown = watch(clock, 0, 8000, jitterMs).slice(400);
    shown.slice(1).forEach(({ tick }, i) => near(tick - shown[i].tick, 0.6, 0.061));
    assert.ok(shown.every(({ tick, newest }) => tick <= newest));
    near((7990 / tickMs - shown.at(-1).tick) * tickMs, jitterMs + 25, 10);
    assert.equal(clock.loss(8000), 0);
  }
});

test('silence is extrapolated only briefly, and a backlog is skipped', () => {
  const clock = new ViewClock(60, 1, 0, 0);
  watch(clock, 0, 1000, 0);
  assert.equal(clock.advance(9000), clock.newest + 6);
  for (let tick = 60; tick <= 600; tick++) clock.arrived(tick, 10_000);
  assert.ok(clock.advance(10_001) > 600 - 20);
  near(watch(clock, 10_010, 15_000, 0).at(-1).tick, 14_990 / tickMs - 1.5, 0.5);
});

test('the view follows a server that has lost two seconds', () => {
  const clock = new ViewClock(60, 1, 0, 0);
  watch(clock, 0, 1000, 0);
  const last = watch(clock, 3000, 4500, 0, (ms) => (ms - 2000) / tickMs).at(-1);
  near(last.newest - last.tick, 1, 1);
});

test('ticks wrap unnoticed', () => {
  assert.equal(new ViewClock(60, 1, 2 ** 32 - 2, 0).unwrap(3), 2 ** 32 + 3);
});

test('each push is sent once, with no wait for a receipt of those before it', () => {
  const sender = new InputSender(60, 0, 0, 0);
  for (let n = 0; n < 70; n++) sender.push({ vector: [1, 0, 0], torque: false });
  const numbers = [1, 2, 3, 4].flatMap((tick) => {
    const bytes = new ByteBuffer(sender.message(tick * tickMs, 0));
    const inputs = Message.getRootAsMessage(bytes).content(new Inputs());
    return Array.from({ length: inputs.pushesLength() }, (_, i) => inputs.pushes(i).number());
  });
  assert.deepEqual(
    numbers,
    Array.from({ length: 70 }, (_, i) => i + 1),
  );
});

function key(tick, x, more = {}) {
  const rotation = [0, Math.sin(x / 2), 0, Math.cos(x / 2)];
  return { tick, position: [x, 0, 0], rotation, asleep: false, teleports: 0, ...more };
}

function viewAt(tick) {
  return { tick, sendInterval: 1, slack: 15 };
}

function poseAt(track, tick, newestSnapshot) {
  const pose = { position: [0, 0, 0], rotation: [0, 0, 0, 1] };
  track.sample(tick, newestSnapshot, pose);
  return pose;
}

test('poses are blended, and carried on only for bodies in the newest snapshot', () => {
  const track = new Track(key(10, 0));
  track.add(key(11, 1), viewAt(9));
  near(poseAt(track, 10.25, 11).position[0], 0.25, 1e-9);
  near(poseAt(track, 10.25, 11).rotation[1], Math.sin(0.125), 1e-9);
  near(poseAt(track, 12, 11).position[0], 2, 1e-9);
  near(poseAt(track, 12, 13).position[0], 1, 1e-9);
});

test('a teleport is never smeared', () => {
  const track = new Track(key(10, 0));
  track.add(key(11, 100, { teleports: 1 }), viewAt(9));
  assert.deepEqual(
    [10.9, 11, 12].map((tick) => poseAt(track, tick, 11).position[0]),
    [0, 100, 100],
  );
});

test('a body that was left standing sets off without a jump', () => {
  const [woken, starved] = [new Track(key(0, 0, { asleep: true })), new Track(key(0, 0))];
  for (const track of [woken, starved]) track.add(key(100, 1), viewAt(96));
  assert.deepEqual(
    [96, 99, 99.5].map((tick) => poseAt(woken, tick, 100).position[0]),
    [0, 0, 0.5],
  );
  assert.deepEqual(
    [96, 98].map((tick) => poseAt(starved, tick, 100).position[0]),
    [0, 0.5],
  );
});

/** Where a body is drawn on each of 200 ticks, 1.5 ticks behind the snapshots. */
function drawn(xAt, isSent) {
  const track = new Track(key(0, xAt(0)));
  return Array.from({ length: 200 }, (_, tick) => {
    if (tick > 0 && isSent(tick)) track.add(key(tick, xAt(tick)), viewAt(tick - 1.5));
    return poseAt(track, tick - 1.5, tick).position[0];
  });
}

test('a body that is heard of on every tenth tick moves on most frames, and never leaps', () => {
  const xs = drawn(
    (tick) => tick,
    (tick) => tick % 10 === 0,
  );
  const strides = xs.slice(1).map((x, i) => x - xs[i]);
  assert.ok(strides.every((stride) => stride >= 0 && stride < 1.26));
  assert.ok(strides.slice(10).filter((stride) => stride > 0).length >= 0.8 * 189);
});

test('a body that has stood still for a moment is not drawn late afterwards', () => {
  const xAt = (tick) => Math.min(tick, 50) + Math.max(tick - 70, 0);
  const xs = drawn(xAt, (tick) => xAt(tick) !== xAt(tick - 1));
  for (let tick = 2; tick < xs.length; tick++) near(xs[tick], xAt(tick - 1.5), 0.5);
});

/** The signed volume under the triangles, having checked that each faces as its normals do. */
function volume(shape) {
  const { positions, normals, indices } = triangulate(shape);
  const at = (array, i) => [...array.subarray(3 * indices[i], 3 * indices[i] + 3)];
  let sum = 0;
  for (let i = 0; i < indices.length; i += 3) {
    const [a, b, c] = [i, i + 1, i + 2].map((corner) => at(positions, corner));
    const edge = (to, k) => to[k % 3] - a[k % 3];
    const area = [0, 1, 2].map(
      (k) => edge(b, k + 1) * edge(c, k + 2) - edge(b, k + 2) * edge(c, k + 1),
    );
    const along = (v) => v.reduce((total, component, k) => total + component * area[k], 0);
    assert.ok(along(at(normals, i)) > -1e-9);
    sum += along(a) / 6;
  }
  return sum;
}

test('every shape becomes triangles that face outwards and hold its volume', () => {
  const box = { type: 'box', halfExtents: [1, 2, 3] };
  const vertices = new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1]);
  const faces = [
    [0, 2, 1],
    [0, 1, 3],
    [0, 3, 2],
    [1, 2, 3],
  ];
  const children = [-5, 5].map((x) => ({
    shape: box,
    position: [x, 0, 0],
    rotation: [0.6, 0, 0, 0.8],
  }));
  const field = {
    columns: 3,
    rows: 2,
    spacingX: 1,
    spacingZ: 2,
    heights: new Float32Array(6).fill(3),
  };
  for (const [shape, expected] of [
    [box, 48],
    [{ type: 'sphere', radius: 1 }, (4 / 3) * Math.PI],
    [{ type: 'capsule', radius: 1, halfHeight: 2 }, (4 / 3 + 4) * Math.PI],
    [{ type: 'cylinder', radius: 1, halfHeight: 2 }, 4 * Math.PI],
    [{ type: 'hull', vertices, faces: faces.map((face) => new Uint32Array(face)) }, 1 / 6],
    [{ type: 'mesh', vertices, corners: new Uint32Array(faces.flat()) }, 1 / 6],
    [{ type: 'compound', children }, 96],
    // An open surface gives the pyramid from the origin up to it.
    [{ type: 'heightField', ...field }, 4],
    [{ type: 'plane', normal: [0, 1, 0], distance: 3 }, 4e6],
  ]) {
    near(volume(shape), expected, 0.02 * expected);
  }
});
