// Where a body should be, judging by its baselines: "Forecasts" in docs/snapshot-codec.md. All of
// it is in 32-bit integers that wrap, so that it matches the server bit for bit.
import type { Quat, Vec3 } from '../types.js';
import { type Sample, ticksAfter } from './history.js';
import { keptComponent, type QuantisedPose, rotationLimit } from './quantise.js';

export interface PackedSettings {
  rotationBits: number;
  /** 1/256 of a position step, per tick squared. */
  gravity: Vec3;
}

const fineBits = 15;
const ratioBits = 10;
const ratioOne = 1 << ratioBits;
const unitBits = 14;
const unit = 1 << unitBits;

function shiftRounded(value: number, bits: number): number {
  return (value + ((1 << bits) >> 1)) >> bits;
}

function squareTimes(t: number, e: number): number {
  return (((t * t) >> 12) * e) >> 8;
}

/** sin(t a) / sin(a), where e = 1 - cos(a). */
function arcWeight(t: number, e: number): number {
  let series = unit;
  for (let i = 3; i >= 1; i--) {
    const share = (unit / (i * (2 * i + 1))) | 0;
    const c = Math.imul(squareTimes(t, e) - i * i * e, share) >> unitBits;
    series = unit - (Math.imul(c, series) >> unitBits);
  }
  return Math.imul(t, series) >> ratioBits;
}

/** The `i`th of the three components that `q` would have if `largest` were left out. */
export function smallComponent(q: Quat, largest: number, i: number): number {
  const component = q[keptComponent(largest, i)];
  return q[largest] < 0 ? -component | 0 : component;
}

/** One object is set afresh for each body, since making its arrays costs more than the sums. */
export class Forecast {
  /** How far the position moves from the base's. */
  readonly linear: Vec3 = [0, 0, 0];
  readonly ballistic: Vec3 = [0, 0, 0];
  /** The base's quaternion, and the same after turning on at its rate. */
  readonly held: Quat = [0, 0, 0, 0];
  readonly spinning: Quat = [0, 0, 0, 0];

  readonly #gravity: Vec3;
  /** Quaternions are worked on at 15 bits, where this is their length squared. */
  readonly #norm: number;
  readonly #shift: number;

  constructor({ rotationBits, gravity }: PackedSettings) {
    this.#gravity = gravity;
    this.#shift = fineBits - rotationBits;
    this.#norm = 2 * (rotationLimit(rotationBits) << this.#shift) ** 2;
  }

  /** From one pose alone, with a guess at how far it has moved. */
  still(base: QuantisedPose, move: Readonly<Vec3>): void {
    for (let axis = 0; axis < 3; axis++) this.linear[axis] = this.ballistic[axis] = move[axis];
    this.#expand(base, this.held);
    this.#expand(base, this.spinning);
    this.#reduce();
  }

  moving(older: Sample, newer: Sample, tick: number): void {
    const age = ticksAfter(tick, newer.tick);
    const ratio = ((age * ratioOne) / ticksAfter(newer.tick, older.tick)) | 0;
    const fall = 2 * age * ticksAfter(tick, older.tick);
    for (let axis = 0; axis < 3; axis++) {
      const move = Math.imul(newer.position[axis] - older.position[axis], ratio);
      this.linear[axis] = shiftRounded(move, ratioBits);
      this.ballistic[axis] = shiftRounded(move + Math.imul(this.#gravity[axis], fall), ratioBits);
    }
    this.#expand(newer, this.held);
    this.#expand(older, this.spinning);
    if (!this.#extendArc(this.spinning, this.held, ratio)) this.#expand(newer, this.spinning);
    this.#reduce();
  }

  #expand({ smallest, largest }: QuantisedPose, q: Quat): void {
    let rest = this.#norm;
    for (let i = 0; i < 3; i++) {
      const component = smallest[i] << this.#shift;
      q[keptComponent(largest, i)] = component;
      rest -= component * component;
    }
    q[largest] = Math.sqrt(Math.max(rest, 0)) | 0;
  }

  #reduce(): void {
    for (let i = 0; i < 4; i++) {
      this.held[i] = shiftRounded(this.held[i], this.#shift);
      this.spinning[i] = shiftRounded(this.spinning[i], this.#shift);
    }
  }

  /** Moves `from` along the arc through `to`. False if it would go too far to foresee. */
  #extendArc(from: Quat, to: Quat, ratio: number): boolean {
    if (ratio > 16 * ratioOne) return false;
    const sign = from[0] * to[0] + from[1] * to[1] + from[2] * to[2] + from[3] * to[3] < 0 ? -1 : 1;
    let chordSquared = 0;
    for (let i = 0; i < 4; i++) chordSquared += (to[i] - Math.imul(sign, from[i])) ** 2;
    const e = Math.min((chordSquared / (this.#norm >> (unitBits - 1))) | 0, unit);
    if (squareTimes(ratio + ratioOne, e) > 3 * unit) return false;
    const toWeight = arcWeight(ratio + ratioOne, e);
    const fromWeight = Math.imul(sign, arcWeight(ratio, e));
    for (let i = 0; i < 4; i++) {
      from[i] = shiftRounded(Math.imul(toWeight, to[i]) - Math.imul(fromWeight, from[i]), unitBits);
    }
    return true;
  }
}
