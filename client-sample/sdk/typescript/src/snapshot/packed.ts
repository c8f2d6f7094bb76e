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
  timing: 10,
  teleports: 13,
  mode: 14,
  largest: 70,
  residual: 82,
};
const [motionClasses, surpriseClasses] = [25, 9];
const longIntegerSymbol = 21;
const maxBodyIndex = (1 << 24) - 1;

enum Baselines {
  None,
  One,
  Two,
  Adjacent,
  Wide,
}
enum Travel {
  Unchanged,
  Held,
  Rising,
  Falling,
  Sliding,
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
  #firstMove: Vec3 = [0, 0, 0];
  #pose: QuantisedPose = { position: [0, 0, 0], smallest: [0, 0, 0], largest: 3 };

  constructor(settings: PackedSettings, bytes: Uint8Array) {
    this.#settings = settings;
    this.#coder = new RangeDecoder(bytes);
    const age = this.#coder.bits(6);
    this.#timing = this.#otherTiming = { behind: 0, age, gap: Math.floor(age / 5) + 1 };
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
      this.#readPose(forecastStill(this.#settings, this.#pose, [0, 0, 0]), Travel.Held, Turn.Held);
      return { ...this.#pose, tick, asleep, teleports };
    }

    const newer = history?.at(tick - this.#timing.age) ?? missingBaseline();
    let forecast: Forecast;
    if (this.#baselines === Baselines.One) {
      forecast = forecastStill(this.#settings, newer, this.#firstMove);
    } else {
      const factor = this.#baselines === Baselines.Wide ? 4 : 1;
      const gap = this.#baselines === Baselines.Adjacent ? 1 : factor * this.#timing.gap;
      const older = history?.at(newer.tick - gap) ?? missingBaseline();
      if (!withinWindow(ticksAfter(tick, newer.tick))) missingBaseline();
      if (!withinWindow(ticksAfter(newer.tick, older.tick))) missingBaseline();
      forecast = forecastMoving(this.#settings, older, newer, tick);
    }
    let kind = Math.min((bitLength(forecast.linear[1]) + 1) >> 1, 4);
    if (forecast.linear.every((move) => move === 0)) kind = 5;
    if (this.#baselines === Baselines.One) kind = 6;
    if (asleep) kind = 7;
    const mode = this.#symbol(rows.mode + kind * 7 + this.#travel);
    this.#travel = Math.floor(mode / 3);
    this.#readPose(forecast, this.#travel, mode % 3);
    return { ...this.#pose, tick, asleep, teleports: newer.teleports };
  }

  /** Sets the baselines and the timing, and returns whether the body is asleep. */
  #form(): boolean {
    const form = this.#symbol(rows.form + this.#baselines);
    if (form >= 10) [this.#timing, this.#otherTiming] = [this.#otherTiming, this.#timing];
    if (form >= 20) {
      this.#timing = {
        behind: this.#otherTiming.behind + this.#integer(rows.timing),
        age: this.#otherTiming.age + this.#integer(rows.timing + 1),
        gap: this.#otherTiming.gap + this.#integer(rows.timing + 2),
      };
    }
    const { behind, age, gap } = this.#timing;
    if (behind < 0 || behind > 255 || !withinWindow(age) || !withinWindow(gap)) throw malformed();
    this.#baselines = form % 5;
    return form % 10 >= 5;
  }

  #readPose(forecast: Forecast, travel: Travel, turn: Turn): void {
    const { position, smallest, largest } = forecast.base;
    this.#pose = { position, smallest, largest };
    if (travel === Travel.Unchanged) this.#surprise = 0;
    else this.#readPosition(forecast, travel);
    if (turn !== Turn.Unchanged) this.#readRotation(forecast, travel, turn === Turn.Held);
  }

  #readPosition({ base, linear, ballistic }: Forecast, travel: Travel): void {
    const vertical = (travel - 1) % 3;
    const ahead = vertical === 2 ? ballistic : linear;
    this.#surprise = this.#baselines === Baselines.Wide ? 0 : Math.max(this.#surprise, 1);
    const read = (slot: number, axis: number, held: boolean): number =>
      (this.#residual(slot, held, travel, ahead[axis]) + (held ? 0 : ahead[axis])) | 0;
    const y = read(0, 1, vertical === 0);
    const z = read(1, 2, travel < Travel.Sliding);
    const move: Vec3 = [read(1, 0, travel < Travel.Sliding), y, z];
    this.#pose.position = base.position.map((steps, axis) => (steps + move[axis]) | 0) as Vec3;
    if (this.#baselines === Baselines.One) this.#firstMove = move;
  }

  #readRotation(forecast: Forecast, travel: Travel, held: boolean): void {
    const limit = rotationLimit(this.#settings.rotationBits);
    const sizes = (held ? forecast.held : forecast.spinning).map(Math.abs);
    const size = Math.max(...sizes);
    const lead = Number(16 * size > 17 * limit) + Number(16 * size > 19 * limit);
    const doubt =
      this.#baselines === Baselines.None
        ? 3
        : Math.min(Math.floor(bitLength(this.#surprise) / 3), 2);
    const largest = sizes.lastIndexOf(size) ^ this.#symbol(rows.largest + 3 * doubt + lead);
    const base = smallestThree(forecast.held, largest);
    this.#pose.largest = largest;
    this.#pose.smallest = smallestThree(forecast.spinning, largest).map((ahead, i) => {
      const error = this.#residual(i === 0 ? 2 : 3, held, travel, ahead - base[i]);
      const value = (((held ? base[i] : ahead) + error) << 16) >> 16;
      if (Math.abs(value) > limit) throw malformed();
      return value;
    }) as Vec3;
  }

  #manner(held: boolean, travel: Travel): number {
    if (this.#baselines === Baselines.None) return 6;
    if (this.#baselines === Baselines.One) return held ? 5 : 4;
    return held ? 3 : Math.max(travel - 1, 0) % 3;
  }

  #residual(slot: number, held: boolean, travel: Travel, move: number): number {
    const speed = [2, 16, 64].filter((least) => Math.abs(move) >= least).length;
    const motion = 4 * this.#manner(held, travel) + speed;
    const error = this.#integer(
      rows.residual + (slot * motionClasses + motion) * surpriseClasses + bitLength(this.#surprise),
    );
    const size = Math.min(Math.abs(error), 127);
    this.#surprise = slot === 0 ? 2 * size : (this.#surprise >> 1) + size;
    return move < 0 ? -error : error;
  }

  #integer(row: number): number {
    const symbol = this.#coder.symbol(frequencies[row]);
    if (symbol === longIntegerSymbol) return this.#longInteger();
    const top = (1 << ((symbol + 1) >> 1)) >> 1;
    const size = top + this.#coder.bits(bitLength(top | 1) - 1);
    return symbol % 2 === 1 ? size : -size | 0;
  }

  #longInteger(): number {
    const positive = this.#coder.bits(1) === 1;
    let size = 1;
    for (let left = 10 + this.#symbol(rows.length); left > 0; left -= 16) {
      const count = Math.min(left, 16);
      size = (size << count) | this.#coder.bits(count);
    }
    return positive ? size : -size | 0;
  }

  #symbol(row: number): number {
    const symbol = this.#coder.symbol(frequencies[row]);
    this.#coder.bits(0);
    return symbol;
  }
}
