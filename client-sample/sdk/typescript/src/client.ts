import { type Argument, Core } from './core/core.js';
import { closeCodeOf, Disconnect, reasonOf } from './disconnect.js';
import { Emitter } from './emitter.js';
import type { ClientEvents, Status } from './events.js';
import { type BodyNotice, Mirror } from './mirror.js';
import {
  checkRange,
  holdRequest,
  joinRequest,
  messageRequest,
  pushRequest,
  watchRequest,
} from './requests.js';
import { Socket, webSocketClass } from './socket.js';
import type * as types from './types.js';

/** What the core has to say; see sdk/wasm/web_client.cpp. */
type Notice =
  | { kind: 'dial'; afresh: boolean }
  | { kind: 'joined'; room: types.Room; tick: number; resumeKey: string }
  | { kind: 'disconnected'; code: string; reason: string; retrying: boolean }
  | ({ kind: 'spawn' | 'changed' } & BodyNotice)
  | { kind: 'remove'; body: types.BodyRef }
  | { kind: 'shape'; hash: bigint }
  | { kind: 'state'; body: types.BodyRef; state: types.Body['state'] }
  | { kind: 'event'; event: types.GameEvent }
  | { kind: 'correction'; body: types.BodyRef; from: types.Vec3; to: types.Vec3 }
  | { kind: 'unconfirmed'; name: string; data: string }
  | { kind: 'debug'; data: types.DebugData };

/** The timer keeps the room's tick rate, within these bounds in Hz. */
const [slowestTimer, fastestTimer] = [60, 250];

/** A seat in a room. It connects at once, so add listeners before awaiting anything. */
export class Client extends Emitter<ClientEvents> {
  readonly #url: URL;
  readonly #token: types.ClientOptions['token'];
  readonly #mirror = new Mirror(this.emit, ({ id, generation }) =>
    this.#core?.ask<types.Shape>('shape', id, generation),
  );
  /** Undefined until it has loaded, and once the client has closed. */
  #core?: Core;
  #socket?: Socket;
  #timer?: ReturnType<typeof setInterval>;
  #status: Status = { state: 'connecting' };
  #room?: types.Room;
  #tick = 0;
  #resumeKey?: string;
  /** The last of each, for a core that is still loading. */
  #held = holdRequest({});
  #watched = watchRequest({});
  #isDispatching = false;
  #addedLagMs = 0;

  /** `url` is the server's, as in `ws://localhost:8080/ws`. An empty path stands for `/ws`. */
  constructor(url: string | URL, options: types.ClientOptions = {}) {
    super();
    this.#url = new URL(String(url).replace(/^http/, 'ws'));
    if (!/^wss?:$/.test(this.#url.protocol)) {
      throw new TypeError(`${String(url)} must start with ws://, wss://, http:// or https://`);
    }
    if (this.#url.pathname === '/') this.#url.pathname = '/ws';
    this.#token = options.token;
    this.#resumeKey = options.resumeKey;
    void this.#load(joinRequest(options));
  }

  /** Lengthens the round trip, to feel what a distant player would. */
  get addedLagMs(): number {
    return this.#addedLagMs;
  }
  set addedLagMs(ms: number) {
    checkRange('addedLagMs', ms, 60_000);
    this.#addedLagMs = ms;
  }
  get status(): Status {
    return this.#status;
  }
  /** Undefined while not playing. */
  get room(): types.Room | undefined {
    return this.#room;
  }
  get bodies(): ReadonlyMap<number, types.Body> {
    return this.#mirror.bodies;
  }
  get players(): ReadonlyMap<number, types.Player> {
    return this.#mirror.players;
  }
  /** The first body that this client owns. */
  get ownBody(): types.Body | undefined {
    return this.#mirror.ownBody;
  }
  /** The one that the rules have the player watch in its place, if any. */
  get spectatedBody(): types.Body | undefined {
    return this.#mirror.spectatedBody;
  }
  /** The tick, with its fraction, that interpolated bodies showed at the last `update`. */
  get tick(): number {
    return this.#room ? this.#tick : 0;
  }
  get stats(): types.Stats | undefined {
    return this.#room && this.#core?.ask<types.Stats>('stats');
  }
  /** Returns a new client to this seat within the grace period. Guard it like a token. */
  get resumeKey(): string | undefined {
    return this.#resumeKey;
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
    this.#run((core, now) => {
      const table = core.advance('frame', now);
      this.#tick = core.numbers[table + 1];
      this.#mirror.read(core.numbers, table, 'all');
    });
  }

  /** The points of each distance joint's and pulley's rope, as of that call. It needs prediction. */
  ropes(): types.Vec3[][] {
    return this.#core?.ask<types.Vec3[][]>('ropes') ?? [];
  }

  /** Holds `input` until the next call. `hold({})` lets go. */
  hold(input: types.Input): void {
    this.#held = holdRequest(input);
    this.#core?.tell('hold', ...this.#held);
  }

  /** Acts once, at `point` or else at the centre of mass. False while not playing. */
  addForce(force: types.Vec3, options: types.PushOptions & { point?: types.Vec3 } = {}): boolean {
    return this.#push(pushRequest('force', force, options));
  }

  addTorque(torque: types.Vec3, options: types.PushOptions = {}): boolean {
    return this.#push(pushRequest('torque', torque, { ...options, point: undefined }));
  }

  /** Sends the game's rules a message. False while not playing. */
  send(name: string, data = ''): boolean {
    const request = messageRequest(name, data);
    return !!this.#room && !!this.#run((core, now) => core.tell('send', now, ...request));
  }

  /** Replaces the last request, and lasts through reconnections. */
  watch(watch: types.Watch): void {
    this.#watched = watchRequest(watch);
    this.#run((core, now) => core.tell('watch', now, ...this.#watched));
  }

  /** Gives up the seat, unless `keepSeat` leaves it to `resumeKey` for the grace period. */
  close({ keepSeat = false } = {}): void {
    this.#run((core, now) => core.tell('close', now, keepSeat));
    this.#end(new Disconnect('left', 'the client left'));
  }

  #push(request: Argument[]): boolean {
    return !!this.#room && !!this.#core?.tell('push', ...request);
  }

  async #load(request: Argument[]): Promise<void> {
    try {
      const core = await Core.create(...request);
      if (this.#status.state === 'closed') return;
      this.#core = core;
    } catch (error) {
      const reason = `WebAssembly with SIMD could not be started: ${reasonOf(error)}`;
      return this.#end(new Disconnect('internalError', reason));
    }
    this.#core.tell('hold', ...this.#held);
    this.#core.tell('watch', performance.now(), ...this.#watched);
    this.#setTimer(slowestTimer);
    this.#onTimer();
  }

  #setTimer(rate: number): void {
    clearInterval(this.#timer);
    const periodMs = 1000 / Math.min(Math.max(rate, slowestTimer), fastestTimer);
    this.#timer = setInterval(() => this.#onTimer(), periodMs);
  }

  #onTimer(): void {
    this.#run((core, now) => {
      const table = core.advance('tick', now);
      this.#mirror.read(core.numbers, table, 'velocities');
    });
  }

  /** Lets the core act, and then passes on what it has to send and to say. */
  #run<Result>(action: (core: Core, now: number) => Result): Result | undefined {
    const core = this.#core;
    if (!core) return undefined;
    try {
      const result = action(core, performance.now());
      for (let bytes; (bytes = core.ask<Uint8Array>('transmit'));) this.#socket?.send(bytes);
      if (!this.#isDispatching) this.#dispatch();
      return result;
    } catch (error) {
      this.#end(
        error instanceof SyntaxError
          ? new Disconnect('protocolError', `the server sent bad JSON: ${reasonOf(error)}`)
          : new Disconnect('internalError', `the client failed: ${reasonOf(error)}`),
      );
      return undefined;
    }
  }

  /** A listener may call the client, but it hears of the next thing only once it has returned. */
  #dispatch(): void {
    this.#isDispatching = true;
    for (let notice; (notice = this.#core?.ask<Notice>('poll'));) this.#hear(notice);
    this.#isDispatching = false;
  }

  #hear(notice: Notice): void {
    switch (notice.kind) {
      case 'dial':
        return void this.#dial(notice.afresh);
      case 'joined':
        this.#room = this.#mirror.join(notice.room);
        this.#tick = notice.tick;
        this.#resumeKey = notice.resumeKey || undefined;
        this.#setTimer(notice.room.tickRate);
        return this.#setStatus({ state: 'playing' });
      case 'disconnected': {
        const code = closeCodeOf(notice.code);
        const cause = new Disconnect(code, notice.reason || code);
        if (!notice.retrying) return this.#end(cause);
        this.#hangUp();
        return this.#setStatus({ state: 'reconnecting', cause });
      }
      case 'spawn':
        if (notice.body.model) notice.body.model.url = this.#assetUrl(notice.body.model.url);
        return this.#mirror.spawn(notice);
      case 'changed':
        return this.#mirror.change(notice);
      case 'remove':
        return this.#mirror.remove(notice.body);
      case 'state':
        return this.#mirror.setState(notice.body, notice.state);
      case 'shape':
        return this.#mirror.shapeArrived(notice.hash);
      case 'event':
        return this.#mirror.happen(notice.event);
      case 'correction': {
        const body = this.bodies.get(notice.body.id);
        return body && this.emit('correction', { body, from: notice.from, to: notice.to });
      }
      case 'unconfirmed':
        return this.emit('unconfirmed', { name: notice.name, data: notice.data });
      case 'debug':
        return this.emit('debug', notice.data);
    }
  }

  /** Beside the WebSocket's own path, so that it holds behind a proxy, and on no other site. */
  #assetUrl(path: string): string {
    const name = encodeURIComponent(path.slice(path.lastIndexOf('/') + 1));
    return new URL(`assets/${name}`, this.#url.href.replace(/^ws/, 'http')).href;
  }

  async #dial(afresh: boolean): Promise<void> {
    this.#hangUp();
    if (afresh) this.#resumeKey = undefined;
    const lost = (reason: string): void =>
      void this.#run((core, now) => core.tell('lose', now, reason));
    const message = (bytes: Uint8Array): void =>
      void this.#run((core, now) => core.tell('receive', now, bytes));
    try {
      const WebSocket = await webSocketClass();
      const source = afresh ? this.#token : '';
      const token = await (typeof source === 'function' ? source() : source);
      this.#run((core, now) => core.tell('open', now, token ?? ''));
      if (!this.#core) return;
      this.#socket = new Socket(new WebSocket(this.#url), () => this.addedLagMs, { message, lost });
    } catch (error) {
      lost(reasonOf(error));
    }
  }

  #hangUp(): void {
    this.#socket?.close();
    this.#socket = this.#room = undefined;
  }

  #end(cause: Disconnect): void {
    if (this.#status.state === 'closed') return;
    clearInterval(this.#timer);
    this.#hangUp();
    this.#core = undefined;
    this.#setStatus({ state: 'closed', cause });
  }

  #setStatus(status: Status): void {
    this.#status = status;
    this.emit('status', status);
  }
}
