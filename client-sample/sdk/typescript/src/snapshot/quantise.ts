import type { Quat, Vec3 } from '../types.js';

export interface QuantisedPose {
  position: Vec3;
  /** The components of (x, y, z, w) other than the largest, in order. */
  smallest: Vec3;
  /** Which one was left out. It is positive. */
  largest: number;
}

/** What a component of 1 / sqrt(2) becomes. */
export function rotationLimit(rotationBits: number): number {
  return (1 << (rotationBits - 1)) - 1;
}

/** Where in (x, y, z, w) the `i`th of the three smallest components belongs. */
export function keptComponent(largest: number, i: number): number {
  return i < largest ? i : i + 1;
}

export function positionOf({ position }: QuantisedPose, stepsPerMetre: number): Vec3 {
  return [position[0] / stepsPerMetre, position[1] / stepsPerMetre, position[2] / stepsPerMetre];
}

export function rotationOf({ smallest, largest }: QuantisedPose, rotationBits: number): Quat {
  const stepsPerUnit = rotationLimit(rotationBits) * Math.SQRT2;
  const sum = (smallest[0] ** 2 + smallest[1] ** 2 + smallest[2] ** 2) / stepsPerUnit ** 2;
  const leftOut = Math.sqrt(Math.max(1 - sum, 0));
  const divisor = stepsPerUnit * Math.sqrt(Math.max(sum, 1));
  const q: Quat = [leftOut, leftOut, leftOut, leftOut];
  for (let i = 0; i < 3; i++) q[keptComponent(largest, i)] = smallest[i] / divisor;
  return q;
}
