import { Client } from '@fulcrum/client';

const seatKey = `seat:${location.pathname}${location.search}`;

/** Storage throws in some private windows and frames, where a reload then takes a new seat. */
function storage(): Storage | undefined {
  try {
    return sessionStorage;
  } catch {
    return undefined;
  }
}

/**
 * Joins as the page's address says: `?room=`, `?name=`, `?spectate` and `#token=`. The token is in
 * the fragment because browsers never send that.
 */
export function join(): Client {
  const query = new URLSearchParams(location.search);
  const given = new URLSearchParams(location.hash.slice(1)).get('token');
  if (given) history.replaceState(null, '', location.pathname + location.search);
  addEventListener('hashchange', () => location.reload());

  // The seat is stored only between leaving and loading, or a duplicated tab would take it over.
  const seat = new URLSearchParams(given ? '' : (storage()?.getItem(seatKey) ?? ''));
  storage()?.removeItem(seatKey);
  const token = given ?? seat.get('token') ?? '';

  const client = new Client(new URL('ws', location.href), {
    token,
    resumeKey: seat.get('resumeKey') || undefined,
    room: query.get('room') ?? undefined,
    name: query.get('name') ?? undefined,
    spectate: query.has('spectate'),
  });
  addEventListener('pagehide', () => {
    const resumeKey = client.status.state === 'closed' ? '' : (client.resumeKey ?? '');
    storage()?.setItem(seatKey, new URLSearchParams({ token, resumeKey }).toString());
    client.close({ keepSeat: true });
  });
  addEventListener('pageshow', ({ persisted }) => persisted && location.reload());
  return client;
}
