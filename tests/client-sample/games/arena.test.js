// What `fulcrum test arena` cannot show: the game as its clients have it.
import assert from 'node:assert/strict';
import { it } from 'node:test';

import { startGame } from './play.js';

const [fire, rocket] = [1, 2];
const skyward = { yaw: 0, pitch: 1.5 };

it('shows a rocket at once, and tells no one else of health or ammunition', async (t) => {
  const join = await startGame(t, 'arena', { size: 0 });
  const [ann, bob] = [await join('Ann'), await join('Bob')];
  await ann.lagBy(150);

  const rockets = [];
  let hasSeenRocket = false;
  bob.client.on('spawn', ({ name }) => (hasSeenRocket ||= name === 'rocket'));
  ann.client.on('spawn', (body) => body.name === 'rocket' && rockets.push(body));
  const hold = (buttons) => () => ({ aim: skyward, buttons });
  await ann.play(
    'a rocket leaves',
    () => rockets.some(({ provisional }) => provisional),
    hold(rocket),
  );
  await ann.play(
    "the server's has come",
    () => rockets.some(({ provisional }) => !provisional),
    hold(0),
  );
  await ann.play('she has fired', () => ann.body.state.bullets < 24, hold(fire));
  assert.ok(ann.body.state.rockets < 2);

  await bob.play('he has seen the rocket', () => hasSeenRocket);
  const { player } = ann.client.room;
  assert.equal(ann.client.players.get(player).properties.health, 100);
  assert.deepEqual({ ...bob.client.players.get(player).properties }, { deaths: 0, kills: 0 });
  assert.equal(bob.client.bodies.get(ann.body.id).state, undefined);
});
