import { type CloseCode, Disconnect, reasonOf } from './disconnect.js';
import { Emitter } from './emitter.js';
import { checkInput, checkMessage, checkPush, checkVector } from './game/checks.js';
import { Replica } from './game/replica.js';
import { customMessage, leaveMessage, watchMessage } from './game/requests.js';
import { Session } from './game/session.js';
import { Connection, openSocket } from './link/connection.js';
import { Token } from './link/token.js';
import { packedCodecId } from './snapshot/packed.js';
import type * as types from './types.js';

export interface ClientOptions {
  /** A JWT, or a function that fetches one for each fresh join. Guests need none. */
  token?: string | (() => string | Promise<string>);
  /** The token's room, or `default`, if left out. */
  room?: string;
  /** What other players are shown. */
  name?: string;
  spectate?: boolean;
  /** `packed` by default. */
  encoding?: 'packed' | 'plain';
  /** An earlier client's `resumeKey`, to take its seat back. */
  resumeKey?: string;
  /** Whether to come back after losing the server. True by default. */
  reconnect?: boolean;
}

export type Status =
  { state: 'connecting' | 'playing' } | { state: 'reconnecting' | 'closed'; cause: Disconnect };

export interface ClientEvents {
  status: Status;
  /** A body has come into view, and its shape is known. */
  spawn: types.Body;
  /** A body was destroyed or left the client's interest. A reconnection removes all of them. */
  remove: types.Body;
  event: types.GameEvent;
  debug: types.DebugData;
}

const passingTroubles = new Set<CloseCode>([
  'connectionLost',
  'timedOut',
  'shuttingDown',
  'tooSlow',
  'rateLimited',
  'serverFull',
  'internalError',
]);
const staleResumeKey = new Set<CloseCode>(['resumeExpired', 'badToken', 'tokenExpired']);
const firstRetryMs = 250;
const longestRetryMs = 3000;

/** A seat in a room. It connects at once, so add listeners before awaiting anything. */
export class Client extends Emitter<ClientEvents> {
  readonly #url: URL;
  readonly #options: ClientOptions;
  readonly #replica = new Replica(this.emit);
  #status: Status = { state: 'connecting' };
  #connection?: Connection;
  #session?: Session;
  /** The one that was lost, for as long as its seat may be had back. */
  #lastSession?: Session;
  #resumeKey?: string;
  #input: types.Input = {};
  #watch?: types.Watch;
  #addedLagMs = 0;
  #retryMs = firstRetryMs;
  #retryTimer?: ReturnType<typeof setTimeout>;

  /** `url` is the server's, as in `ws://localhost:8080/ws`. An empty path stands for `/ws`. */
  constructor(url: string | URL, options: ClientOptions = {}) {
    super();
    this.#url = new URL(String(url).replace(/^http/, 'ws'));
    if (!/^wss?:$/.test(this.#url.protocol)) {
      throw new TypeError(`${String(url)} must start with ws://, wss://, http:// or https://`);
    }
    if (this.#url.pathname === '/') this.#url.pathname = '/ws';
    this.#options = options;
    this.#resumeKey = options.resumeKey;
    void this.#connect();
  }

  get status(): Status {
    return this.#status;
  }
  /** Undefined while not playing. */
  get room(): types.Room | undefined {
    return this.#session?.room;
  }
  get bodies(): ReadonlyMap<number, types.Body> {
    return this.#replica.bodies;
  }
  get players(): ReadonlyMap<number, types.Player> {
    return this.#replica.players;
  }
  /** The first body that this client owns. */
  get ownBody(): types.Body | undefined {
    return this.#replica.ownBody;
  }
  /** The tick, with its fraction, that the bodies showed at the last `update`. */
  get tick(): number {
    return this.#session?.viewTick ?? 0;
  }
  get stats(): types.Stats | undefined {
    return this.#session?.stats();
  }
  /** Returns a new client to this seat within the grace period. Guard it like a token. */
  get resumeKey(): string | undefined {
    return this.#resumeKey;
  }
  /** Lengthens the round trip, to feel what a distant player would. */
  get addedLagMs(): number {
    return this.#addedLagMs;
  }
  set addedLagMs(lagMs: number) {
    this.#addedLagMs = lagMs;
    if (this.#connection) this.#connection.addedLagMs = lagMs;
  }

  /** Settles when the client is next playing, or fails with the next `Disconnect`. */
  joined(): Promise<types.Room> {
    return new Promise((resolve, reject) => {
      const settle = (status: Status): void => {
        if ('cause' in status) reject(status.cause);
        else if (this.room) resolve(this.room);
        stop();
      };
      const stop = this.on('status', settle);
      if (this.room || this.#status.state === 'closed') settle(this.#status);
    });
  }

  /** Moves `bodies` to where they should be shown now. Call it once a frame. */
  update(): void {
    this.#session?.update();
  }

  /** Holds `input` until the next call. `hold({})` lets go. */
  hold(input: types.Input): void {
    checkInput(input);
    this.#input = structuredClone({ ...input, body: input.body && reference(input.body) });
    this.#session?.inputs.hold(this.#input, this.tick);
  }

  /** Acts once, at `point` or else at the centre of mass. False while not playing. */
  addForce(force: types.Vec3, options: types.PushOptions & { point?: types.Vec3 } = {}): boolean {
    checkVector('force', force);
    checkVector('point', options.point);
    checkPush(options);
    this.#session?.inputs.push({ ...options, vector: force, torque: false });
    return this.#session !== undefined;
  }

  addTorque(torque: types.Vec3, options: types.PushOptions = {}): boolean {
    checkVector('torque', torque);
    checkPush(options);
    this.#session?.inputs.push({ ...options, vector: torque, torque: true });
    return this.#session !== undefined;
  }

  /** Sends the game's rules a message. False while not playing. */
  send(name: string, data = ''): boolean {
    checkMessage(name, data);
    if (this.#session) this.#connection?.send(customMessage(name, data));
    return this.#session !== undefined;
  }

  /** Replaces the last request, and lasts through reconnections. */
  watch(watch: types.Watch): void {
    checkVector('focus', watch.focus);
    this.#watch = watch;
    if (this.#session) this.#connection?.send(watchMessage(watch));
  }

  /** Gives up the seat, unless `keepSeat` leaves it to `resumeKey` for the grace period. */
  close({ keepSeat = false } = {}): void {
    if (this.#status.state === 'closed') return;
    clearTimeout(this.#retryTimer);
    this.#connection?.close(keepSeat ? undefined : leaveMessage());
    this.#lost(new Disconnect('left', 'the client left'));
  }

  async #connect(): Promise<void> {
    const { token: source, room, name, spectate, encoding = 'packed' } = this.#options;
    try {
      const jwt = await (this.#resumeKey ?? (typeof source === 'function' ? source() : source));
      const token = jwt ? new Token(jwt) : undefined;
      const codecs = encoding === 'packed' ? [packedCodecId] : [];
      const connection = new Connection(
        await openSocket(this.#url),
        { token, room, name, spectate, codecs },
        {
          accepted: (resumeKey) => (this.#resumeKey = resumeKey),
          message: (buffer) => {
            const session = Session.begin(buffer, connection, this.#replica, this.emit);
            if (session) this.#play(session);
            else this.#session?.receive(buffer);
          },
          closed: (cause) => this.#lost(cause),
        },
      );
      connection.addedLagMs = this.#addedLagMs;
      this.#connection = connection;
      if (this.#status.state === 'closed') connection.close();
    } catch (error) {
      this.#lost(
        error instanceof Disconnect ? error : new Disconnect('connectionLost', reasonOf(error)),
      );
    }
  }

  #play(session: Session): void {
    // A listener may have closed the client on hearing that the old session's bodies had gone.
    if (this.#status.state === 'closed') return session.stop();
    this.#session?.stop();
    this.#session = session;
    this.#retryMs = firstRetryMs;
    if (this.#lastSession?.room.player === session.room.player) {
      session.inputs.takeOver(this.#lastSession.inputs);
    }
    this.#lastSession = undefined;
    session.inputs.hold(this.#input, session.viewTick);
    if (this.#watch) this.watch(this.#watch);
    this.#setStatus({ state: 'playing' });
  }

  #lost(cause: Disconnect): void {
    if (this.#status.state === 'closed') return;
    const wasPlaying = this.#session !== undefined;
    this.#session?.stop();
    this.#lastSession = this.#session ?? this.#lastSession;
    this.#session = this.#connection = undefined;

    if (!wasPlaying && this.#resumeKey !== undefined && staleResumeKey.has(cause.code)) {
      this.#resumeKey = this.#lastSession = undefined;
      void this.#connect();
    } else if (passingTroubles.has(cause.code) && this.#options.reconnect !== false) {
      // At random within the period, so that a restarted server is not met by everyone at once.
      const waitMs = this.#retryMs * (0.5 + Math.random() / 2);
      this.#retryTimer = setTimeout(() => void this.#connect(), waitMs);
      this.#retryMs = Math.min(2 * this.#retryMs, longestRetryMs);
      this.#setStatus({ state: 'reconnecting', cause });
    } else {
      this.#setStatus({ state: 'closed', cause });
    }
  }

  #setStatus(status: Status): void {
    this.#status = status;
    this.emit('status', status);
  }
}

function reference({ id, generation }: types.BodyRef): types.BodyRef {
  return { id, generation };
}
