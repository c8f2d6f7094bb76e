import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { buttons, distance, minus, startGame } from './play.js';

const [grab, throwIt] = [1, 2];
const feet = (player) => player.body.position[1] - 0.9;

/** It slows down as it nears each point, since it sees its body late. */
async function walk(player, ...points) {
  for (const [x, z] of points) {
    const offset = () => minus([x, 0, z], player.body.position).filter((_, axis) => axis !== 1);
    await player.play(
      `the player is at ${x}, ${z}`,
      () => Math.hypot(...offset()) < 0.25,
      () => {
        const [east, south] = offset().map((d) => d / Math.max(Math.hypot(...offset()), 3));
        return { axes: { x: east, z: south } };
      },
    );
  }
}

describe('playground', { concurrency: true }, () => {
  it('a player pushes through the door, climbs the stairs and crosses the bridge', async (t) => {
    const ada = await (await startGame(t, 'playground'))('Ada');
    await ada.play('Ada has jumped', () => feet(ada) > 0.8, ada.tapping(buttons.jump));

    const door = ada.find('Door');
    await walk(ada, [0, 1.2]);
    assert.ok(Math.abs(door.rotation[1]) > 0.3, 'the door is open');
    await walk(ada, [0, 0], [-5, 1], [-8, 1], [-8, -8]);
    assert.ok(Math.abs(feet(ada) - 3) < 0.02);
    await walk(ada, [0, -8]);
    assert.ok(feet(ada) > 2 && feet(ada) < 2.6, 'the bridge sags and holds');
    await walk(ada, [8, -8]);
    assert.ok(Math.abs(feet(ada) - 3) < 0.02);
    assert.ok(Math.abs(door.rotation[1]) < 0.05, 'the door has closed itself');
  });

  it('a player crouches and swims in the south yard, and sees the wheels of the car', async (t) => {
    const ada = await (await startGame(t, 'playground'))('Ada');
    assert.ok(ada.body.grounded && !ada.body.crouching);
    const { wheels } = ada.find('Car');
    assert.equal(wheels.filter((wheel) => wheel.contact).length, 4);
    // The springs give by g / (2 pi f)^2.
    await ada.play('the car has settled', () => Math.abs(wheels[0].travel - 0.142) < 0.005);
    await ada.play(
      'Ada crouches',
      () => ada.body.crouching,
      () => ({ buttons: buttons.crouch }),
    );
    await walk(ada, [-11, 20]);
    await ada.play(
      'Ada swims',
      () => ada.body.swimming && !ada.body.grounded,
      () => ({ axes: { z: 1 } }),
    );
  });

  it('the lift carries a player up', async (t) => {
    const ada = await (await startGame(t, 'playground'))('Ada');
    const deck = () => ada.find('Lift').position[1] + 1.6;
    await walk(ada, [8, 10], [8, -1.2]);
    await ada.play('the lift is up', () => deck() > 1);
    await ada.play('the lift is down', () => deck() < 0.2);
    await walk(ada, [8, -3.5]);
    let gap = 0;
    await ada.play('the lift is at the top', () => {
      gap = Math.max(gap, Math.abs(feet(ada) - deck()));
      return deck() > 2.99;
    });
    assert.ok(gap < 0.02, `the feet were ${gap} m from the deck`);
  });

  it('a player carries a ball to the bin and throws it in', async (t) => {
    const ada = await (await startGame(t, 'playground'))('Ada');
    // A body that the rules change arrives anew, so it is looked up each time.
    const balls = () => ['Ball1', 'Ball2', 'Ball3'].map((name) => ada.find(name));
    const lifted = () => balls().find((ball) => ball.position[1] > 1);
    await walk(ada, [-5, 10], [-5, 8.6]);
    await ada.playFor(0.5);
    await ada.playFor(0.3, () => ({ buttons: grab }));
    await ada.play('a ball is lifted', lifted);
    await walk(ada, [-5.2, 0], [0, -4]);
    assert.ok(distance(lifted().position, ada.body.position) < 1.5);
    await walk(ada, [0, -5]);
    const north = { axes: { z: -0.2 } };
    await ada.play(
      'Ada is in range',
      () => ada.body.position[2] < -7,
      () => north,
    );
    await ada.play(
      'it is in the bin',
      () => ada.property('score') === 1,
      () => ({ ...north, buttons: throwIt }),
    );
  });
});
