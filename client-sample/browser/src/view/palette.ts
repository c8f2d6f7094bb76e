// The colours of bodies, and the rule that gives each body its own.
import type { Body, DebugBody } from '@fulcrum/client';
import { Color } from 'three';

import { parseColour } from './css-colour.js';

export const colours = {
  ground: '#93abcb',
  static: '#9fadc0',
  kinematic: '#58b8b0',
  sensor: '#ffe066',
  asleep: '#f4f6fa',
  awake: '#ff8433',
  selected: '#ffe11a',
  unseen: '#5d6879',
};
export const tierColours = { near: '#3ddc84', middle: '#ffc933', far: '#b067ff' };
const playerColours = ['#2479ff', '#ec2f86', '#17b862', '#9350f5', '#00b5d1', '#dc2e2e', '#a3c714'];
const fallAsleepMs = 700;

function known(style: string): Color {
  return parseColour(style) as Color;
}

/** The colour in the body's properties or extras. One that CSS does not know is passed over. */
export function ownColour({ properties, extras }: Body): Color | undefined {
  return (
    parseColour(properties.colour) ??
    parseColour(properties.color) ??
    parseColour(extras.colour) ??
    parseColour(extras.color)
  );
}

/** Of a player's body, and of all that stands for that player. */
export function ownerColour(body: Body): Color {
  return ownColour(body) ?? known(playerColours[(body.owner - 1) % playerColours.length]);
}

/** What multiplies the parts of a model that take the body's colour. The result is shared. */
export function paintOf(body: Body): Color {
  return body.owner !== 0 ? ownerColour(body) : (ownColour(body) ?? known(colours.awake));
}

/** What the debug tools say of a body. */
export interface Marks {
  selected: boolean;
  tier?: DebugBody['tier'];
}

export class Palette {
  readonly #lastAwake = new WeakMap<Body, number>();
  readonly #result = new Color();

  /** The result lasts until the next call. */
  colour(body: Body, now: number, { selected, tier }: Marks): Color {
    if (selected) return known(colours.selected);
    if (tier && !body.asleep) return known(tierColours[tier]);
    if (body.owner !== 0) return ownerColour(body);
    const own = ownColour(body);
    if (body.sensor) return own ?? known(colours.sensor);
    if (body.type !== 'dynamic') return own ?? known(colours[body.type]);

    if (!body.asleep) this.#lastAwake.set(body, now);
    const sleep = Math.min((now - (this.#lastAwake.get(body) ?? -Infinity)) / fallAsleepMs, 1);
    // A body with a colour of its own only pales.
    return this.#result
      .copy(own ?? known(colours.awake))
      .lerp(known(colours.asleep), own ? 0.08 * sleep : sleep);
  }
}
