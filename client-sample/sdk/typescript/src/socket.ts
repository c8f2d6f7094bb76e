import { DelayLine } from './delay-line.js';

export interface SocketListener {
  message(bytes: Uint8Array): void;
  lost(reason: string): void;
}

/** Node has had a WebSocket of its own only since version 22. */
export async function webSocketClass(): Promise<typeof WebSocket> {
  const own = globalThis.WebSocket as typeof WebSocket | undefined;
  return own ?? ((await import('ws')).WebSocket as unknown as typeof WebSocket);
}

/** One WebSocket, with any lag that the game has asked for. */
export class Socket {
  readonly #socket: WebSocket;
  readonly #lagMs: () => number;
  readonly #inbound = new DelayLine();
  readonly #outbound = new DelayLine();

  constructor(socket: WebSocket, addedLagMs: () => number, listener: SocketListener) {
    this.#socket = socket;
    this.#lagMs = () => addedLagMs() / 2;

    let [what, cause] = ['could not reach', ''];
    socket.binaryType = 'arraybuffer';
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
      what = 'lost the connection to';
      this.#inbound.post(this.#lagMs(), () => listener.message(new Uint8Array(data)));
    };
    // Browsers keep the cause from scripts. Node tells it.
    socket.onerror = (event) => {
      if ('message' in event && event.message) cause = `: ${event.message as string}`;
    };
    socket.onclose = () =>
      this.#inbound.post(0, () => listener.lost(`${what} ${socket.url}${cause}`));
  }

  send(bytes: Uint8Array): void {
    this.#outbound.post(this.#lagMs(), () => {
      if (this.#socket.readyState === this.#socket.OPEN) this.#socket.send(bytes);
    });
  }

  /** What waits to be sent goes at once. The listener hears no more. */
  close(): void {
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#inbound.clear();
    this.#outbound.flush();
    this.#socket.close();
  }
}
