import assert from 'node:assert/strict';
import test from 'node:test';

import { buttons, distance, startGame } from './play.js';

test('football: a car drives the ball into the goal, and all line up again', async (t) => {
  const join = await startGame(t, 'football');
  const blue = await join('Ada');
  const orange = await join('Bo');
  const ball = blue.find('ball');
  assert.deepEqual(blue.property('score'), { Blue: 0, Orange: 0 });
  assert.ok(distance(blue.body.position, [0, 0.6, 26]) < 0.2);
  assert.ok(distance(orange.body.position, [0, 0.6, -26]) < 0.2);

  // Orange faces +z, so its left is +x.
  await orange.play(
    'orange has left the goal open',
    () => orange.body.position[0] > 8,
    () => ({ axes: { z: -0.5, yaw: orange.body.position[0] < 2 ? 1 : 0 } }),
  );
  await blue.play(
    'blue has scored',
    () => orange.property('score').Blue === 1,
    // After the shot it follows slowly, so as not to overtake the ball.
    () =>
      blue.body.position[2] < 0 && blue.body.velocity[2] < -6
        ? { buttons: buttons.brake }
        : { axes: { z: -1 } },
  );
  assert.equal(orange.property('banner'), 'Blue scores!');

  await blue.play('the kick-off', () => blue.property('banner') === undefined);
  await blue.playFor(0.5);
  await orange.playFor(0.1);
  assert.deepEqual(blue.property('score'), { Blue: 1, Orange: 0 });
  assert.ok(distance(ball.position, [0, 1.2, 0]) < 0.05);
  assert.ok(distance(blue.body.position, [0, 0.6, 26]) < 0.2);
  assert.ok(distance(orange.body.position, [0, 0.6, -26]) < 0.2);
});
