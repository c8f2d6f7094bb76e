// The SDK in a room that a backend pauses, steps and fills.
import assert from 'node:assert/strict';
import test from 'node:test';

import { load, until } from '../support/project.js';
import { emptySpace, startServer } from '../support/server.js';

const { Client } = await load(['./index']);
const token = 'an-admin-token-of-thirty-two-bytes';

/** A client that has joined a paused room. */
async function start(t) {
  const { url } = await startServer(t, emptySpace, { FULCRUM_ADMIN_TOKEN: token });
  const api = async (method, path, body) => {
    const answer = await fetch(`${url}v1/rooms/default/${path}`, {
      method,
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify(body),
    });
    assert.ok(answer.ok);
    return answer.status === 204 ? undefined : answer.json();
  };
  await api('POST', 'pause');
  const client = new Client(url);
  t.after(() => client.close());
  await client.joined();
  await until('the player has a body', () => client.ownBody);
  return { api, client };
}

test('a client joins a paused room, and its input acts on every step', async (t) => {
  const { api, client } = await start(t);
  const own = () => api('GET', `bodies/${client.ownBody.id}`);
  client.hold({ force: [6, 0, 0] });
  await until('the input has come', async () => {
    await api('POST', 'step');
    return (await own()).velocity[0] > 0;
  });
  const before = await own();
  const { tick } = await api('POST', 'step', { ticks: 120 });
  const after = await own();
  assert.ok(Math.abs(after.velocity[0] - before.velocity[0] - 12) < 1e-3);

  await until('the view stands at that tick', () => (client.update(), client.tick === tick));
  assert.ok(Math.abs(client.ownBody.position[0] - after.position[0]) < 1e-4);
  await api('POST', 'resume');
  client.hold({ force: [-60, 0, 0] });
  await until('the body has turned back', () => client.ownBody.velocity[0] < 0);
});

test('a shape that has long been out of view is sent again, and is the same object', async (t) => {
  const { api, client } = await start(t);
  const glimpse = async (radii) => {
    const shape = (radius) => ({ shape: { type: 'sphere', radius }, type: 'static' });
    const made = await Promise.all(radii.map((radius) => api('POST', 'bodies', shape(radius))));
    await until('they are in view', () => made.every(({ id }) => client.bodies.has(id)));
    const seen = client.bodies.get(made[0].id).shape;
    await Promise.all(made.map(({ id }) => api('DELETE', `bodies/${id}`)));
    await until('they have gone', () => client.bodies.size === 1);
    return seen;
  };
  const first = await glimpse([1]);
  assert.equal(await glimpse([1]), first);
  await glimpse(Array.from({ length: 100 }, (_, i) => 2 + i));
  assert.equal(await glimpse([1]), first);
  assert.deepEqual(await glimpse([2]), { type: 'sphere', radius: 2 });
});
