// Plays a real server's messages back to the SDK with damage. It may take them or disconnect, but
// must not hang, throw, or show a pose that is not finite. ROUNDS=100000 makes a longer search.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import test from 'node:test';
import { setImmediate as settle } from 'node:timers/promises';
import { createContext, runInContext } from 'node:vm';

import { WebSocket } from 'ws';

import { load, root, until } from '../support/project.js';
import { startServer } from '../support/server.js';

const { Client, triangulate } = await load(['./index']);
const rounds = Number(process.env.ROUNDS ?? 500);
const sandbox = createContext();

/** What a client hears of a game that has every kind of shape and event. */
async function overhear(t, encoding) {
  const server = await startServer(t, join(root, 'tests/client-sample/sdk/game/scene.json'));
  const messages = [];
  globalThis.WebSocket = class extends WebSocket {
    constructor(url) {
      super(url).on('message', (data) => messages.push(new Uint8Array(data).slice()));
    }
  };
  const client = new Client(server.url, { encoding });
  t.after(() => client.close());
  const heard = new Set();
  client.on('event', ({ type }) => heard.add(type));
  client.on('debug', () => heard.add('debug'));
  await until('the player has a body', () => client.ownBody);
  client.watch({ bodies: true, contacts: true, joints: true });
  for (const order of ['show', 'give', 'reshape', 'remove', 'echo']) client.send(order, '1');
  const awaited = ['debug', 'jointBroke', 'contactBegan', 'message'];
  await until('all has happened', () => awaited.every((type) => heard.has(type)));
  client.close();
  await server.kill();
  return messages;
}

/** Hands a new client both lists, and uses what it makes of the second as a game would. */
async function replay(prelude, messages) {
  const socket = { send() {}, close() {} };
  globalThis.WebSocket = function () {
    return socket;
  };
  const client = new Client('ws://127.0.0.1', { reconnect: false });
  while (!socket.onmessage) await settle();
  for (const message of prelude) socket.onmessage({ data: message.buffer });
  const shapes = [];
  client.on('spawn', ({ shape }) => shapes.push(shape));

  const play = () => {
    for (const message of messages) {
      socket.onmessage?.({ data: message.buffer });
      client.update();
      for (const { position, rotation } of client.bodies.values()) {
        assert.ok([...position, ...rotation].every(Number.isFinite), `${position}; ${rotation}`);
      }
    }
    client.addForce([1, 0, 0]);
    // A sphere takes long, and is the same work at any radius.
    shapes.filter(({ type }) => type !== 'sphere').forEach(triangulate);
  };
  try {
    // Only a script's time limit can end a loop that never yields.
    runInContext('play()', Object.assign(sandbox, { play }), { timeout: 20_000 });
    await settle();
    return { state: client.status.state, code: client.status.cause?.code, shapes };
  } finally {
    client.close();
  }
}

/** Gives whole numbers below a bound, by Marsaglia's xorshift. */
function seeded(state) {
  return (bound) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % bound;
  };
}

/** As integers they are the extremes, and as floats zero, huge, infinite and not a number. */
const awkwardWords = [0, 1, 0x7f7fffff, 0x7f800000, 0x7ff00000, 0x7fffffff, 0x80000000, 0xffffffff];

function damage(message, below) {
  if (below(10) === 0) return message.slice(0, below(message.length));
  const bytes = message.slice();
  const words = new Uint32Array(bytes.buffer, 0, bytes.length >> 2);
  for (let count = 1 + below(3); count > 0; count--) {
    if (below(2) === 0) bytes[below(bytes.length)] ^= 1 << below(8);
    else words[below(words.length)] = awkwardWords[below(awkwardWords.length)];
  }
  return bytes;
}

for (const encoding of ['packed', 'plain']) {
  test(`damaged messages are taken or refused, with ${encoding} snapshots`, async (t) => {
    const messages = await overhear(t, encoding);
    const whole = await replay([], messages);
    assert.equal(whole.state, 'playing');
    assert.ok(whole.shapes.length > 10);

    // Most are snapshots, so each size of message gets an equal share of the rounds.
    const sizes = [...new Set(messages.map(({ length }) => length))];
    const below = seeded(1);
    const codes = new Set();
    for (let round = 0; round < rounds; round++) {
      const size = sizes[below(sizes.length)];
      const alike = messages.filter(({ length }) => length === size);
      const victim = alike[below(alike.length)];
      const damaged = damage(victim, below);
      const at = messages.indexOf(victim);
      const rest = [damaged, ...messages.slice(at + 1, at + 8)];
      const { code } = await replay(messages.slice(0, at), rest).catch((cause) => {
        const [before, after] = [victim, damaged].map((m) => Buffer.from(m).toString('hex'));
        throw new Error(`${cause.message}, once\n${before} had become\n${after}`, { cause });
      });
      codes.add(code);
    }
    assert.ok(!codes.has('internalError'));
    assert.ok(codes.has(undefined) && codes.has('protocolError'));
  });
}
