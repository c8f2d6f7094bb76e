import { buttons, type CharacterController } from '@fulcrum/client';
import { Quaternion, Vector3 } from 'three';

import type { Action, Scheme } from './scheme.js';

export const jump: Action = { label: 'Jump', key: 'Space', pad: 0, bit: buttons.jump };
const run: Action = { label: 'Run', key: 'ShiftLeft', pad: 4, bit: buttons.run, latches: true };
const crouch: Action = {
  label: 'Crouch',
  key: 'KeyZ',
  pad: 11,
  bit: buttons.crouch,
  latches: true,
};

/** Forward is away from the camera. It has no button for what the character cannot do. */
export function characterScheme(walker?: CharacterController): Scheme {
  const runs = !walker || walker.runSpeed !== walker.speed;
  const crouches = !walker || walker.crouchHeight < 1;
  return {
    move: 'Walk',
    stick: 'Walk',
    actions: [jump, ...(runs ? [run] : []), ...(crouches ? [crouch] : [])],
    read({ body, devices, heading, look }) {
      const [right, forward] = devices.move();
      const level = new Quaternion().setFromAxisAngle(new Vector3(0, 1, 0), heading);
      // A swimmer goes where they look, and a walker along whatever is their ground.
      const turn =
        look && body.swimming ? look.rotation : level.premultiply(look?.frame ?? new Quaternion());
      const { x, y, z } = new Vector3(right, 0, -forward).applyQuaternion(turn);
      return { axes: { x, y, z } };
    },
  };
}
