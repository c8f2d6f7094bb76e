// What `fulcrum test race` cannot show: the game as its clients have it.
import assert from 'node:assert/strict';
import { it } from 'node:test';

import { until } from '../support/project.js';
import { startMatch } from '../support/server.js';
import { Client, startGame } from './play.js';

const dive = 1;

it('shows a dive at once, and only once', async (t) => {
  const ann = await (await startGame(t, 'race', { size: 0, wait: 600 }))('Ann');
  const effects = [];
  ann.client.on('event', (event) => event.type === 'effect' && effects.push(event));
  await ann.lagBy(150);
  await ann.play(
    'she has dived',
    () => effects.length > 0,
    () => ({ buttons: dive }),
  );
  await ann.playFor(1);
  assert.deepEqual(
    effects.map(({ name, data, predicted }) => [name, data.name, predicted]),
    [['clip', 'dive', true]],
  );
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
