// Who is here: the list in the corner, and a name above each other player's body.
import type { Body, Client, Player } from '@fulcrum/client';

import { colours, ownerColour } from '../view/palette.js';
import type { Stage } from '../view/stage.js';
import { byId, element, swatch } from './dom.js';
import { Labels } from './labels.js';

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
  readonly #client: Client;
  readonly #labels: Labels;
  /** That of each player's body, as it was last in view. */
  readonly #colours = new WeakMap<Player, string>();
  #stale = true;

  constructor(stage: Stage, client: Client, folded: boolean) {
    byId('roster').toggleAttribute('open', !folded);
    this.#labels = new Labels(stage, client);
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
    this.#labels.update();
  }

  #rebuild(): void {
    const { room, players, bodies } = this.#client;
    if (!room) return;
    this.#stale = false;
    byId('room').textContent = room.name;

    const labels = new Map<Body, HTMLElement>();
    const seen = new Set<Player>();
    for (const body of bodies.values()) {
      const owner = players.get(body.owner);
      if (!owner || seen.has(owner)) continue;
      seen.add(owner);
      this.#colours.set(owner, ownerColour(body).getStyle());
      if (owner.id === room.player) continue;
      const mark = swatch(ownerColour(body).getStyle());
      labels.set(body, element('div', {}, mark, displayName(owner, players)));
    }
    this.#labels.replace(labels);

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
