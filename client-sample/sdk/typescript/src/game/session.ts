// The game messages of one connection, from its Welcome on.
import type { ByteBuffer } from 'flatbuffers';

import type { ClientEvents } from '../client.js';
import type { Emit } from '../emitter.js';
import * as fb from '../generated/fb.js';
import type { Connection } from '../link/connection.js';
import type { Room, Stats } from '../types.js';
import { extras, nameOf, properties, required, vec3 } from '../wire.js';
import { ViewClock } from './clock.js';
import { readDebugData } from './debug.js';
import { InputSender } from './inputs.js';
import type { Replica } from './replica.js';
import { SnapshotReader } from './snapshots.js';

/** Hz. In a room that ticks faster, one message covers several ticks. */
const maxMessageRate = 250;

function content<T>(message: fb.Message, table: T): T {
  return required(message.content(table) as T | null);
}

export class Session {
  readonly room: Room;
  readonly inputs: InputSender;
  viewTick: number;

  readonly #connection: Connection;
  readonly #replica: Replica;
  readonly #emit: Emit<ClientEvents>;
  readonly #clock: ViewClock;
  readonly #snapshots: SnapshotReader;
  readonly #timer: ReturnType<typeof setInterval>;

  /** Starts a session if `buffer` is a Welcome. */
  static begin(
    buffer: ByteBuffer,
    connection: Connection,
    replica: Replica,
    emit: Emit<ClientEvents>,
  ): Session | undefined {
    const message = fb.Message.getRootAsMessage(buffer);
    if (message.contentType() !== fb.Content.Welcome) return undefined;
    return new Session(content(message, new fb.Welcome()), connection, replica, emit);
  }

  private constructor(
    welcome: fb.Welcome,
    connection: Connection,
    replica: Replica,
    emit: Emit<ClientEvents>,
  ) {
    const tickRate = welcome.tickRate();
    if (!(tickRate >= 1 && tickRate <= 1e5)) throw new Error('the tick rate is out of range');
    this.room = {
      name: required(welcome.room()),
      player: welcome.player(),
      role: nameOf(fb.PlayerRole, welcome.role()) ?? 'spectator',
      tickRate,
      gravity: vec3(welcome.gravity()),
      mayDebug: welcome.mayDebug(),
      extras: extras(welcome.extras()),
      properties: properties(welcome),
    };
    const now = performance.now();
    const tick = welcome.tick();
    this.viewTick = tick;
    this.#connection = connection;
    this.#replica = replica;
    this.#emit = emit;
    this.#clock = new ViewClock(tickRate, Math.max(welcome.sendInterval(), 1), tick, now);
    this.#snapshots = new SnapshotReader(welcome, this.#clock, replica);
    this.inputs = new InputSender(tickRate, tick, welcome.lastPush(), now);
    replica.reset(this.room);
    this.#timer = setInterval(() => this.#sendInputs(), 1000 / Math.min(tickRate, maxMessageRate));
  }

  receive(buffer: ByteBuffer): void {
    const message = fb.Message.getRootAsMessage(buffer);
    switch (message.contentType()) {
      case fb.Content.Update: {
        const update = content(message, new fb.Update());
        this.#snapshots.forgetRemoved(update);
        this.#replica.apply(update, this.#clock, (body) => this.#snapshots.catchUp(body));
        return;
      }
      case fb.Content.Snapshot: {
        const snapshot = content(message, new fb.Snapshot());
        this.#snapshots.apply(snapshot, performance.now());
        return this.inputs.receive(required(snapshot.receipt()), snapshot.paused());
      }
      case fb.Content.DebugData:
        return this.#emit('debug', readDebugData(content(message, new fb.DebugData())));
      default: // From a later server.
    }
  }

  update(): void {
    this.viewTick = this.#clock.advance(performance.now());
    // A body that is heard of seldom is drawn late, and would stop short of its last state.
    if (this.#clock.isPaused) this.#replica.show(Infinity, Infinity);
    else this.#replica.show(this.viewTick, this.#clock.newest);
  }

  stats(): Stats {
    const now = performance.now();
    return {
      roundTripMs: this.#connection.roundTripMs,
      delayMs: this.#clock.delayMs,
      loss: this.#clock.loss(now),
      bytesInPerSecond: this.#connection.bytesIn.perSecond(now),
      bytesOutPerSecond: this.#connection.bytesOut.perSecond(now),
    };
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  #sendInputs(): void {
    this.#connection.send(this.inputs.message(performance.now(), this.viewTick));
  }
}
