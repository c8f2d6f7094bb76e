// What a game asks for is checked at the call, since the server would refuse it without a word.
import type { Input, PushOptions, Vec3 } from '../types.js';
import { axisNames, frames, modes } from './inputs.js';

const largestMessageBytes = 15_000;
const mostTicks = 2 ** 32 - 1;

function checkChoice(name: string, value: string | undefined, choices: object): void {
  if (value !== undefined && !Object.hasOwn(choices, value)) {
    throw new RangeError(`${name} must be one of ${Object.keys(choices).join(', ')}, not ${value}`);
  }
}

export function checkVector(name: string, vector: Vec3 | undefined): void {
  if (vector && !(vector.length === 3 && vector.every(Number.isFinite))) {
    throw new RangeError(`${name} must be three finite numbers, not [${String(vector)}]`);
  }
}

export function checkInput({ force, torque, frame, axes }: Input): void {
  checkVector('force', force);
  checkVector('torque', torque);
  checkChoice('frame', frame, frames);
  for (const name of axisNames) {
    if (!Number.isFinite(axes?.[name] ?? 0)) throw new RangeError(`axes.${name} must be finite`);
  }
}

export function checkPush({ mode, frame, ticks = 1 }: PushOptions): void {
  checkChoice('mode', mode, modes);
  checkChoice('frame', frame, frames);
  if (!Number.isInteger(ticks) || ticks < 0 || ticks > mostTicks) {
    throw new RangeError(`ticks must be a whole number from 0 to ${mostTicks}, not ${ticks}`);
  }
}

export function checkMessage(name: string, data: string): void {
  if (typeof data !== 'string') throw new TypeError('data must be a string, such as JSON');
  if (new TextEncoder().encode(name + data).length > largestMessageBytes) {
    throw new RangeError(`a message must hold at most ${largestMessageBytes} bytes`);
  }
}
