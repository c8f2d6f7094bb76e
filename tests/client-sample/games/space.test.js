import assert from 'node:assert/strict';
import test from 'node:test';

import { buttons, distance, inFrameOf, minus, startGame } from './play.js';

test('space: a ship is shot down, spins as asked, and flies through the ring', async (t) => {
  const join = await startGame(t, 'space');
  const ada = await join('Ada');
  const asteroid = ada.find('asteroid1');
  const firstAttitude = [...asteroid.rotation];

  const bo = await join('Bo');
  const target = bo.client.bodies.get(ada.body.id);
  let beams = 0;
  let nextShot = 0;
  ada.client.on('event', ({ name }) => (beams += name === 'beam' ? 1 : 0));
  await bo.play(
    'Bo has wrecked Ada',
    () => bo.property('score').Bo === 1,
    () => {
      const [x, y, z] = inFrameOf(bo.body, minus(target.position, bo.body.position));
      // Single shots, since a held trigger could hit her again before he learns of the wreck.
      const fires = Math.hypot(x, y) < 1 && z < 0 && bo.client.tick >= nextShot;
      if (fires) nextShot = bo.client.tick + 45;
      return {
        axes: { yaw: 2 * Math.atan2(-x, -z), pitch: 2 * Math.atan2(y, -z) },
        buttons: Number(fires),
      };
    },
  );
  await ada.play('Ada has seen five shots', () => beams >= 5);
  await ada.playFor(0.5);
  assert.ok(distance(ada.body.position, [0, 0, 90]) < 0.01, 'Ada is back at the start');

  let spins;
  ada.client.on('debug', (data) => (spins = data.bodies.get(ada.body.id)));
  ada.client.watch({ bodies: true });
  await ada.play(
    'the debug data shows the spin at its target',
    () => spins && distance(spins.angularVelocity, [0, 0, 2.2]) < 0.02,
    () => ({ axes: { roll: 1 } }),
  );
  assert.ok(distance(spins.targetAngularVelocity, [0, 0, 2.2]) < 0.001);
  await ada.play(
    'the stabiliser has stopped it',
    () => Math.hypot(...spins.angularVelocity) < 0.01,
  );
  assert.ok(distance(asteroid.rotation, firstAttitude) > 0.05);

  await ada.play(
    'Ada has a point',
    () => ada.property('score').Ada === 1,
    () => ({ axes: { z: -0.5 } }),
  );
  await ada.play(
    'the brake has stopped the ship',
    () => Math.hypot(...ada.body.velocity) < 0.01,
    () => ({ buttons: buttons.brake }),
  );
  assert.ok(distance(ada.find('ring').position, [0, 0, 50]) > 50);
});

test('space: every player has a row of the score, whatever they call themselves', async (t) => {
  const join = await startGame(t, 'space');
  const first = await join('Player 3');
  for (const name of ['Player 3 (3)', '', 'Player 3']) await join(name);
  await first.play('there are four rows', () => Object.keys(first.property('score')).length === 4);
});
