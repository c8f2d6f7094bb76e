// Decodes the `packed` encoding, which docs/snapshot-codec.md specifies. This runs for every moving
// body of every tick, so it makes no closure, spread or temporary array.
import { frequencies } from '../generated/priors.js';
import type { Vec3 } from '../types.js';
import { Forecast, type PackedSettings, smallComponent } from './forecast.js';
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
const motionClasses = 25;
const surpriseClasses = 9;
const longIntegerSymbol = 21;
const maxBodyIndex = (1 << 24) - 1;
const noMove: Readonly<Vec3> = [0, 0, 0];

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

function standing(base: QuantisedPose, tick: number, asleep: boolean, teleports: number): Sample {
  const { position, smallest, largest } = base;
  return { tick, position, smallest, largest, asleep, teleports };
}

class Reader {
  readonly #rotationLimit: number;
  readonly #forecast: Forecast;
  readonly #coder: RangeDecoder;
  #timing: Timing;
  #otherTiming: Timing;
  #baselines = Baselines.Two;
  #travel = Travel.Linear;
  #surprise = 0;
  #firstMove = noMove;
  /** That of the body before. */
  #pose: QuantisedPose = { position: [0, 0, 0], smallest: [0, 0, 0], largest: 3 };

  constructor(settings: PackedSettings, bytes: Uint8Array) {
    this.#rotationLimit = rotationLimit(settings.rotationBits);
    this.#forecast = new Forecast(settings);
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
    const forecast = this.#forecast;
    if (this.#baselines === Baselines.None) {
      const teleports = this.#integer(rows.teleports) & 0xff;
      forecast.still(this.#pose, noMove);
      return this.#readPose(standing(this.#pose, tick, asleep, teleports), Travel.Held, Turn.Held);
    }

    const newer = history?.at(tick - this.#timing.age) ?? missingBaseline();
    if (this.#baselines === Baselines.One) {
      forecast.still(newer, this.#firstMove);
    } else {
      const factor = this.#baselines === Baselines.Wide ? 4 : 1;
      const gap = this.#baselines === Baselines.Adjacent ? 1 : factor * this.#timing.gap;
      const older = history?.at(newer.tick - gap) ?? missingBaseline();
      if (!withinWindow(ticksAfter(tick, newer.tick))) missingBaseline();
      if (!withinWindow(ticksAfter(newer.tick, older.tick))) missingBaseline();
      forecast.moving(older, newer, tick);
    }
    const { linear } = forecast;
    let kind = Math.min((bitLength(linear[1]) + 1) >> 1, 4);
    if ((linear[0] | linear[1] | linear[2]) === 0) kind = 5;
    if (this.#baselines === Baselines.One) kind = 6;
    if (asleep) kind = 7;
    const mode = this.#symbol(rows.mode + kind * 7 + this.#travel);
    this.#travel = (mode / 3) | 0;
    return this.#readPose(standing(newer, tick, asleep, newer.teleports), this.#travel, mode % 3);
  }

  /** Sets the baselines and the timing, and returns whether the body is asleep. */
  #form(): boolean {
    const form = this.#symbol(rows.form + this.#baselines);
    if (form >= 10) {
      const last = this.#timing;
      this.#timing = this.#otherTiming;
      this.#otherTiming = last;
    }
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

  /** Changes `sample` from the forecast's base to what is coded. */
  #readPose(sample: Sample, travel: Travel, turn: Turn): Sample {
    if (travel === Travel.Unchanged) this.#surprise = 0;
    else sample.position = this.#readPosition(sample.position, travel);
    if (turn !== Turn.Unchanged) this.#readRotation(sample, travel, turn === Turn.Held);
    return (this.#pose = sample);
  }

  #readPosition(base: Vec3, travel: Travel): Vec3 {
    const vertical = (travel - 1) % 3;
    const ahead = vertical === 2 ? this.#forecast.ballistic : this.#forecast.linear;
    this.#surprise = this.#baselines === Baselines.Wide ? 0 : Math.max(this.#surprise, 1);
    const y = this.#readMove(0, vertical === 0, travel, ahead[1]);
    const z = this.#readMove(1, travel < Travel.Sliding, travel, ahead[2]);
    const x = this.#readMove(1, travel < Travel.Sliding, travel, ahead[0]);
    if (this.#baselines === Baselines.One) this.#firstMove = [x, y, z];
    return [(base[0] + x) | 0, (base[1] + y) | 0, (base[2] + z) | 0];
  }

  #readRotation(pose: QuantisedPose, travel: Travel, held: boolean): void {
    const limit = this.#rotationLimit;
    const forecast = this.#forecast;
    const q = held ? forecast.held : forecast.spinning;
    let top = 0;
    for (let i = 1; i < 4; i++) if (Math.abs(q[i]) >= Math.abs(q[top])) top = i;
    const size = Math.abs(q[top]);
    const lead = Number(16 * size > 17 * limit) + Number(16 * size > 19 * limit);
    const doubt =
      this.#baselines === Baselines.None ? 3 : Math.min((bitLength(this.#surprise) / 3) | 0, 2);
    pose.largest = top ^ this.#symbol(rows.largest + 3 * doubt + lead);
    pose.smallest = [0, 0, 0];
    for (let i = 0; i < 3; i++) {
      const base = smallComponent(forecast.held, pose.largest, i);
      const ahead = smallComponent(forecast.spinning, pose.largest, i) - base;
      const value = ((base + this.#readMove(i === 0 ? 2 : 3, held, travel, ahead)) << 16) >> 16;
      if (Math.abs(value) > limit) throw malformed();
      pose.smallest[i] = value;
    }
  }

  /** How far one number is from the base's, where the forecast is `ahead`. */
  #readMove(slot: number, held: boolean, travel: Travel, ahead: number): number {
    return (this.#residual(slot, held, travel, ahead) + (held ? 0 : ahead)) | 0;
  }

  #manner(held: boolean, travel: Travel): number {
    if (this.#baselines === Baselines.None) return 6;
    if (this.#baselines === Baselines.One) return held ? 5 : 4;
    return held ? 3 : Math.max(travel - 1, 0) % 3;
  }

  #residual(slot: number, held: boolean, travel: Travel, move: number): number {
    const reach = Math.abs(move);
    const speed = Number(reach >= 2) + Number(reach >= 16) + Number(reach >= 64);
    const motion = 4 * this.#manner(held, travel) + speed;
    const error = this.#integer(
      rows.residual + (slot * motionClasses + motion) * surpriseClasses + bitLength(this.#surprise),
    );
    const size = Math.min(Math.abs(error), 127);
    this.#surprise = slot === 0 ? 2 * size : (this.#surprise >> 1) + size;
    return move < 0 ? -error | 0 : error;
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
