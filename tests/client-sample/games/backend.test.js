// The bundled games, while a backend changes their rooms.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import test from 'node:test';

import { load, root, until } from '../support/project.js';
import { startServer } from '../support/server.js';

const { Client } = await load(['./index']);
const token = 'an-admin-token-of-thirty-two-bytes';

for (const game of ['arena', 'cubes', 'football', 'playground', 'race', 'space']) {
  test(`${game} goes on when a player's body is removed`, async (t) => {
    const folder = join(root, 'server/games', game);
    const { url } = await startServer(t, folder, { FULCRUM_ADMIN_TOKEN: token });
    const call = (method, path) =>
      fetch(`${url}v1/rooms/default/${path}`, {
        method,
        headers: { authorization: `Bearer ${token}` },
      });
    const client = new Client(url);
    t.after(() => client.close());
    const body = await until('the player has a body', () => client.ownBody);

    assert.ok((await call('DELETE', `bodies/${body.id}`)).ok);
    await until('it has gone', () => client.ownBody !== body);
    client.hold({ buttons: 1 });
    const end = (client.update(), client.tick + 30);
    await until('the button has been pressed', () => (client.update(), client.tick > end));
    const { events } = await (await call('GET', 'events?follow=false')).json();
    assert.deepEqual(
      [...new Set(events.map(({ type, error }) => error ?? type))].filter(
        (type) => type !== 'sensor',
      ),
      ['room_opened', 'player_joined'],
    );
  });
}
