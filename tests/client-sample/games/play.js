// A bundled game on the real server, played through the SDK.
import { load, until } from '../support/project.js';
import { startMatch, startServer } from '../support/server.js';

const sdk = await load(['./index']);
export const { buttons, Client } = sdk;

export const minus = (a, b) => a.map((x, i) => x - b[i]);
export const distance = (a, b) => Math.hypot(...minus(a, b));

/** A world vector in a body's own frame. */
export function inFrameOf({ rotation: [x, y, z, w] }, v) {
  const cross = (a) => [z * a[1] - y * a[2], x * a[2] - z * a[0], y * a[0] - x * a[1]];
  const once = cross(v);
  const twice = cross(once);
  return v.map((value, i) => value + 2 * (w * once[i] + twice[i]));
}

class Player {
  constructor(client) {
    this.client = client;
  }

  get body() {
    return this.client.ownBody;
  }

  find(name) {
    return [...this.client.bodies.values()].find((body) => body.name === name);
  }

  property(name) {
    return this.client.room.properties[name];
  }

  /** Holds what `input` gives, asking it again and again, until `done`; then lets go. */
  async play(what, done, input = () => ({})) {
    await until(what, () => {
      this.client.update();
      if (done()) return true;
      this.client.hold(input());
      return false;
    }).catch((error) => {
      throw new Error(`${error.message}; the player is at ${this.body?.position}`);
    });
    this.client.hold({});
  }

  /** An input that presses again and again, since a stall may hide what one press does. */
  tapping(button) {
    return () => ({ buttons: this.client.tick % 30 < 15 ? button : 0 });
  }

  /** Lengthens the round trip, and waits until the prediction has caught up with that. */
  async lagBy(ms) {
    this.client.addedLagMs = ms;
    await this.playFor(1);
    await this.play('the body is predicted', () => this.body.predicted);
  }

  /** Counts the server's ticks, so a busy machine changes nothing. */
  playFor(seconds, input) {
    const end = this.client.tick + seconds * this.client.room.tickRate;
    return this.play(`${seconds} s have passed`, () => this.client.tick >= end, input);
  }
}

/** Starts the game, and gives a function that joins a player to it. */
export async function startGame(t, game, params) {
  const { url, room } = await (params ? startMatch(t, game, params) : startServer(t, game));
  return async (name) => {
    const client = new sdk.Client(url, { name, room });
    t.after(() => client.close());
    await client.joined();
    const player = new Player(client);
    await player.play('the player has a body', () => player.body);
    await player.playFor(0.5);
    return player;
  };
}
