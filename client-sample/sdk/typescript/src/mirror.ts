// The core's bodies and players, as the objects that a game holds on to.
import type { Emit } from './emitter.js';
import type { ClientEvents } from './events.js';
import type * as types from './types.js';
import type { Body, BodyRef, GameEvent, Player, Room, Shape } from './types.js';

type Writable<T> = { -readonly [Name in keyof T]: T[Name] };
type Sensing = 'sensor' | 'fluid' | 'gravity' | 'wind';
type Definition =
  | 'name'
  | 'type'
  | Sensing
  | 'extras'
  | 'properties'
  | 'owner'
  | 'ride'
  | 'controller'
  | 'state'
  | 'provisional'
  | 'replaces'
  | 'model'
  | 'surfaceVelocity';

/** What the core says of a body that has come into view, or has been redefined. */
export interface BodyNotice {
  body: Pick<Body, Definition | keyof BodyRef>;
  /** Of its shape. */
  hash: bigint;
  row: number[];
}

interface Entry {
  /** It joins `Mirror.bodies` when its shape has come. */
  readonly body: Writable<Omit<Body, 'shape' | 'wheels'>> & {
    wheels: Writable<types.WheelState>[];
  };
  hash: bigint;
}

/** The columns of a row, as in sdk/wasm/frame_table.hpp. */
const column = {
  id: 0,
  generation: 1,
  asleep: 2,
  predicted: 3,
  position: 4,
  rotation: 7,
  velocity: 11,
  angularVelocity: 14,
  serverPosition: 17,
  serverRotation: 20,
  status: 24,
  end: 25,
} as const;
const numbersPerWheel = 4;

function copy(to: number[], from: Float64Array, at: number): void {
  for (let i = 0; i < to.length; i++) to[i] = from[at + i];
}

function readVelocities(body: Entry['body'], numbers: Float64Array, row: number): void {
  copy(body.velocity, numbers, row + column.velocity);
  copy(body.angularVelocity, numbers, row + column.angularVelocity);
}

function readRow(body: Entry['body'], numbers: Float64Array, row: number): void {
  body.asleep = numbers[row + column.asleep] !== 0;
  body.predicted = numbers[row + column.predicted] !== 0;
  copy(body.position, numbers, row + column.position);
  copy(body.rotation, numbers, row + column.rotation);
  readVelocities(body, numbers, row);
  copy(body.serverPosition, numbers, row + column.serverPosition);
  copy(body.serverRotation, numbers, row + column.serverRotation);
  const status = numbers[row + column.status];
  body.grounded = (status & 1) !== 0;
  body.crouching = (status & 2) !== 0;
  body.swimming = (status & 4) !== 0;
  body.stunned = (status & 8) !== 0;
}

function readWheels(
  { wheels }: Entry['body'],
  numbers: Float64Array,
  at: number,
  count: number,
): void {
  if (wheels.length > count) wheels.length = count;
  for (let i = 0; i < count; i++, at += numbersPerWheel) {
    const wheel = (wheels[i] ??= { contact: false, spin: NaN, steering: NaN, travel: NaN });
    wheel.contact = numbers[at] !== 0;
    wheel.spin = numbers[at + 1];
    wheel.steering = numbers[at + 2];
    wheel.travel = numbers[at + 3];
  }
}

function extrasOf(value: unknown): types.Extras {
  return typeof value === 'object' && value !== null ? (value as types.Extras) : {};
}

function setProperty(
  holder: { properties: types.Properties } | undefined,
  { key, value }: { key: string; value: unknown },
): void {
  if (!holder) return;
  if (value === undefined) Reflect.deleteProperty(holder.properties, key);
  else Reflect.set(holder.properties, key, value);
}

/** NaN makes each array one of doubles from the start, so that filling it allocates nothing. */
function newBody({ body, row }: BodyNotice): Entry['body'] {
  const made: Entry['body'] = {
    ...body,
    extras: extrasOf(body.extras),
    asleep: false,
    grounded: false,
    crouching: false,
    swimming: false,
    stunned: false,
    wheels: [],
    predicted: false,
    position: [NaN, NaN, NaN],
    rotation: [NaN, NaN, NaN, NaN],
    velocity: [NaN, NaN, NaN],
    angularVelocity: [NaN, NaN, NaN],
    serverPosition: [NaN, NaN, NaN],
    serverRotation: [NaN, NaN, NaN, NaN],
  };
  readRow(made, Float64Array.from(row), 0);
  return made;
}

export class Mirror {
  readonly bodies = new Map<number, Body>();
  readonly players = new Map<number, Player>();

  readonly #emit: Emit<ClientEvents>;
  readonly #shapeOf: (body: BodyRef) => Shape | undefined;
  readonly #entries = new Map<number, Entry>();
  readonly #shapeless = new Set<Entry>();
  /** Each lasts for as long as a body or the game holds it. */
  readonly #shapes = new Map<bigint, WeakRef<Shape>>();
  readonly #collected = new FinalizationRegistry<bigint>((hash) => {
    if (!this.#shapes.get(hash)?.deref()) this.#shapes.delete(hash);
  });
  readonly #owned = new Set<number>();
  #room?: Room;
  #spectated?: number;

  constructor(emit: Emit<ClientEvents>, shapeOf: (body: BodyRef) => Shape | undefined) {
    this.#emit = emit;
    this.#shapeOf = shapeOf;
  }

  get ownBody(): Body | undefined {
    for (const id of this.#owned) {
      const ride = this.#entries.get(id)?.body.ride;
      if (ride?.seat === 1 && this.#owned.has(ride.vehicle)) return this.bodies.get(ride.vehicle);
    }
    const [first] = this.#owned;
    return this.bodies.get(first);
  }

  get spectatedBody(): Body | undefined {
    return this.#spectated === undefined ? undefined : this.bodies.get(this.#spectated);
  }

  join(room: Room): Room {
    this.#spectated = undefined;
    this.players.clear();
    return (this.#room = { ...room, extras: extrasOf(room.extras) });
  }

  /** A body that is already known stays the same object, and keeps its place among the owned. */
  spawn(notice: BodyNotice): void {
    const entry = this.#find(notice.body) ?? { body: newBody(notice), hash: notice.hash };
    if (this.#entries.has(entry.body.id)) {
      this.#hide(entry);
      this.#redefine(entry, notice);
      entry.body.extras = extrasOf(notice.body.extras);
      entry.hash = notice.hash;
    }
    this.#entries.set(entry.body.id, entry);
    this.#setOwner(entry, entry.body.owner);
    this.#reveal(entry);
  }

  change(notice: BodyNotice): void {
    const entry = this.#find(notice.body);
    if (!entry) return;
    this.#redefine(entry, notice);
    const body = this.bodies.get(entry.body.id);
    if (body) this.#emit('changed', body);
  }

  setState(body: BodyRef, state: Body['state']): void {
    const entry = this.#find(body);
    if (entry) entry.body.state = state;
  }

  remove(body: BodyRef): void {
    const entry = this.#find(body);
    if (!entry) return;
    this.#entries.delete(body.id);
    this.#owned.delete(body.id);
    this.#hide(entry);
  }

  shapeArrived(hash: bigint): void {
    for (const entry of this.#shapeless) if (entry.hash === hash) this.#reveal(entry);
  }

  happen(event: GameEvent): void {
    if (event.type === 'playerJoined') this.players.set(event.player.id, event.player);
    if (event.type === 'playerLeft') {
      const player = this.players.get(event.player.id);
      if (!player) return;
      this.players.delete(player.id);
      event.player = player;
    }
    if (event.type === 'ownerChanged') {
      const entry = this.#find(event.body);
      if (entry) this.#setOwner(entry, event.owner);
    }
    if (event.type === 'propertyChanged') {
      setProperty(event.body ? this.#find(event.body)?.body : this.#room, event);
    }
    if (event.type === 'playerPropertyChanged') setProperty(this.players.get(event.player), event);
    if (event.type === 'message' && event.name === 'fulcrum.spectate') {
      this.#spectated = event.data === '' ? undefined : Number(event.data);
    }
    this.#emit('event', event);
  }

  /** Takes in the table that starts at `numbers[table]`, and allocates nothing. */
  read(numbers: Float64Array, table: number, what: 'all' | 'velocities'): void {
    const read = what === 'all' ? readRow : readVelocities;
    let wheel = table + 2 + numbers[table] * column.end;
    for (let left = numbers[table], row = table + 2; left > 0; left--, row += column.end) {
      const wheels = numbers[row + column.status] >> 4;
      const body = this.#entries.get(numbers[row + column.id] >>> 0)?.body;
      if (body?.generation === numbers[row + column.generation]) {
        read(body, numbers, row);
        if (what === 'all') readWheels(body, numbers, wheel, wheels);
      }
      wheel += wheels * numbersPerWheel;
    }
  }

  #find({ id, generation }: BodyRef): Entry | undefined {
    const entry = this.#entries.get(id);
    return entry?.body.generation === generation ? entry : undefined;
  }

  #redefine(entry: Entry, { body: next, row }: BodyNotice): void {
    const {
      name,
      type,
      sensor,
      fluid,
      gravity,
      wind,
      controller,
      properties,
      owner,
      surfaceVelocity,
    } = next;
    const body = Object.assign(entry.body, {
      name,
      type,
      sensor,
      fluid,
      gravity,
      wind,
      controller,
      surfaceVelocity,
    });
    for (const key of Object.keys(body.properties)) Reflect.deleteProperty(body.properties, key);
    Object.assign(body.properties, properties);
    body.ride = next.ride;
    body.model = next.model;
    this.#setOwner(entry, owner);
    // A renderer may place a static body only when it is told of it.
    if (type === 'static') readRow(body, Float64Array.from(row), 0);
  }

  #reveal(entry: Entry): void {
    const known = this.#shapes.get(entry.hash)?.deref();
    const shape = known ?? this.#shapeOf(entry.body);
    if (!shape) return void this.#shapeless.add(entry);
    this.#shapeless.delete(entry);
    if (!known) {
      this.#shapes.set(entry.hash, new WeakRef(shape));
      this.#collected.register(shape, entry.hash);
    }
    const body = Object.assign(entry.body, { shape });
    this.bodies.set(body.id, body);
    this.#emit('spawn', body);
  }

  #hide(entry: Entry): void {
    this.#shapeless.delete(entry);
    const body = this.bodies.get(entry.body.id);
    if (!body) return;
    this.bodies.delete(body.id);
    this.#emit('remove', body);
  }

  #setOwner({ body }: Entry, owner: number): void {
    body.owner = owner;
    if (owner === this.#room?.player) this.#owned.add(body.id);
    else this.#owned.delete(body.id);
  }
}
