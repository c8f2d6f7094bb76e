// Every colour of the scene, and the rule that gives each body its own.
import type { Body, DebugBody } from '@fulcrum/client';
import { Color } from 'three';

export const colours = {
  zenith: '#4f97f0',
  horizon: '#d9e8fa',
  space: '#070a16',
  sun: '#fff1dc',
  skyLight: '#d5e4ff',
  bouncedLight: '#c3cbdc',
  ground: '#93abcb',
  static: '#9fadc0',
  kinematic: '#58b8b0',
  sensor: '#ffe066',
  asleep: '#f4f6fa',
  awake: '#ff8433',
  selected: '#ffe11a',
};
export const tierColours = { near: '#3ddc84', middle: '#ffc933', far: '#b067ff' };
const playerColours = ['#2479ff', '#ec2f86', '#17b862', '#9350f5', '#00b5d1', '#dc2e2e', '#a3c714'];
const fallAsleepMs = 700;

export function playerColour(player: number): string {
  return playerColours[(player - 1) % playerColours.length];
}

/** What the debug tools say of a body. */
export interface Marks {
  selected: boolean;
  tier?: DebugBody['tier'];
}

export class Palette {
  readonly #parsed = new Map<string, Color>();
  readonly #lastAwake = new WeakMap<Body, number>();
  readonly #result = new Color();

  /** The result lasts until the next call. */
  colour(body: Body, now: number, { selected, tier }: Marks): Color {
    if (selected) return this.#parse(colours.selected);
    if (tier && !body.asleep) return this.#parse(tierColours[tier]);
    const own = ownColour(body);
    if (body.owner !== 0) return this.#parse(own ?? playerColour(body.owner));
    if (body.sensor) return this.#parse(own ?? colours.sensor);
    if (body.type !== 'dynamic') return this.#parse(own ?? colours[body.type]);

    if (!body.asleep) this.#lastAwake.set(body, now);
    const sleep = Math.min((now - (this.#lastAwake.get(body) ?? -Infinity)) / fallAsleepMs, 1);
    // A body with a colour of its own only pales.
    return this.#result
      .copy(this.#parse(own ?? colours.awake))
      .lerp(this.#parse(colours.asleep), own ? 0.08 * sleep : sleep);
  }

  #parse(style: string): Color {
    const colour = this.#parsed.get(style) ?? new Color(style);
    this.#parsed.set(style, colour);
    return colour;
  }
}

/** A CSS colour in the body's properties or extras. */
export function ownColour({ properties, extras }: Body): string | undefined {
  const style = properties.colour ?? properties.color ?? extras.colour ?? extras.color;
  return typeof style === 'string' ? style : undefined;
}
