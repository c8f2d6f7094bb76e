// The client's copy of the room: its bodies and its players.
import type { ClientEvents } from '../client.js';
import type { Emit } from '../emitter.js';
import * as fb from '../generated/fb.js';
import type { Body, GameEvent, Player, Properties, PropertyEvent, Room } from '../types.js';
import { bodyRef, extras, list, nameOf, pose, properties } from '../wire.js';
import type { ViewClock } from './clock.js';
import { readController } from './controllers.js';
import { readEvent } from './events.js';
import { ShapeStore } from './shapes.js';
import { type Key, type Pose, Track } from './track.js';

type Writable<T> = { -readonly [Name in keyof T]: T[Name] };

export interface Entry {
  /** It joins `Replica.bodies` when its shape has come. */
  readonly body: Writable<Omit<Body, 'shape'>>;
  readonly shapeHash: bigint;
  readonly track: Track;
}

export class Replica {
  readonly bodies = new Map<number, Body>();
  readonly players = new Map<number, Player>();

  readonly #emit: Emit<ClientEvents>;
  readonly #entries = new Map<number, Entry>();
  readonly #shapeless = new Set<Entry>();
  readonly #moving = new Set<Entry>();
  readonly #owned = new Set<number>();
  #shapes = new ShapeStore();
  #player = 0;
  #roomProperties: Properties = {};

  constructor(emit: Emit<ClientEvents>) {
    this.#emit = emit;
  }

  get ownBody(): Body | undefined {
    const [first] = this.#owned;
    return this.bodies.get(first);
  }

  /** A new session is told everything afresh. */
  reset(room: Room): void {
    for (const id of this.#entries.keys()) this.#remove(id);
    this.players.clear();
    this.#shapes = new ShapeStore();
    this.#player = room.player;
    this.#roomProperties = room.properties;
  }

  apply(update: fb.Update, clock: ViewClock, catchUp: (entry: Entry) => void): void {
    for (const part of list(update, update.shapesLength(), (i) => update.shapes(i))) {
      if (this.#shapes.add(part)) for (const entry of this.#shapeless) this.#reveal(entry);
    }
    for (const removal of list(update, update.removalsLength(), (i) => update.removals(i))) {
      this.#remove(removal.id());
    }
    for (const spawn of list(update, update.spawnsLength(), (i) => update.spawns(i))) {
      const entry = this.#succeed(readSpawn(spawn, clock.unwrap(update.tick())), clock);
      this.#entries.set(entry.body.id, entry);
      this.#shapeless.add(entry);
      this.#setOwner(entry, entry.body.owner);
      catchUp(entry);
      this.#reveal(entry);
    }
    for (const raw of list(update, update.eventsLength(), (i) => update.events(i))) {
      const event = readEvent(raw, clock.unwrap(raw.tick()), this.players);
      if (event) this.#happen(event);
    }
    const forgotten = update.forgottenShapesLength();
    for (const hash of list(update, forgotten, (i) => update.forgottenShapes(i))) {
      this.#shapes.forget(hash);
    }
  }

  entry(id: number): Entry | undefined {
    return this.#entries.get(id);
  }

  move(entry: Entry, key: Key, clock: ViewClock): void {
    entry.track.add(key, clock);
    this.#moving.add(entry);
  }

  /** Its cost follows the bodies that are moving. */
  show(tick: number, newestSnapshot: number): void {
    for (const entry of this.#moving) {
      if (!entry.track.sample(tick, newestSnapshot, entry.body)) this.#moving.delete(entry);
    }
  }

  #reveal(entry: Entry): void {
    const shape = this.#shapes.get(entry.shapeHash);
    if (!shape) return;
    const body = Object.assign(entry.body, { shape });
    this.#shapeless.delete(entry);
    this.bodies.set(body.id, body);
    this.#emit('spawn', body);
  }

  /** Clears the way for a spawn. A redefined body keeps its object and its place among the owned. */
  #succeed(spawned: Entry, clock: ViewClock): Entry {
    const { position, rotation, asleep, properties: values, ...rest } = spawned.body;
    const old = this.#entries.get(rest.id);
    if (old?.body.generation !== rest.generation) {
      this.#remove(rest.id);
      return spawned;
    }
    this.#hide(rest.id);
    const body = Object.assign(old.body, rest);
    for (const key of Object.keys(body.properties)) Reflect.deleteProperty(body.properties, key);
    Object.assign(body.properties, values);
    if (body.type === 'static') {
      // A renderer may place it only on `spawn`.
      Object.assign(body.position, position);
      Object.assign(body.rotation, rotation);
      body.asleep = asleep;
      return { ...spawned, body };
    }
    const entry = { ...spawned, body, track: old.track };
    this.move(entry, spawned.track.newest, clock);
    return entry;
  }

  #remove(id: number): void {
    this.#owned.delete(id);
    this.#hide(id);
  }

  #hide(id: number): void {
    const [entry, body] = [this.#entries.get(id), this.bodies.get(id)];
    if (!entry) return;
    this.#entries.delete(id);
    this.#shapeless.delete(entry);
    this.#moving.delete(entry);
    this.bodies.delete(id);
    if (body) this.#emit('remove', body);
  }

  #setOwner({ body }: Entry, owner: number): void {
    body.owner = owner;
    if (owner === this.#player) {
      this.#owned.add(body.id);
    } else if (this.#owned.delete(body.id)) {
      body.velocity = body.angularVelocity = undefined;
    }
  }

  #happen(event: GameEvent): void {
    if (event.type === 'playerJoined') this.players.set(event.player.id, event.player);
    if (event.type === 'playerLeft') this.players.delete(event.player.id);
    if (event.type === 'ownerChanged') {
      const entry = this.#entries.get(event.body.id);
      if (entry?.body.generation === event.body.generation) this.#setOwner(entry, event.owner);
    }
    if (event.type === 'propertyChanged') this.#setProperty(event);
    this.#emit('event', event);
  }

  #setProperty({ body, key, value }: PropertyEvent): void {
    const holder = body && this.#entries.get(body.id)?.body;
    if (holder?.generation !== body?.generation) return;
    const values = holder?.properties ?? this.#roomProperties;
    if (value === undefined) Reflect.deleteProperty(values, key);
    else Reflect.set(values, key, value);
  }
}

function readSpawn(spawn: fb.Spawn, tick: number): Entry {
  const start = (): Pose => ({ ...pose(spawn), asleep: spawn.asleep() });
  return {
    body: {
      ...bodyRef(spawn.body()),
      ...start(),
      name: spawn.name() ?? '',
      // All that is sure of a later server's type is that it may move.
      type: nameOf(fb.BodyType, spawn.type()) ?? 'kinematic',
      sensor: spawn.sensor(),
      extras: extras(spawn.extras()),
      properties: properties(spawn),
      owner: spawn.owner(),
      controller: readController(spawn.controller()),
    },
    shapeHash: spawn.shape(),
    track: new Track({ ...start(), tick, teleports: spawn.teleports() }),
  };
}
