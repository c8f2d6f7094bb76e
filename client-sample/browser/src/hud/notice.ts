import type { CloseCode, Status } from '@fulcrum/client';

import { byId, element } from './dom.js';

const needsToken = new Set<CloseCode>([
  'tokenRequired',
  'badToken',
  'tokenExpired',
  'wrongRoom',
  'wrongAudience',
  'revoked',
]);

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
      return showNotice('Not connected', status.cause.message, retryForm(status.cause.code));
  }
}

function retryForm(code: CloseCode): HTMLElement {
  const token = element('input', {
    type: 'password',
    placeholder: 'Token',
    ariaLabel: 'Token',
    hidden: !needsToken.has(code),
  });
  const onsubmit = (event: Event): void => {
    event.preventDefault();
    if (token.value) location.hash = new URLSearchParams({ token: token.value }).toString();
    else location.reload();
  };
  return element('form', { onsubmit }, token, element('button', {}, 'Join'));
}
