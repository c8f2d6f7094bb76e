import { clamp, lerp, slerp } from '../math.js';
import type { Quat, Vec3 } from '../types.js';

export interface Pose {
  position: Vec3;
  rotation: Quat;
  asleep: boolean;
}

export interface Key extends Pose {
  tick: number;
  /** Poses that differ in this are never blended. */
  teleports: number;
}

/** Where the view stands, in ticks. */
export interface View {
  readonly tick: number;
  readonly sendInterval: number;
  /** How much later than the rest a body that is heard of seldom may be drawn. */
  readonly slack: number;
}

/** Such a body covers each stretch in this share of its true time, and so catches up. */
const haste = 0.8;

/** A body's recent poses, from the one that the view has passed to the newest. */
export class Track {
  /** Each at the tick at which it is drawn. */
  readonly #keys: Key[];
  /** The true tick of the newest, and how long after the one before that was. */
  #heardAt: number;
  #lastGap = Infinity;

  constructor(first: Key) {
    this.#keys = [first];
    this.#heardAt = first.tick;
  }

  get newest(): Key {
    return this.#keys[this.#keys.length - 1];
  }

  add(key: Key, view: View): void {
    const keys = this.#keys;
    const last = this.newest;
    const gap = key.tick - this.#heardAt;
    if (gap < 0) return;
    // Through a gap in its updates the body has been shown standing, so it sets off from there.
    const latestStart = key.tick - view.sendInterval;
    const start = last.asleep ? latestStart : Math.min(view.tick, latestStart);
    if (start > last.tick) keys.push({ ...last, tick: start });

    let due = gap === 0 ? last.tick : key.tick;
    if (gap > 0 && gap <= 2 * view.slack && !last.asleep && last.teleports === key.teleports) {
      // One long gap after short ones is a body that stood still, and it must not set off late.
      const stretch = Math.min(gap, 2 * this.#lastGap);
      due = clamp(this.newest.tick + haste * stretch, key.tick, key.tick + view.slack);
    }
    if (gap > 0) this.#lastGap = gap;
    this.#heardAt = key.tick;
    while (keys.length > 0 && this.newest.tick >= due) keys.pop();
    keys.push(due === key.tick ? key : { ...key, tick: due });
    while (keys.length > 2 && keys[1].tick <= view.tick) keys.shift();
  }

  /**
   * Writes the pose at `tick`, and returns whether it may yet change with no further key. A body
   * that the newest snapshot left out has not moved, so only the others are extrapolated.
   */
  sample(tick: number, newestSnapshot: number, out: Pose): boolean {
    const keys = this.#keys;
    const last = this.newest;
    const current = this.#heardAt >= newestSnapshot && !last.asleep;
    let next = Math.min(1, keys.length - 1);
    while (next < keys.length - 1 && keys[next].tick <= tick) next++;
    let from = keys[Math.max(next - 1, 0)];
    let to = keys[next];
    if (tick >= to.tick && (!current || from.teleports !== to.teleports)) from = to;
    else if (tick <= from.tick || from.teleports !== to.teleports) to = from;

    const t = from === to ? 0 : (tick - from.tick) / (to.tick - from.tick);
    lerp(out.position, from.position, to.position, t);
    slerp(out.rotation, from.rotation, to.rotation, t);
    out.asleep = from.asleep && to.asleep;
    return current || tick < last.tick;
  }
}
