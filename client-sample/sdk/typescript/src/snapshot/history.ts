import type { QuantisedPose } from './quantise.js';

/** A snapshot refers to ticks that are fewer than this many before a sample's own. */
export const baselineWindow = 64;

/** How much later `a` is than `b`. Ticks wrap at 32 bits. */
export function ticksAfter(a: number, b: number): number {
  return (a - b) | 0;
}

export interface Sample extends QuantisedPose {
  tick: number;
  asleep: boolean;
  teleports: number;
}

/** One body's samples within the window of its newest, and the last one before those. */
export class History {
  #samples: Sample[] = [];

  get newest(): Sample | undefined {
    return this.#samples.at(-1);
  }

  /** Takes samples in any order. */
  record(sample: Sample): void {
    const samples = this.#samples;
    const before = this.#indexAt(sample.tick);
    if (before >= 0 && samples[before].tick === sample.tick) samples[before] = sample;
    else if (before === samples.length - 1) samples.push(sample);
    else samples.splice(before + 1, 0, sample);
    const { tick } = samples[samples.length - 1];
    while (samples.length > 1 && ticksAfter(tick, samples[1].tick) >= baselineWindow)
      samples.shift();
  }

  forgetBefore(tick: number): void {
    this.#samples = this.#samples.filter((sample) => ticksAfter(sample.tick, tick) >= 0);
  }

  /** The newest sample that is not later than `tick`. */
  at(tick: number): Sample | undefined {
    const index = this.#indexAt(tick);
    return index < 0 ? undefined : this.#samples[index];
  }

  #indexAt(tick: number): number {
    let index = this.#samples.length - 1;
    while (index >= 0 && ticksAfter(this.#samples[index].tick, tick) > 0) index--;
    return index;
  }
}
