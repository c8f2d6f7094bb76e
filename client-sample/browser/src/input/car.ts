import { buttons, type CarController } from '@fulcrum/client';

import { jump } from './character.js';
import type { Action, Scheme } from './scheme.js';

const handbrake: Action = { label: 'Hand brake', key: 'Space', pad: 2, bit: buttons.handbrake };
const boost: Action = { label: 'Boost', key: 'ShiftLeft', pad: 0, bit: buttons.boost };

/** With no car, it is for a vehicle that a script moves. */
export function carScheme(car?: CarController): Scheme {
  const actions = car ? [handbrake] : [{ ...jump, pad: 2 }];
  return {
    move: [
      { label: 'Drive and brake', keys: ['W', 'S'], pad: 'triggers' },
      { label: 'Steer', keys: ['A', 'D'], pad: 'left stick' },
    ],
    stick: 'Drive, brake and steer',
    actions: car?.boost === 0 ? actions : [boost, ...actions],
    read({ devices }) {
      const throttle = devices.keys('KeyS', 'KeyW') + devices.keys('ArrowDown', 'ArrowUp');
      const right = devices.keys('KeyA', 'KeyD') + devices.keys('ArrowLeft', 'ArrowRight');
      // Doubled, so that a stick pushed into a turn still gives full throttle.
      const analogue = devices.triggers() + 2 * devices.touchStick()[1];
      return { axes: { z: -(throttle + analogue), yaw: -(right + devices.leftStick()[0]) } };
    },
  };
}
