// Turns snapshots, of either encoding, into keys on the bodies' tracks.
import type * as fb from '../generated/fb.js';
import { History, type Sample } from '../snapshot/history.js';
import { type BodySample, decodePacked, type PackedSettings } from '../snapshot/packed.js';
import { positionOf, rotationOf } from '../snapshot/quantise.js';
import { bodyRef, list, pose, vec3 } from '../wire.js';
import type { ViewClock } from './clock.js';
import type { Entry, Replica } from './replica.js';
import type { Key } from './track.js';

export class SnapshotReader {
  readonly #histories = new Map<number, History>();
  readonly #settings: PackedSettings;
  readonly #stepsPerMetre: number;
  readonly #clock: ViewClock;
  readonly #replica: Replica;

  constructor(welcome: fb.Welcome, clock: ViewClock, replica: Replica) {
    const [stepsPerMetre, rotationBits] = [welcome.stepsPerMetre(), welcome.rotationBits()];
    if (stepsPerMetre === 0 || rotationBits < 4 || rotationBits > 15) {
      throw new Error('the precision is out of range');
    }
    this.#settings = { rotationBits, gravity: vec3(welcome.packedGravity()) };
    this.#stepsPerMetre = stepsPerMetre;
    this.#clock = clock;
    this.#replica = replica;
  }

  apply(snapshot: fb.Snapshot, now: number): void {
    const tick = this.#clock.unwrap(snapshot.tick());
    if (snapshot.paused()) this.#clock.paused(tick, now);
    else this.#clock.arrived(tick, now);

    const packed = snapshot.packedArray() ?? new Uint8Array();
    for (const { index, sample } of [
      ...decodePacked(this.#settings, snapshot.tick(), packed, this.#histories),
      ...list(snapshot, snapshot.plainLength(), (i) => readPlain(snapshot, i)),
    ]) {
      const history = this.#histories.get(index) ?? new History();
      this.#histories.set(index, history);
      history.record(sample);
      const entry = this.#replica.entry(index);
      if (entry) this.#place(entry, sample);
    }

    for (const own of list(snapshot, snapshot.ownLength(), (i) => snapshot.own(i))) {
      const { id, generation } = bodyRef(own.body());
      const entry = this.#replica.entry(id);
      if (entry?.body.generation !== generation) continue;
      entry.body.velocity = vec3(own.velocity());
      entry.body.angularVelocity = vec3(own.angularVelocity());
      this.#move(entry, { ...pose(own), tick, asleep: own.asleep(), teleports: own.teleports() });
    }
  }

  /** Applies a state that came before its body's spawn. */
  catchUp(entry: Entry): void {
    const sample = this.#histories.get(entry.body.id)?.newest;
    if (sample) this.#place(entry, sample);
  }

  forgetRemoved(update: fb.Update): void {
    for (const removal of list(update, update.removalsLength(), (i) => update.removals(i))) {
      const history = this.#histories.get(removal.id());
      history?.forgetBefore(update.tick());
      if (!history?.newest) this.#histories.delete(removal.id());
    }
  }

  #place(entry: Entry, sample: Sample): void {
    const ofThisBody = sample.teleports >> 4 === ((entry.body.generation - 1) & 15);
    if (!ofThisBody) return;
    this.#move(entry, {
      tick: this.#clock.unwrap(sample.tick),
      position: positionOf(sample, this.#stepsPerMetre),
      rotation: rotationOf(sample, this.#settings.rotationBits),
      asleep: sample.asleep,
      teleports: sample.teleports,
    });
  }

  #move(entry: Entry, key: Key): void {
    this.#replica.move(entry, key, this.#clock);
  }
}

function readPlain(snapshot: fb.Snapshot, i: number): BodySample | null {
  const body = snapshot.plain(i);
  if (!body) return null;
  return {
    index: body.id(),
    sample: {
      tick: (snapshot.tick() - body.ticksBehind()) >>> 0,
      position: [body.x(), body.y(), body.z()],
      smallest: [body.a(), body.b(), body.c()],
      largest: body.largest() & 3,
      asleep: body.asleep(),
      teleports: body.teleports(),
    },
  };
}
