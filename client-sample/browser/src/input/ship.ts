import { buttons } from '@fulcrum/client';

import type { Action, Scheme } from './scheme.js';

const brake: Action = { label: 'Brake', key: 'ShiftLeft', pad: 4, bit: buttons.brake };

export const shipScheme: Scheme = {
  move: [
    { label: 'Thrust', keys: ['W', 'S'], pad: 'triggers' },
    { label: 'Pitch and yaw', keys: ['↑', '↓', '←', '→'], pad: 'left stick' },
    { label: 'Roll', keys: ['A', 'D'], pad: 'right stick' },
    { label: 'Slide', keys: ['Q', 'E', 'R', 'F'] },
  ],
  actions: [brake],
  read({ devices }) {
    const [right, up] = devices.leftStick();
    const [rollRight, lift] = devices.look();
    return {
      axes: {
        x: devices.keys('KeyQ', 'KeyE'),
        y: devices.keys('KeyF', 'KeyR') + lift,
        z: devices.keys('KeyW', 'KeyS') - devices.triggers(),
        pitch: devices.keys('ArrowDown', 'ArrowUp') + up,
        yaw: devices.keys('ArrowRight', 'ArrowLeft') - right,
        roll: devices.keys('KeyD', 'KeyA') - rollRight,
      },
    };
  },
};
