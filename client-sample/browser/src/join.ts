import { Client } from '@fulcrum/client';

import { asObject, asText } from './settings.js';

/** Storage throws in some private windows and frames, where a reload then takes a new seat. */
function storage(): Storage | undefined {
  try {
    return sessionStorage;
  } catch {
    return undefined;
  }
}

/** The token that the page has joined with, or tried to. */
let token = '';

/** Whether the page asked for more than to be a guest in the default room. */
export function asksForRoom(): boolean {
  return token !== '' || new URLSearchParams(location.search).has('room');
}

/** Loads the page again with another token, which names its own room, or with none as a guest. */
export function rejoin(newToken: string): void {
  const address = new URL(location.href);
  for (const key of ['room', 'game']) address.searchParams.delete(key);
  address.hash = new URLSearchParams({ token: newToken }).toString();
  history.replaceState(null, '', address);
  location.reload();
}

/** The page's address for a game or one of its rooms, with the player's other choices kept. */
export function addressOf({ game, room }: { game: string; room?: string }): string {
  const query = new URLSearchParams(location.search);
  query.set('game', game);
  if (room) query.set('room', room);
  else query.delete('room');
  return `${location.pathname}?${query.toString()}`;
}

/** For `?game=`, has the server find a seat, and adds its room to the address. Gives any refusal. */
export async function findRoom(): Promise<string | undefined> {
  const query = new URLSearchParams(location.search);
  const game = query.get('game');
  if (game === null || query.has('room')) return undefined;
  try {
    const headers = { 'Content-Type': 'application/json' };
    const body = JSON.stringify({ game });
    const answer = await fetch('v1/join', { method: 'POST', headers, body });
    const { room, error } = asObject(await answer.json());
    if (typeof room !== 'string') return asText(error);
    history.replaceState(null, '', addressOf({ game, room }));
    return undefined;
  } catch (error) {
    return `no seat was found: ${String(error)}`;
  }
}

/**
 * Joins as the page's address says: `?room=`, `?name=`, `?spectate`, `?predict=0` and `#token=`.
 * The token is in the fragment because browsers never send that.
 */
export function join(): Client {
  const seatKey = `seat:${location.pathname}${location.search}`;
  const query = new URLSearchParams(location.search);
  const given = new URLSearchParams(location.hash.slice(1)).get('token');
  if (given !== null) history.replaceState(null, '', location.pathname + location.search);
  addEventListener('hashchange', () => location.reload());

  // The seat is stored only between leaving and loading, or a duplicated tab would take it over.
  const seat = new URLSearchParams(given !== null ? '' : (storage()?.getItem(seatKey) ?? ''));
  storage()?.removeItem(seatKey);
  token = given ?? seat.get('token') ?? '';

  const client = new Client(new URL('ws', location.href), {
    token,
    resumeKey: seat.get('resumeKey') || undefined,
    room: query.get('room') ?? undefined,
    name: query.get('name') ?? undefined,
    spectate: query.has('spectate'),
    predict: query.get('predict') !== '0',
  });
  addEventListener('pagehide', () => {
    const resumeKey = client.status.state === 'closed' ? '' : (client.resumeKey ?? '');
    storage()?.setItem(seatKey, new URLSearchParams({ token, resumeKey }).toString());
    client.close({ keepSeat: true });
  });
  addEventListener('pageshow', ({ persisted }) => persisted && location.reload());
  return client;
}
