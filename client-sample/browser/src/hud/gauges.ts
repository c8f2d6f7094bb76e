// The bars and counters that a scene lists under `gauges`, such as health and ammunition.
import type { Client } from '@fulcrum/client';

import { asNumber, asObject, asText, property, setting } from '../settings.js';
import { byId, element, flash } from './dom.js';

const mostShown = 6;

export class Gauges {
  /** What the page shows, as JSON. */
  #shown = '';
  #values: unknown[] = [];

  constructor(private readonly client: Client) {}

  update(): void {
    const listed = setting(this.client, 'gauges');
    const gauges = (Array.isArray(listed) ? listed : []).slice(0, mostShown).map(asObject);
    const values = gauges.map(({ property: name }) => {
      const [key, body] = [asText(name), this.client.ownBody];
      return body?.state?.[key] ?? body?.properties[key] ?? property(this.client, key);
    });
    const state = JSON.stringify([gauges, values]);
    if (state === this.#shown) return;
    const hasFallen = (i: number): boolean =>
      (asNumber(values[i]) ?? NaN) < (asNumber(this.#values[i]) ?? NaN);
    if (gauges.some(({ hurts }, i) => hurts === true && hasFallen(i))) flash(byId('hurt'), 500);
    [this.#shown, this.#values] = [state, values];
    byId('gauges').replaceChildren(
      ...gauges.flatMap((gauge, i) => (values[i] === undefined ? [] : draw(gauge, values[i]))),
    );
  }
}

function draw(gauge: Record<string, unknown>, value: unknown): HTMLElement {
  const [amount, max] = [asNumber(value), asNumber(gauge.max)];
  const card = element(
    'div',
    { className: 'card gauge' },
    element('span', { className: 'dim' }, asText(gauge.label ?? gauge.property)),
    element('b', {}, asText(amount === undefined ? value : Math.ceil(amount))),
  );
  if (amount === undefined || !max) return card;
  const fill = element('i');
  fill.style.width = `${100 * Math.min(Math.max(amount / max, 0), 1)}%`;
  fill.style.backgroundColor = asText(gauge.colour ?? gauge.color);
  card.append(element('div', { className: 'bar' }, fill));
  return card;
}
