import type { DirectController } from '@fulcrum/client';

import { hasFooting } from './footing.js';
import type { Action, Scheme, Situation } from './scheme.js';

const jump: Action = { label: 'Jump', key: 'Space', pad: 0 };
/** m/s */
const jumpSpeed = 6;
/** A jump that is asked for this long before landing still counts. */
const earlyMs = 200;
/** A body is clear of the ground this long after it is seen to jump. */
const takeOffMs = 200;
/** The push fades out towards this speed, in m/s, so that the body stays steerable. */
const topSpeed = 12;
/** Likewise the torque, in rad/s. A cube that spins faster vaults off its corners. */
const topSpin = 3;

function effort(rate: number, top: number): number {
  return Math.min(Math.max(1 - rate / top, 0), 1);
}

/** Pushes the body across the ground, away from the camera, and rolls it the same way. */
export function directScheme({ maxForce, maxTorque }: DirectController): Scheme {
  let [askedAt, jumpedAt] = [-Infinity, -Infinity];
  const jumps = ({ client, body, pressed }: Situation): boolean => {
    const now = performance.now();
    if (pressed(jump)) askedAt = now;
    if (now - askedAt > earlyMs) return false;
    const { roundTripMs = 0, delayMs = 0 } = body.predicted ? {} : (client.stats ?? {});
    if (now - jumpedAt < takeOffMs + roundTripMs + delayMs || !hasFooting(client, body))
      return false;
    [askedAt, jumpedAt] = [-Infinity, now];
    return true;
  };
  return {
    move: 'Roll',
    stick: 'Roll',
    actions: [jump],
    read(situation) {
      const { client, body, devices, heading } = situation;
      const [x, z] = devices.moveOnGround(heading);
      const [speedX, , speedZ] = body.velocity;
      const [spinX, , spinZ] = body.angularVelocity;
      if (jumps(situation)) client.addForce([0, jumpSpeed, 0], { mode: 'velocityChange' });
      if (x === 0 && z === 0) return {};
      const force = maxForce * effort(speedX * x + speedZ * z, topSpeed);
      const torque = maxTorque * effort(spinX * z - spinZ * x, topSpin);
      return { force: [x * force, 0, z * force], torque: [z * torque, 0, -x * torque] };
    },
  };
}
