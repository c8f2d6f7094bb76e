import type { Status } from '@fulcrum/client';

import { addressOf, asksForRoom, rejoin } from '../join.js';
import { byId, element } from './dom.js';
import { gameLinks } from './games.js';

export function showNotice(title: string, detail: string, ...more: Node[]): void {
  const sentence = detail.replace(/^./, (first) => first.toUpperCase());
  const notice = byId('notice');
  notice.replaceChildren(
    element('h2', {}, title),
    element('p', { className: 'dim' }, sentence),
    ...more,
  );
  notice.hidden = false;
}

export function showStatus(status: Status): void {
  switch (status.state) {
    case 'connecting':
      return showNotice('Joining…', '');
    case 'playing':
      byId('notice').hidden = true;
      return;
    case 'reconnecting':
      return showNotice('Reconnecting…', status.cause.message);
    case 'closed':
      if (status.cause.code === 'left') return;
      return showRefusal(status.cause.message);
  }
}

/** It becomes the front page, if the server has games for guests. */
export function showRefusal(cause: string): void {
  if (document.pointerLockElement) document.exitPointerLock();
  showNotice('Not connected', cause, retryForm());
  void gameLinks().then((links) => {
    if (links.length === 0) return;
    const game = new URLSearchParams(location.search).get('game');
    const again = game
      ? [element('a', { href: addressOf({ game }), className: 'again' }, 'Play again')]
      : [];
    const list = element('nav', { className: 'games' }, ...links);
    showNotice('Choose a game', location.search === '' ? '' : cause, ...again, list);
    byId('games').hidden = true;
  });
}

/** Whatever the refusal, another token or another room may get past it. */
function retryForm(): HTMLElement {
  const token = element('input', { type: 'password', placeholder: 'Token', ariaLabel: 'Token' });
  const onsubmit = (event: Event): void => {
    event.preventDefault();
    if (token.value.trim()) rejoin(token.value.trim());
    else location.reload();
  };
  const asGuest = element(
    'button',
    { type: 'button', className: 'minor', hidden: !asksForRoom(), onclick: () => rejoin('') },
    'Be a guest',
  );
  return element('form', { onsubmit }, token, element('button', {}, 'Join'), asGuest);
}
