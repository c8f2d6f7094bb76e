import { buttons } from '@fulcrum/client';

import type { Action, Scheme } from './scheme.js';

const jump: Action = { label: 'Jump', key: 'Space', pad: 0, bit: buttons.jump };
const run: Action = { label: 'Run', key: 'ShiftLeft', pad: 4, bit: buttons.run, latches: true };
const crouch: Action = {
  label: 'Crouch',
  key: 'KeyZ',
  pad: 11,
  bit: buttons.crouch,
  latches: true,
};

/** Forward is away from the camera. */
export const characterScheme: Scheme = {
  move: 'Walk',
  stick: 'Walk',
  actions: [jump, run, crouch],
  read({ devices, heading }) {
    const [x, z] = devices.moveOnGround(heading);
    return { axes: { x, z } };
  },
};
