// Shows the properties `score`, `status`, `banner` and `countdown_to`.
import type { Client } from '@fulcrum/client';

import { asNumber, asText, property } from '../settings.js';
import { byId, element, swatch } from './dom.js';

const clockMs = 100;
/** s left from which the countdown stands out. */
const lastSeconds = 10;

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

/** As in "1:05". */
export function clockText(seconds: number): string {
  const left = Math.max(Math.ceil(seconds), 0);
  return `${Math.floor(left / 60)}:${String(left % 60).padStart(2, '0')}`;
}

function drawCountdown(client: Client): void {
  const [clock, end] = [byId('countdown'), asNumber(property(client, 'countdown_to'))];
  clock.hidden = end === undefined;
  if (end === undefined || !client.room) return;
  const left = end - client.tick / client.room.tickRate;
  if (clock.textContent !== clockText(left)) clock.textContent = clockText(left);
  clock.classList.toggle('urgent', left <= lastSeconds);
}

export function showScoreboard(client: Client): void {
  const draw = (): void => {
    const [score, status, banner] = ['score', 'status', 'banner'].map((key) =>
      property(client, key),
    );
    drawCountdown(client);
    byId('score').replaceChildren(...sides(score));
    byId('status').textContent = asText(status);
    byId('scoreboard').hidden =
      score === undefined && status === undefined && byId('countdown').hidden;
    if (byId('banner').textContent === asText(banner)) return;
    // A new element plays its entrance.
    byId('banner').replaceChildren(
      ...(asText(banner) ? [element('span', {}, asText(banner))] : []),
    );
  };
  client.on('status', draw);
  client.on('event', (event) => {
    if (/^(player)?propertyChanged$/i.test(event.type) && !('body' in event && event.body)) draw();
  });
  setInterval(() => drawCountdown(client), clockMs);
}
