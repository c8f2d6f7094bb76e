import type { Client, DebugData } from '@fulcrum/client';

/** s of the room's time by which debug data may be behind the view, and still be shown. */
const oldestShown = 0.5;

/** The server's debug data, for as long as it describes what is on the screen. */
export class DebugFeed {
  #data?: DebugData;

  constructor(private readonly client: Client) {
    client.on('debug', (data) => (this.#data = data));
    client.on('status', () => (this.#data = undefined));
  }

  get data(): DebugData | undefined {
    const { tick, room } = this.client;
    if (!this.#data || !room) return undefined;
    // Ticks wrap at 32 bits.
    const age = (Math.floor(tick) - this.#data.tick) | 0;
    return age <= oldestShown * room.tickRate + 1 ? this.#data : undefined;
  }
}
