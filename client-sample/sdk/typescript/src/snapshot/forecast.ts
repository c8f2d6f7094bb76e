// Where a body should be, judging by its baselines: "Forecasts" in docs/snapshot-codec.md. All of
// it is in 32-bit integers that wrap, so that it matches the server bit for bit.
import type { Quat, Vec3 } from '../types.js';
import { type Sample, ticksAfter } from './history.js';
import { type QuantisedPose, rotationLimit, withLargest } from './quantise.js';

export interface PackedSettings {
  rotationBits: number;
  /** 1/256 of a position step, per tick squared. */
  gravity: Vec3;
}

export interface Forecast {
  base: QuantisedPose;
  /** How far the position moves from the base's. */
  linear: Vec3;
  ballistic: Vec3;
  /** The base's quaternion, and the same after turning on at its rate. */
  held: Quat;
  spinning: Quat;
}

const fineBits = 15;
const ratioBits = 10;
const ratioOne = 1 << ratioBits;
const unitBits = 14;
const unit = 1 << unitBits;

function shiftRounded(value: number, bits: number): number {
  return (value + ((1 << bits) >> 1)) >> bits;
}

function lengthSquared(rotationBits: number): number {
  return 2 * (rotationLimit(rotationBits) << (fineBits - rotationBits)) ** 2;
}

function expand(pose: QuantisedPose, rotationBits: number): Quat {
  const [a, b, c] = pose.smallest.map((steps) => steps << (fineBits - rotationBits));
  const rest = Math.max(lengthSquared(rotationBits) - a * a - b * b - c * c, 0);
  return withLargest([a, b, c], pose.largest, Math.floor(Math.sqrt(rest)));
}

function reduce(q: Quat, rotationBits: number): Quat {
  return q.map((component) => shiftRounded(component, fineBits - rotationBits)) as Quat;
}

/** sin(t a) / sin(a), where e = 1 - cos(a). */
function arcWeight(t: number, e: number): number {
  let series = unit;
  for (let i = 3; i >= 1; i--) {
    const share = Math.floor(unit / (i * (2 * i + 1)));
    const c = Math.imul(squareTimes(t, e) - i * i * e, share) >> unitBits;
    series = unit - (Math.imul(c, series) >> unitBits);
  }
  return Math.imul(t, series) >> ratioBits;
}

function squareTimes(t: number, e: number): number {
  return (((t * t) >> 12) * e) >> 8;
}

function extendArc(older: Quat, to: Quat, ratio: number, rotationBits: number): Quat {
  if (ratio > 16 * ratioOne) return to;
  const dot = older.reduce((sum, component, i) => sum + component * to[i], 0);
  const from = older.map((component) => (dot < 0 ? -component : component));
  const chordSquared = from.reduce((sum, component, i) => sum + (to[i] - component) ** 2, 0);
  const e = Math.min((chordSquared / (lengthSquared(rotationBits) >> (unitBits - 1))) | 0, unit);
  if (squareTimes(ratio + ratioOne, e) > 3 * unit) return to;
  const [toWeight, fromWeight] = [arcWeight(ratio + ratioOne, e), arcWeight(ratio, e)];
  return to.map((end, i) => shiftRounded(toWeight * end - fromWeight * from[i], unitBits)) as Quat;
}

/** From one pose alone, with a guess at how far it has moved. */
export function forecastStill(
  { rotationBits }: PackedSettings,
  base: QuantisedPose,
  move: Vec3,
): Forecast {
  const held = reduce(expand(base, rotationBits), rotationBits);
  return { base, linear: move, ballistic: move, held, spinning: held };
}

export function forecastMoving(
  { rotationBits, gravity }: PackedSettings,
  older: Sample,
  newer: Sample,
  tick: number,
): Forecast {
  const age = ticksAfter(tick, newer.tick);
  const ratio = ((age * ratioOne) / ticksAfter(newer.tick, older.tick)) | 0;
  const fall = 2 * age * ticksAfter(tick, older.tick);
  const ahead = newer.position.map((steps, axis) => Math.imul(steps - older.position[axis], ratio));
  const to = expand(newer, rotationBits);
  return {
    base: newer,
    linear: ahead.map((move) => shiftRounded(move, ratioBits)) as Vec3,
    ballistic: ahead.map((move, axis) =>
      shiftRounded(move + Math.imul(gravity[axis], fall), ratioBits),
    ) as Vec3,
    held: reduce(to, rotationBits),
    spinning: reduce(extendArc(expand(older, rotationBits), to, ratio, rotationBits), rotationBits),
  };
}

/** The three components that `q` would have if `largest` were left out. */
export function smallestThree(q: Quat, largest: number): Vec3 {
  return q.filter((_, i) => i !== largest).map((c) => (q[largest] < 0 ? -c | 0 : c)) as Vec3;
}
