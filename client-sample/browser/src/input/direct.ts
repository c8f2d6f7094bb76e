import type { DirectController } from '@fulcrum/client';

import type { Action, Scheme } from './scheme.js';

const jump: Action = { label: 'Jump', key: 'Space', pad: 0 };
/** m/s */
const jumpSpeed = 6;
/** The push fades out towards this speed, in m/s, so that the body stays steerable. */
const topSpeed = 12;
/** Likewise the torque, in rad/s. A cube that spins faster vaults off its corners. */
const topSpin = 3;

function effort(rate: number, top: number): number {
  return Math.min(Math.max(1 - rate / top, 0), 1);
}

/** Pushes the body across the ground, away from the camera, and rolls it the same way. */
export function directScheme({ maxForce, maxTorque }: DirectController): Scheme {
  return {
    move: 'Roll',
    actions: [jump],
    read({ client, body, devices, heading, pressed }) {
      const [x, z] = devices.moveOnGround(heading);
      const [speedX, , speedZ] = body.velocity ?? [0, 0, 0];
      const [spinX, , spinZ] = body.angularVelocity ?? [0, 0, 0];
      if (pressed(jump)) client.addForce([0, jumpSpeed, 0], { mode: 'velocityChange' });
      if (x === 0 && z === 0) return {};
      const force = maxForce * effort(speedX * x + speedZ * z, topSpeed);
      const torque = maxTorque * effort(spinX * z - spinZ * x, topSpin);
      return { force: [x * force, 0, z * force], torque: [z * torque, 0, -x * torque] };
    },
  };
}
