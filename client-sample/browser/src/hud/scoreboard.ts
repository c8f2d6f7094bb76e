// Shows the room's properties `score`, `status` and `banner`.
import type { Client } from '@fulcrum/client';

import { byId, element, swatch } from './dom.js';

function asText(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
}

/** A side whose name is a colour is marked with it. */
function sides(score: unknown): HTMLElement[] {
  if (score === undefined) return [];
  if (typeof score !== 'object' || score === null) return [element('b', {}, asText(score))];
  return Object.entries(score).map(([side, points]) => {
    const isTeam = CSS.supports('color', side);
    const name = Array.isArray(score) ? [] : [...(isTeam ? [swatch(side)] : []), `${side} `];
    const className = isTeam ? 'team' : '';
    return element('span', { className }, ...name, element('b', {}, asText(points)));
  });
}

export function showScoreboard(client: Client): void {
  const draw = (): void => {
    const { score, status, banner } = client.room?.properties ?? {};
    byId('score').replaceChildren(...sides(score));
    byId('status').textContent = asText(status);
    byId('scoreboard').hidden = score === undefined && status === undefined;
    byId('banner').textContent = asText(banner);
  };
  client.on('status', draw);
  client.on('event', (event) => event.type === 'propertyChanged' && !event.body && draw());
}
