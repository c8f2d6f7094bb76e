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

export function withLargest(smallest: number[], largest: number, value: number): Quat {
  return [...smallest.slice(0, largest), value, ...smallest.slice(largest)] as Quat;
}

export function positionOf({ position: [x, y, z] }: QuantisedPose, stepsPerMetre: number): Vec3 {
  return [x / stepsPerMetre, y / stepsPerMetre, z / stepsPerMetre];
}

export function rotationOf({ smallest, largest }: QuantisedPose, rotationBits: number): Quat {
  const [a, b, c] = smallest.map((steps) => steps / (rotationLimit(rotationBits) * Math.SQRT2));
  const sum = a * a + b * b + c * c;
  const length = Math.sqrt(Math.max(sum, 1));
  return withLargest(
    [a / length, b / length, c / length],
    largest,
    Math.sqrt(Math.max(1 - sum, 0)),
  );
}
