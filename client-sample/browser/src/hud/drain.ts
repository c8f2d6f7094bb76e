// Counts down to the end of a server that is draining, without covering the match.
import type { Client } from '@fulcrum/client';

import { byId } from './dom.js';
import { clockText } from './scoreboard.js';

export function showDrain(client: Client): void {
  const card = byId('drain');
  let timer: ReturnType<typeof setInterval> | undefined;
  const hide = (): void => {
    clearInterval(timer);
    card.hidden = true;
  };
  client.on('status', hide);
  client.on('event', (event) => {
    if (event.type !== 'draining') return;
    const end = performance.now() + event.seconds * 1000;
    const draw = (): void => {
      card.textContent = `This server stops within ${clockText((end - performance.now()) / 1000)}`;
    };
    hide();
    draw();
    card.hidden = false;
    timer = setInterval(draw, 250);
  });
}
