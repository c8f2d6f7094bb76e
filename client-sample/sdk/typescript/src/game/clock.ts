// Maps local time to the server's ticks. Ticks wrap on the wire; here they are unwrapped.
import { Meter } from '../link/meter.js';
import { clamp } from '../math.js';

const memoryMs = 2000;
/** Readings further apart than this are not jitter: one of the ends has stalled. */
const jumpMs = 250;
const longestExtrapolationMs = 100;
const longestSlackMs = 250;
/** How much faster or slower than real time the view may run while it adjusts. */
const slew = 0.1;

/** Recent readings of a remote tick against local time. */
export class TickReadings {
  readonly #ticksPerMs: number;
  #readings: { time: number; offset: number }[] = [];
  #sorted = new Float64Array();

  constructor(tickRate: number, tick: number, time: number) {
    this.#ticksPerMs = tickRate / 1000;
    this.add(tick, time);
  }

  add(tick: number, time: number): void {
    const offset = tick - time * this.#ticksPerMs;
    this.#readings = this.#readings.filter(
      (old) =>
        time - old.time < memoryMs && Math.abs(old.offset - offset) < jumpMs * this.#ticksPerMs,
    );
    this.#readings.push({ time, offset });
    this.#sorted = Float64Array.from(this.#readings, (reading) => reading.offset).sort();
  }

  /** Forgets the others. */
  restart(tick: number, time: number): void {
    this.#readings = [];
    this.add(tick, time);
  }

  /** The tick at `time`, by the reading that the given share of them are behind. */
  tickAt(time: number, share: number): number {
    return this.#sorted[Math.round(share * (this.#sorted.length - 1))] + time * this.#ticksPerMs;
  }
}

/** Runs just far enough behind the snapshots that the next one has nearly always come. */
export class ViewClock {
  /** The tick of the newest snapshot. */
  newest: number;
  /** As in `View`. None when the view has outrun the snapshots, since every body then has a gap. */
  slack = 0;

  readonly #ticksPerMs: number;
  readonly #arrivals: TickReadings;
  readonly #due = new Meter();
  readonly #missed = new Meter();
  #tick = -Infinity;
  #paused = false;
  #time: number;

  constructor(
    tickRate: number,
    readonly sendInterval: number,
    tick: number,
    now: number,
  ) {
    this.newest = tick;
    this.#ticksPerMs = tickRate / 1000;
    this.#arrivals = new TickReadings(tickRate, tick, now);
    this.#time = now;
  }

  /** As of the last `advance`. */
  get tick(): number {
    return this.#tick;
  }

  get isPaused(): boolean {
    return this.#paused;
  }

  get delayMs(): number {
    return (this.#arrivals.tickAt(0, 0.5) - this.#target(0)) / this.#ticksPerMs;
  }

  unwrap(wireTick: number): number {
    return this.newest + ((wireTick - this.newest) | 0);
  }

  /** A paused room is shown just as its newest snapshot has it. */
  paused(tick: number, now: number): void {
    this.#paused = true;
    this.#tick = this.newest = tick;
    this.slack = 0;
    this.#arrivals.restart(tick, now);
  }

  arrived(tick: number, now: number): void {
    if (tick <= this.newest) return;
    const due = Math.max(Math.round((tick - this.newest) / this.sendInterval), 1);
    this.#due.add(now, due);
    const shown = this.advance(now);
    this.#missed.add(now, due - (shown > tick ? 0 : 1));
    this.slack = due > 1 && shown > this.newest ? 0 : longestSlackMs * this.#ticksPerMs;
    this.newest = tick;
    this.#paused = false;
    this.#arrivals.add(tick, now);
  }

  loss(now: number): number {
    return this.#missed.perSecond(now) / Math.max(this.#due.perSecond(now), 1);
  }

  /** The tick to show. After a long gap it jumps to the present rather than play a backlog. */
  advance(now: number): number {
    const elapsed = (now - this.#time) * this.#ticksPerMs;
    const error = this.#target(now) - (this.#tick + elapsed);
    const next =
      Math.abs(error) > jumpMs * this.#ticksPerMs
        ? this.#target(now)
        : this.#tick + elapsed + clamp(error, -slew * elapsed, slew * elapsed);
    this.#time = now;
    if (this.#paused) return this.#tick;
    this.#tick = clamp(
      next,
      this.newest - this.sendInterval - jumpMs * this.#ticksPerMs,
      this.newest + longestExtrapolationMs * this.#ticksPerMs,
    );
    return this.#tick;
  }

  #target(now: number): number {
    return this.#arrivals.tickAt(now, 0.03) - this.sendInterval - 0.5;
  }
}
