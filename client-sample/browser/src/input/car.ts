import { buttons, type CarController } from '@fulcrum/client';

import type { Action, Scheme } from './scheme.js';

const handbrake: Action = { label: 'Handbrake', key: 'Space', pad: 2, bit: buttons.handbrake };
const boost: Action = { label: 'Boost', key: 'ShiftLeft', pad: 0, bit: buttons.boost };

export function carScheme(car: CarController): Scheme {
  return {
    move: [
      { label: 'Drive and brake', keys: ['W', 'S'], pad: 'triggers' },
      { label: 'Steer', keys: ['A', 'D'], pad: 'left stick' },
    ],
    actions: car.boost > 0 ? [boost, handbrake] : [handbrake],
    read({ devices }) {
      const throttle = devices.keys('KeyS', 'KeyW') + devices.keys('ArrowDown', 'ArrowUp');
      const right = devices.keys('KeyA', 'KeyD') + devices.keys('ArrowLeft', 'ArrowRight');
      return {
        axes: { z: -(throttle + devices.triggers()), yaw: -(right + devices.leftStick()[0]) },
      };
    },
  };
}
