import { lerp, slerp } from '../math.js';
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

/** A body's recent poses, from the one that the view has passed to the newest. */
export class Track {
  readonly #keys: Key[];

  constructor(first: Key) {
    this.#keys = [first];
  }

  get newest(): Key {
    return this.#keys[this.#keys.length - 1];
  }

  add(key: Key, viewTick: number, sendInterval: number): void {
    const last = this.newest;
    if (key.tick < last.tick) return;
    // Through a gap in its updates the body has been shown standing, so it sets off from there.
    const latestStart = key.tick - sendInterval;
    const start = last.asleep ? latestStart : Math.min(viewTick, latestStart);
    if (start > last.tick) this.#keys.push({ ...last, tick: start });
    if (key.tick === last.tick) this.#keys.pop();
    this.#keys.push(key);
    while (this.#keys.length > 2 && this.#keys[1].tick <= viewTick) this.#keys.shift();
  }

  /**
   * Writes the pose at `tick`, and returns whether it may yet change with no further key. A body
   * that the newest snapshot left out has not moved, so only the others are extrapolated.
   */
  sample(tick: number, newestSnapshot: number, out: Pose): boolean {
    const keys = this.#keys;
    const last = this.newest;
    const current = last.tick >= newestSnapshot && !last.asleep;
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
