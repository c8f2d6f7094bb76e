// What `fulcrum test race` cannot show: the game as its clients have it.
import assert from 'node:assert/strict';
import { it } from 'node:test';

import { until } from '../support/project.js';
import { startMatch } from '../support/server.js';
import { Client, startGame } from './play.js';

const dive = 1;

it('shows a dive to the diver at once, and then to the others', async (t) => {
  const join = await startGame(t, 'race', { size: 0, wait: 600 });
  const [ann, bob] = await Promise.all([join('Ann'), join('Bob')]);
  const last = new Map();
  for (const player of [ann, bob]) {
    player.client.on('event', (event) => event.type === 'effect' && last.set(player, event));
  }
  await ann.lagBy(150);
  const haveSeen = () => last.get(ann)?.predicted && last.has(bob);
  await ann.play('both have seen her dive', haveSeen, ann.tapping(dive));
  const { body, data, predicted } = last.get(bob);
  assert.deepEqual([body.id, data.name, predicted], [ann.body.id, 'dive', false]);
});

it('seats sixteen clients, and has one who is out watch another', async (t) => {
  const params = { wait: 0, rounds: ['last_tile'] };
  const { url, room, call } = await startMatch(t, 'race', params, { paused: true });
  const clients = Array.from({ length: 16 }, () => new Client(url, { room, predict: false }));
  t.after(() => clients.forEach((client) => client.close()));
  await Promise.all(clients.map((client) => client.joined()));
  const [ann] = clients;
  const holds = (what, probe) => until(what, () => (ann.update(), probe()));

  await call('POST', '/step', { ticks: 310 });
  await holds('all are on the tiles', () => ann.room.properties.score?.['Still up'] === 16);
  await call('PATCH', `/bodies/${ann.ownBody.id}`, { position: [0, -30, 0] });
  await call('POST', '/step', { ticks: 30 });
  await holds('she watches', () => !ann.ownBody && ann.spectatedBody?.owner);
  assert.equal(ann.room.properties.score['Still up'], 15);
});
