// Decodes the `packed` encoding, which docs/snapshot-codec.md specifies.
import { frequencies } from '../generated/priors.js';
import type { Vec3 } from '../types.js';
import {
  type Forecast,
  forecastMoving,
  forecastStill,
  type PackedSettings,
  smallestThree,
} from './forecast.js';
import { baselineWindow, type History, type Sample, ticksAfter } from './history.js';
import { type QuantisedPose, rotationLimit } from './quantise.js';
import { malformed, RangeDecoder } from './range-decoder.js';

export type { PackedSettings };
export const packedCodecId = 1;

export interface BodySample {
  index: number;
  sample: Sample;
}

/** The first row of each block of the priors. */
const rows = {
  length: 0,
  index: 1,
  form: 5,
  timing: 9,
  teleports: 12,
  mode: 13,
  largest: 37,
  residual: 41,
};
const [motionClasses, surpriseClasses] = [6, 9];
const longIntegerSymbol = 21;
const maxBodyIndex = (1 << 24) - 1;

enum Baselines {
  None,
  One,
  Two,
  Adjacent,
}
enum Travel {
  Unchanged,
  Held,
  Linear,
  Ballistic,
}
enum Turn {
  Unchanged,
  Held,
  Spinning,
}

interface Timing {
  behind: number;
  age: number;
  gap: number;
}

/** Throws if the bytes are malformed or refer to a sample that `histories` lacks. */
export function decodePacked(
  settings: PackedSettings,
  tick: number,
  bytes: Uint8Array,
  histories: ReadonlyMap<number, History>,
): BodySample[] {
  return bytes.length === 0 ? [] : new Reader(settings, bytes).read(tick, histories);
}

function bitLength(value: number): number {
  return 32 - Math.clz32(Math.abs(value));
}

function withinWindow(distance: number): boolean {
  return distance >= 1 && distance < baselineWindow;
}

function missingBaseline(): never {
  throw new Error('a packed snapshot refers to a baseline that is not held');
}

class Reader {
  readonly #settings: PackedSettings;
  readonly #coder: RangeDecoder;
  #timing: Timing;
  #otherTiming: Timing;
  #baselines = Baselines.Two;
  #travel = Travel.Linear;
  #surprise = 0;
  #pose: QuantisedPose = { position: [0, 0, 0], smallest: [0, 0, 0], largest: 3 };

  constructor(settings: PackedSettings, bytes: Uint8Array) {
    this.#settings = settings;
    this.#coder = new RangeDecoder(bytes);
    const age = this.#coder.bits(6);
    this.#timing = this.#otherTiming = { behind: 0, age, gap: (age >> 1) + 1 };
  }

  read(tick: number, histories: ReadonlyMap<number, History>): BodySample[] {
    const bodies: BodySample[] = [];
    for (let index = -1, step = 0; ;) {
      step = this.#integer(rows.index + (Math.abs(step) > 8 ? 3 : Math.min(Math.abs(step), 2)));
      if (step === 0) break;
      index = (index + step) >>> 0;
      if (index > maxBodyIndex) throw malformed();
      bodies.push({ index, sample: this.#sample(tick, histories.get(index)) });
    }
    if (!this.#coder.atEnd) throw malformed();
    return bodies;
  }

  #sample(snapshotTick: number, history: History | undefined): Sample {
    const asleep = this.#form();
    const tick = (snapshotTick - this.#timing.behind) >>> 0;
    if (this.#baselines === Baselines.None) {
      const teleports = this.#integer(rows.teleports) & 0xff;
      this.#readPose(forecastStill(this.#settings, this.#pose), Travel.Held, Turn.Held);
      return { ...this.#pose, tick, asleep, teleports };
    }

    const newer = history?.at(tick - this.#timing.age) ?? missingBaseline();
    let forecast: Forecast;
    if (this.#baselines === Baselines.One) {
      forecast = forecastStill(this.#settings, newer);
    } else {
      const gap = this.#baselines === Baselines.Two ? this.#timing.gap : 1;
      const older = history?.at(newer.tick - gap) ?? missingBaseline();
      if (!withinWindow(ticksAfter(tick, newer.tick))) missingBaseline();
      if (!withinWindow(ticksAfter(newer.tick, older.tick))) missingBaseline();
      forecast = forecastMoving(this.#settings, older, newer, tick);
    }
    const rise = Math.min((bitLength(forecast.linear[1]) + 1) >> 1, 4);
    const kind = this.#baselines === Baselines.One ? 5 : rise;
    const mode = this.#symbol(rows.mode + kind * 4 + this.#travel);
    this.#travel = Math.floor(mode / 3);
    this.#readPose(forecast, this.#travel, mode % 3);
    return { ...this.#pose, tick, asleep, teleports: newer.teleports };
  }

  /** Sets the baselines and the timing, and returns whether the body is asleep. */
  #form(): boolean {
    const form = this.#symbol(rows.form + this.#baselines);
    if (form >= 8) [this.#timing, this.#otherTiming] = [this.#otherTiming, this.#timing];
    if (form >= 16) {
      this.#timing = {
        behind: this.#otherTiming.behind + this.#integer(rows.timing),
        age: this.#otherTiming.age + this.#integer(rows.timing + 1),
        gap: this.#otherTiming.gap + this.#integer(rows.timing + 2),
      };
    }
    const { behind, age, gap } = this.#timing;
    if (behind < 0 || behind > 255 || !withinWindow(age) || !withinWindow(gap)) throw malformed();
    this.#baselines = form % 4;
    return (form & 4) !== 0;
  }

  #readPose(forecast: Forecast, travel: Travel, turn: Turn): void {
    const { position, smallest, largest } = forecast.base;
    this.#pose = { position, smallest, largest };
    if (travel === Travel.Unchanged) this.#surprise = 0;
    else this.#readPosition(forecast, travel);
    if (turn !== Turn.Unchanged) this.#readRotation(forecast, travel, turn === Turn.Held);
  }

  #readPosition(forecast: Forecast, travel: Travel): void {
    const held = travel === Travel.Held;
    const ahead = travel === Travel.Ballistic ? forecast.ballistic : forecast.linear;
    const position: Vec3 = [0, 0, 0];
    [1, 2, 0].forEach((axis, slot) => {
      const move = held ? 0 : ahead[axis];
      const error = this.#residual(slot, this.#motion(held, travel, move), move);
      position[axis] = (forecast.base.position[axis] + move + error) | 0;
    });
    this.#pose.position = position;
  }

  #readRotation(forecast: Forecast, travel: Travel, held: boolean): void {
    const q = held ? forecast.held : forecast.spinning;
    const sizes = q.map(Math.abs);
    const doubt =
      this.#baselines === Baselines.None
        ? 3
        : Math.min(Math.floor(bitLength(this.#surprise) / 3), 2);
    const largest = sizes.indexOf(Math.max(...sizes)) ^ this.#symbol(rows.largest + doubt);
    const base = smallestThree(forecast.held, largest);
    this.#pose.largest = largest;
    this.#pose.smallest = smallestThree(q, largest).map((expected, i) => {
      const move = expected - base[i];
      const error = this.#residual(3 + i, this.#motion(held, travel, move), move);
      const value = ((expected + error) << 16) >> 16;
      if (Math.abs(value) > rotationLimit(this.#settings.rotationBits)) throw malformed();
      return value;
    }) as Vec3;
  }

  #motion(held: boolean, travel: Travel, move: number): number {
    if (held) return this.#baselines === Baselines.None ? 5 : 4;
    if (travel === Travel.Ballistic) return 3;
    return Math.abs(move) >= 24 ? 2 : Math.abs(move) >= 3 ? 1 : 0;
  }

  #residual(slot: number, motion: number, move: number): number {
    const surprise = Math.min(bitLength(this.#surprise), surpriseClasses - 1);
    const error = this.#integer(
      rows.residual + (slot * motionClasses + motion) * surpriseClasses + surprise,
    );
    const size = Math.min(Math.abs(error), 1024);
    this.#surprise = slot === 0 ? 2 * size : (this.#surprise >> 1) + size;
    return move < 0 ? -error : error;
  }

  #integer(row: number): number {
    const symbol = this.#symbol(row);
    if (symbol === 0) return 0;
    const long = symbol === longIntegerSymbol;
    const length = long ? 11 + this.#symbol(rows.length) : (symbol + 1) >> 1;
    const positive = long ? this.#coder.bits(1) : symbol & 1;
    let size = 1;
    for (let left = length - 1; left > 0; left -= 16) {
      const count = Math.min(left, 16);
      size = (size << count) | this.#coder.bits(count);
    }
    return positive ? size : -size | 0;
  }

  #symbol(row: number): number {
    return this.#coder.symbol(frequencies[row]);
  }
}
