// Who is here: the list in the corner, and a name above each other player's body.
import type { Body, Client, Player } from '@fulcrum/client';
import { Vector3 } from 'three';

import { reachOf } from '../view/extent.js';
import { playerColour } from '../view/palette.js';
import type { Stage } from '../view/stage.js';
import { byId, element, swatch } from './dom.js';

const mostListed = 8;

export function displayName({ id, name }: Player): string {
  return name || `Player ${id}`;
}

export class Roster {
  readonly #stage: Stage;
  readonly #client: Client;
  readonly #labels = new Map<Body, HTMLElement>();
  #stale = true;

  constructor(stage: Stage, client: Client) {
    this.#stage = stage;
    this.#client = client;
    const touch = (): void => void (this.#stale = true);
    client.on('status', touch);
    client.on('spawn', ({ owner }) => owner !== 0 && touch());
    client.on('remove', ({ owner }) => owner !== 0 && touch());
    client.on('event', ({ type }) => /^(player|owner)/.test(type) && touch());
  }

  update(): void {
    if (this.#stale) this.#rebuild();
    this.#stage.camera.updateMatrixWorld();
    const point = new Vector3();
    for (const [body, label] of this.#labels) {
      this.#stage.place(body.position, point).y += reachOf(body.shape);
      const { x, y, z } = point.project(this.#stage.camera);
      label.hidden = Math.abs(z) > 1;
      label.style.translate = `calc(${50 + 50 * x}vw - 50%) calc(${50 - 50 * y}vh - 120%)`;
    }
  }

  #rebuild(): void {
    const { room, players, bodies } = this.#client;
    if (!room) return;
    this.#stale = false;
    byId('room').textContent = room.name;

    const isMe = (player: Player): number => Number(player.id === room.player);
    const everyone = [...players.values()].sort((a, b) => isMe(b) - isMe(a));
    const lines = everyone.slice(0, mostListed).map((player) => {
      const notes = [isMe(player) ? 'you' : '', player.role === 'player' ? '' : player.role];
      const note = element('span', { className: 'dim' }, ` ${notes.filter(Boolean).join(', ')}`);
      return element('li', {}, swatch(playerColour(player.id)), displayName(player), note);
    });
    const unlisted = everyone.length - lines.length;
    if (unlisted > 0) lines.push(element('li', { className: 'dim' }, `and ${unlisted} more`));
    byId('players').replaceChildren(...lines);

    this.#labels.clear();
    const named = new Set([room.player]);
    for (const body of bodies.values()) {
      const owner = players.get(body.owner);
      if (!owner || named.has(owner.id)) continue;
      named.add(owner.id);
      this.#labels.set(body, element('div', {}, displayName(owner)));
    }
    byId('labels').replaceChildren(...this.#labels.values());
  }
}
