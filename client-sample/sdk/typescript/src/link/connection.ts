// One WebSocket: the handshake, pings and the close. Game messages pass through.
import { Builder, ByteBuffer, type Offset } from 'flatbuffers';

import { Disconnect, reasonOf } from '../disconnect.js';
import * as link from '../generated/link.js';
import { nameOf, required } from '../wire.js';
import { DelayLine } from './delay-line.js';
import { Meter } from './meter.js';
import { joinToken, type Token } from './token.js';

const protocolVersion = 1;
const pingPeriodMs = 250;
/** Silence is counted in timer calls, so a page that was frozen does not blame the server. */
const silentPingLimit = 10_000 / pingPeriodMs;

export interface Greeting {
  token?: Token;
  room?: string;
  name?: string;
  spectate?: boolean;
  codecs: number[];
}

export interface Listener {
  accepted(resumeKey: string | undefined): void;
  message(buffer: ByteBuffer): void;
  closed(why: Disconnect): void;
}

/** Node has had a WebSocket of its own only since version 22. */
export async function openSocket(url: URL): Promise<WebSocket> {
  const Socket =
    (globalThis.WebSocket as typeof WebSocket | undefined) ??
    ((await import('ws')).WebSocket as unknown as typeof WebSocket);
  return new Socket(url);
}

export class Connection {
  addedLagMs = 0;
  roundTripMs = 0;
  readonly bytesIn = new Meter();
  readonly bytesOut = new Meter();

  readonly #socket: WebSocket;
  readonly #greeting: Greeting;
  readonly #listener: Listener;
  readonly #inbound = new DelayLine();
  readonly #outbound = new DelayLine();
  readonly #timer = setInterval(() => this.#ping(), pingPeriodMs);
  #state: 'opening' | 'accepted' | 'closed' = 'opening';
  #nonce: Uint8Array = new Uint8Array();
  #silentPings = 0;

  constructor(socket: WebSocket, greeting: Greeting, listener: Listener) {
    this.#socket = socket;
    this.#greeting = greeting;
    this.#listener = listener;

    let cause = '';
    socket.binaryType = 'arraybuffer';
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) =>
      this.#inbound.post(this.addedLagMs / 2, () => this.#receive(new Uint8Array(data)));
    // Browsers keep the cause from scripts. Node tells it.
    socket.onerror = (event) => {
      if ('message' in event && event.message) cause = `: ${event.message as string}`;
    };
    socket.onclose = () =>
      this.#inbound.post(0, () => {
        const what = this.#state === 'opening' ? 'could not reach' : 'lost the connection to';
        this.#end(new Disconnect('connectionLost', `${what} ${socket.url}${cause}`));
      });
  }

  send(bytes: Uint8Array): void {
    this.bytesOut.add(performance.now(), bytes.length);
    this.#outbound.post(this.addedLagMs / 2, () => this.#write(bytes));
  }

  /** `lastMessage` goes at once. The listener is not told. */
  close(lastMessage?: Uint8Array): void {
    if (lastMessage && this.#state === 'accepted') this.#write(lastMessage);
    this.#state = 'closed';
    clearInterval(this.#timer);
    this.#inbound.clear();
    this.#outbound.clear();
    this.#socket.close();
  }

  #write(bytes: Uint8Array): void {
    if (this.#socket.readyState === this.#socket.OPEN) this.#socket.send(bytes);
  }

  #end(why: Disconnect): void {
    if (this.#state === 'closed') return;
    this.close();
    this.#listener.closed(why);
  }

  #receive(bytes: Uint8Array): void {
    if (this.#state === 'closed') return;
    this.#silentPings = 0;
    this.bytesIn.add(performance.now(), bytes.length);
    try {
      const buffer = new ByteBuffer(bytes);
      if (link.LinkMessage.bufferHasIdentifier(buffer)) {
        this.#handle(link.LinkMessage.getRootAsLinkMessage(buffer));
      } else {
        this.#listener.message(buffer);
      }
    } catch (error) {
      this.#end(
        new Disconnect('protocolError', `the server sent a bad message: ${reasonOf(error)}`),
      );
    }
  }

  #handle(message: link.LinkMessage): void {
    const body = <T>(table: T): T => required(message.body(table) as T | null);
    switch (message.bodyType()) {
      case link.LinkBody.Challenge:
        this.#nonce = required(body(new link.Challenge()).nonceArray());
        return this.#sendLink(link.LinkBody.Hello, (builder) => this.#writeHello(builder));
      case link.LinkBody.Accept:
        this.#state = 'accepted';
        this.#ping();
        return this.#listener.accepted(this.#resumeKey(body(new link.Accept())));
      case link.LinkBody.Close: {
        const close = body(new link.Close());
        const code = nameOf(link.CloseCode, close.code()) ?? 'unknown';
        return this.#end(new Disconnect(code, close.reason() ?? code));
      }
      case link.LinkBody.Ping: {
        const id = body(new link.Ping()).id();
        return this.#sendLink(link.LinkBody.Pong, (builder) => link.Pong.createPong(builder, id));
      }
      case link.LinkBody.Pong: {
        const measured = ((pingStamp() - body(new link.Pong()).id()) >>> 0) / 10;
        this.roundTripMs += (measured - this.roundTripMs) * (this.roundTripMs === 0 ? 1 : 0.4);
        return;
      }
      default: // From a later server.
    }
  }

  #writeHello(builder: Builder): Offset {
    const { token, room, name, spectate = false, codecs } = this.#greeting;
    const [roomAt, nameAt, tokenAt] = [room, name, token?.claims].map((text) =>
      text ? builder.createString(text) : 0,
    );
    const proof = token?.answer('proof', this.#nonce);
    const proofAt = proof ? link.Hello.createProofVector(builder, proof) : 0;
    const codecsAt = link.Hello.createCodecsVector(builder, codecs);
    link.Hello.startHello(builder);
    link.Hello.addVersion(builder, protocolVersion);
    link.Hello.addRoom(builder, roomAt);
    link.Hello.addName(builder, nameAt);
    link.Hello.addToken(builder, tokenAt);
    link.Hello.addProof(builder, proofAt);
    link.Hello.addCodecs(builder, codecsAt);
    link.Hello.addSpectate(builder, spectate);
    return link.Hello.endHello(builder);
  }

  #resumeKey(accept: link.Accept): string | undefined {
    const claims = accept.resumeToken();
    const masked = accept.resumeSignatureArray();
    if (!claims || !masked) return undefined;
    const mask = this.#greeting.token?.answer('resume', this.#nonce);
    return joinToken(claims, mask ? masked.map((byte, i) => byte ^ mask[i]) : masked);
  }

  #ping(): void {
    if (++this.#silentPings > silentPingLimit) {
      this.#end(new Disconnect('timedOut', `${this.#socket.url} has stopped answering`));
    } else if (this.#state === 'accepted') {
      this.#sendLink(link.LinkBody.Ping, (builder) => link.Ping.createPing(builder, pingStamp()));
    }
  }

  #sendLink(type: link.LinkBody, write: (builder: Builder) => Offset): void {
    const builder = new Builder(128);
    const root = link.LinkMessage.createLinkMessage(builder, type, write(builder));
    link.LinkMessage.finishLinkMessageBuffer(builder, root);
    this.send(builder.asUint8Array());
  }
}

/** A ping's id is the time of its sending, in tenths of a millisecond. */
function pingStamp(): number {
  return (performance.now() * 10) >>> 0;
}
