// Who is here: the list in the corner, and a name above each other player's body.
import type { Body, Client, Player } from '@fulcrum/client';
import { Ray, Vector3 } from 'three';

import { isShown } from '../body-state.js';
import { reachOf } from '../view/extent.js';
import { colours, ownerColour } from '../view/palette.js';
import { castRay, mayReach } from '../view/rays.js';
import type { Stage } from '../view/stage.js';
import { byId, element, swatch } from './dom.js';

const mostListed = 8;

/** Of players who share a name, all but the first have their id added. */
export function displayName(player: Player, players: ReadonlyMap<number, Player>): string {
  const plain = ({ id, name }: Player): string => name || `Player ${id}`;
  for (const other of players.values()) {
    if (other.id < player.id && plain(other) === plain(player)) {
      return `${plain(player)} (${player.id})`;
    }
  }
  return plain(player);
}

export class Roster {
  readonly #stage: Stage;
  readonly #client: Client;
  readonly #labels = new Map<Body, HTMLElement>();
  /** That of each player's body, as it was last in view. */
  readonly #colours = new WeakMap<Player, string>();
  #stale = true;

  constructor(stage: Stage, client: Client) {
    this.#stage = stage;
    this.#client = client;
    const touch = (): void => void (this.#stale = true);
    client.on('status', touch);
    for (const change of ['spawn', 'changed', 'remove'] as const) {
      client.on(change, ({ owner }) => owner !== 0 && touch());
    }
    client.on('event', (event) => {
      const recoloured = event.type === 'propertyChanged' && /^colou?r$/.test(event.key);
      if (recoloured || /^(player|owner)/.test(event.type)) touch();
    });
  }

  update(): void {
    if (this.#stale) this.#rebuild();
    this.#stage.camera.updateMatrixWorld();
    const point = new Vector3();
    for (const [body, label] of this.#labels) {
      this.#stage.place(body.position, point).y += reachOf(body.shape);
      const { x, y, z } = point.project(this.#stage.camera);
      label.hidden = Math.abs(z) > 1 || !isShown(body) || this.#isOutOfSight(body);
      label.style.translate = `calc(${50 + 50 * x}vw - 50%) calc(${50 - 50 * y}vh - 120%)`;
    }
  }

  /** In the first person a name must not give away one who is behind a wall. */
  #isOutOfSight(body: Body): boolean {
    const { inside, camera, origin } = this.#stage;
    if (!inside) return false;
    const eye = camera.position.clone().add(origin);
    const sight = new Vector3(...body.position).sub(eye);
    const [far, middle] = [sight.length(), eye.clone().addScaledVector(sight, 0.5)];
    const ray = new Ray(eye, sight.normalize());
    for (const other of this.#client.bodies.values()) {
      if (other.sensor || other.owner !== 0 || !mayReach(other, middle, far / 2)) continue;
      if (castRay(other, ray, far) < Infinity) return true;
    }
    return false;
  }

  #rebuild(): void {
    const { room, players, bodies } = this.#client;
    if (!room) return;
    this.#stale = false;
    byId('room').textContent = room.name;

    this.#labels.clear();
    const seen = new Set<Player>();
    for (const body of bodies.values()) {
      const owner = players.get(body.owner);
      if (!owner || seen.has(owner)) continue;
      seen.add(owner);
      this.#colours.set(owner, ownerColour(body).getStyle());
      if (owner.id === room.player) continue;
      const mark = swatch(ownerColour(body).getStyle());
      this.#labels.set(body, element('div', {}, mark, displayName(owner, players)));
    }
    byId('labels').replaceChildren(...this.#labels.values());

    const isMe = (player: Player): number => Number(player.id === room.player);
    const everyone = [...players.values()].sort((a, b) => isMe(b) - isMe(a));
    const lines = everyone.slice(0, mostListed).map((player) => {
      const notes = [isMe(player) ? 'you' : '', player.role === 'player' ? '' : player.role];
      const note = element('span', { className: 'dim' }, ` ${notes.filter(Boolean).join(', ')}`);
      const colour = swatch(this.#colours.get(player) ?? colours.unseen);
      return element('li', {}, colour, displayName(player, players), note);
    });
    const unlisted = everyone.length - lines.length;
    if (unlisted > 0) lines.push(element('li', { className: 'dim' }, `and ${unlisted} more`));
    byId('players').replaceChildren(...lines);
  }
}
