import { buttons } from '@fulcrum/client';

import type { Action, Scheme } from './scheme.js';

const brake: Action = { label: 'Brake', key: 'ShiftLeft', pad: 4, bit: buttons.brake };
const thrust: Action = { label: 'Thrust', key: 'KeyW', latches: true };
const reverse: Action = { label: 'Reverse', key: 'KeyS' };
const rollLeft: Action = { label: 'Roll left', key: 'KeyA' };
const rollRight: Action = { label: 'Roll right', key: 'KeyD' };

export const shipScheme: Scheme = {
  move: [
    { label: 'Thrust', keys: ['W', 'S'], pad: 'triggers' },
    { label: 'Pitch and yaw', keys: ['↑', '↓', '←', '→'], pad: 'left stick' },
    { label: 'Roll', keys: ['A', 'D'], pad: 'right stick' },
    { label: 'Slide', keys: ['Q', 'E', 'R', 'F'] },
  ],
  stick: 'Pitch and yaw',
  actions: [brake],
  touchButtons: [thrust, reverse, rollRight, rollLeft],
  read({ devices }) {
    const [right, up] = devices.leftStick();
    const [roll, lift] = devices.look();
    const axis = (negative: Action, positive: Action): number =>
      Number(devices.held(positive)) - Number(devices.held(negative));
    return {
      axes: {
        x: devices.keys('KeyQ', 'KeyE'),
        y: devices.keys('KeyF', 'KeyR') + lift,
        z: axis(thrust, reverse) - devices.triggers(),
        pitch: devices.keys('ArrowDown', 'ArrowUp') + up,
        yaw: devices.keys('ArrowRight', 'ArrowLeft') - right,
        roll: axis(rollRight, rollLeft) - roll,
      },
    };
  },
};
