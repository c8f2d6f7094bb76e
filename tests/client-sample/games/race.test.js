// What `fulcrum test race` cannot show: the game as its clients have it.
import assert from 'node:assert/strict';
import { it } from 'node:test';

import { buttons, startGame } from './play.js';

const dive = 1;

it('seats sixteen clients, predicts a dive, and has one who is out watch', async (t) => {
  const join = await startGame(t, 'race', { wait: 6, rounds: ['last_tile'] });
  const [ann, ...others] = await Promise.all(Array.from({ length: 16 }, (_, i) => join(`P${i}`)));
  await ann.play('the round starts', () => ann.property('banner') === 'Go!');
  assert.equal(ann.client.players.size, 16);
  assert.ok(others.every(({ client }) => client.status.state === 'playing'));

  const effects = [];
  ann.client.on('event', (event) => event.type === 'effect' && effects.push(event));
  ann.client.addedLagMs = 150;
  await ann.play(
    'she has dived',
    () => effects.length > 0,
    () => ({ buttons: (Math.floor(ann.client.tick / 5) % 2) * dive | buttons.jump }),
  );
  await ann.playFor(0.5);
  assert.deepEqual(
    effects.map(({ name, data, predicted }) => [name, data.name, predicted]),
    [['clip', 'dive', true]],
  );

  const isOut = ({ client }) => (client.update(), !client.ownBody && client.spectatedBody);
  await ann.play('someone has fallen', () => [ann, ...others].some(isOut));
});
