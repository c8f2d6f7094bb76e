// The SDK in Node, against the real server.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import test from 'node:test';

import { load, scratchFile, until } from '../support/project.js';
import { emptySpace, signToken, startServer } from '../support/server.js';

const { Client } = await load(['./index']);
const secret = 'a secret of at least thirty-two bytes';

function open(t, url, options) {
  const client = new Client(url, options);
  t.after(() => client.close());
  return client;
}

async function play(t, url, options) {
  const client = open(t, url, options);
  await client.joined();
  await until('the player has a body', () => client.ownBody);
  return client;
}

/** Passes connections on to the server, and can cut them. */
async function startRelay(t, server) {
  const sockets = [];
  const relay = createServer((near) => {
    const far = connect(server.port, '127.0.0.1');
    for (const socket of [near, far]) sockets.push(socket.on('error', () => {}));
    near.pipe(far).pipe(near);
  }).listen(0, '127.0.0.1');
  await once(relay, 'listening');
  const cut = () => sockets.splice(0).forEach((socket) => socket.destroy());
  t.after(() => relay.close(cut()));
  return { url: `ws://127.0.0.1:${relay.address().port}`, cut };
}

test('a push acts once though its connection breaks', async (t) => {
  const relay = await startRelay(t, await startServer(t, emptySpace));
  const client = await play(t, relay.url);
  const push = (speed) => client.addForce([speed, 0, 0], { mode: 'impulse' });
  assert.ok(push(1));
  await until('the first has acted', () => client.ownBody.velocity?.[0] > 0.5);
  assert.ok(push(2));
  relay.cut();
  await until('the client has noticed', () => client.status.state === 'reconnecting');
  assert.equal(push(8), false);
  await client.joined();
  assert.ok(push(4));
  await until('the last has acted', () => client.ownBody?.velocity?.[0] > 4.5);
  assert.ok(Math.abs(client.ownBody.velocity[0] - 7) < 1e-4);
});

test('10 N for 60 ticks and an impulse of 5 N s leave 1 kg at 15 m/s, through lag', async (t) => {
  const client = await play(t, (await startServer(t, emptySpace)).url);
  client.addedLagMs = 100;
  client.addForce([10, 0, 0], { ticks: 60 });
  client.addForce([5, 0, 0], { mode: 'impulse' });
  client.addTorque([0, 0.2, 0], { mode: 'impulse' });
  await until('the force has been spent', () => client.ownBody.velocity?.[0] > 14.9);
  const x = client.ownBody.position[0];
  await until(
    'the body has flown on',
    () => (client.update(), client.ownBody.position[0] > x + 20),
  );
  assert.ok(Math.abs(client.ownBody.velocity[0] - 15) < 1e-3);
  // A solid ball's inertia is 2/5 m r^2 = 0.1 kg m^2.
  assert.ok(Math.abs(client.ownBody.angularVelocity[1] - 2) < 1e-3);
  await until('the lag is measured', () => client.stats.roundTripMs > 95);
});

test('what the server would refuse, or take for something else, throws with the cause', async (t) => {
  const client = await play(t, (await startServer(t, emptySpace)).url);
  const up = [0, 1, 0];
  assert.throws(() => client.hold({ force: [NaN, 0, 0] }), /force must be three finite numbers/);
  assert.throws(() => client.hold({ frame: 'local' }), /frame must be one of world, body/);
  assert.throws(() => client.hold({ buttons: NaN }), /buttons must be finite/);
  assert.throws(() => (client.addedLagMs = NaN), /addedLagMs must be from 0/);
  assert.throws(() => client.addForce(up, { mode: 'velocity_change' }), /velocityChange/);
  assert.throws(() => client.addTorque(up, { ticks: -1 }), /ticks must be a whole number/);
  assert.throws(() => client.send('a', 'é'.repeat(7500)), /at most 15000 bytes/);
  assert.throws(() => client.send('a', { not: 'text' }), /data must be a string/);
});

test('a client that is closed as it rejoins stays closed', async (t) => {
  const relay = await startRelay(t, await startServer(t, emptySpace));
  const client = await play(t, relay.url);
  client.on('remove', () => client.close());
  relay.cut();
  await until('the old body has gone', () => client.bodies.size === 0);
  assert.equal(client.status.state, 'closed');
});

test('plain and packed clients come to rest on the same world', async (t) => {
  const server = await startServer(t, 'cubes');
  const watchers = ['plain', 'packed'].map((encoding) =>
    open(t, server.url, { encoding, spectate: true }),
  );
  const player = await play(t, server.url);
  await until('all have every body', () => watchers.every(({ bodies }) => bodies.size === 902));
  const awake = (client) => (
    client.update(),
    [...client.bodies.values()].filter((b) => b.type === 'dynamic' && !b.asleep)
  );

  player.hold({ force: [0, 0, -200] });
  await until('cubes are flying', () => watchers.every((client) => awake(client).length > 8));
  player.hold({});
  await until('all rest', () =>
    [player, ...watchers].every((client) => awake(client).length === 0),
  );

  for (const { id, position, rotation } of watchers[0].bodies.values()) {
    const other = watchers[1].bodies.get(id);
    assert.deepEqual([other.position, other.rotation], [position, rotation]);
  }
  watchers[1].bodies.get(player.ownBody.id).position.forEach((metres, axis) => {
    assert.ok(Math.abs(metres - player.ownBody.position[axis]) <= 0.5 / 512);
  });
});

test('players and their bodies are announced as they come and go', async (t) => {
  const server = await startServer(t, emptySpace);
  const first = await play(t, server.url);
  const heard = new Set();
  first.on('spawn', ({ shape }) => heard.add(`spawn ${shape.type}`));
  first.on('remove', ({ shape }) => heard.add(`remove ${shape.type}`));
  first.on('event', ({ type, player }) => heard.add(`${type} ${player?.name}`));
  const second = await play(t, server.url, { name: 'Zoë' });
  await until(
    'the newcomer is seen',
    () => heard.has('spawn sphere') && heard.has('playerJoined Zoë'),
  );
  second.close();
  // Well within the grace period, which one who leaves does not get.
  await until(
    'they are gone',
    () => heard.has('remove sphere') && heard.has('playerLeft Zoë'),
    8000,
  );
  assert.equal(first.players.size, 1);
});

test('a token admits, and a refusal says why', async (t) => {
  const { url } = await startServer(t, emptySpace, { FULCRUM_SECRET: secret });
  for (const [token, code] of [
    [undefined, 'tokenRequired'],
    ['nonsense', 'badToken'],
    [signToken(`not ${secret}`, { sub: 'a' }), 'badToken'],
    [signToken(secret, { sub: 'a', exp: 1000 }), 'tokenExpired'],
  ]) {
    const refused = open(t, url, { token });
    await assert.rejects(refused.joined(), { name: 'Disconnect', code, message: /token/ });
    assert.equal(refused.status.state, 'closed');
  }
  const player = await play(t, url, { token: async () => signToken(secret, { sub: 'a' }) });
  assert.equal(player.room.mayDebug, false);

  const developer = open(t, url, { token: signToken(secret, { sub: 'b', role: 'debugger' }) });
  let data;
  developer.on('debug', (latest) => (data = latest));
  developer.watch({ bodies: true });
  await until('debug data comes', () => data?.bodies.has(player.ownBody.id));
  assert.equal(data.bodies.get(player.ownBody.id).mass, 1);
});

for (const who of ['guest', 'token holder']) {
  test(`a ${who} keeps their body through a cut, and rejoins a restarted server`, async (t) => {
    const guest = who === 'guest';
    const server = await startServer(t, emptySpace, guest ? {} : { FULCRUM_SECRET: secret });
    const relay = await startRelay(t, server);
    const client = await play(
      t,
      relay.url,
      guest ? {} : { token: signToken(secret, { sub: 'a' }) },
    );
    client.addForce([3, 0, 0], { mode: 'impulse' });
    await until('the body moves', () => client.ownBody.velocity?.[0] === 3);

    relay.cut();
    await until('the cut is noticed', () => client.status.state === 'reconnecting');
    await until('the body is back', () => client.room && client.ownBody?.velocity?.[0] === 3);
    client.addForce([1, 0, 0], { mode: 'impulse' });
    await until('pushes still count', () => client.ownBody.velocity[0] === 4);

    await server.kill();
    relay.cut();
    await server.start();
    await until('a new body is given', () => client.room && client.ownBody?.position[0] === 0);
    client.hold({ force: [-10, 0, 0] });
    await until('it can be driven', () => client.ownBody.velocity?.[0] < -1);
  });
}

test('a resume key takes its seat back, and a lapsed one joins afresh with a new token', async (t) => {
  const { url } = await startServer(t, emptySpace, { FULCRUM_SECRET: secret });
  let fetched = 0;
  const token = () => signToken(secret, { sub: `player ${++fetched}` });
  const first = await play(t, url, { token });
  const [seat, { resumeKey }] = [first.room.player, first];
  first.close({ keepSeat: true });

  const second = await play(t, url, { token, resumeKey });
  assert.deepEqual([second.room.player, fetched], [seat, 1]);
  const watcher = await play(t, url, { token });
  second.close();
  await until('the seat has gone', () => !watcher.players.has(seat));

  const third = await play(t, url, { token, resumeKey, reconnect: false });
  assert.deepEqual([third.room.player === seat, fetched], [false, 3]);
});

test('a message whose seat has gone is given back', async (t) => {
  const client = await play(t, (await startServer(t, emptySpace)).url);
  const heard = [];
  client.on('unconfirmed', (message) => heard.push(message));
  assert.ok(client.send('buy', 'é'));
  client.close();
  assert.deepEqual(heard, [{ name: 'buy', data: 'é' }]);
});

test('a guest can keep their seat too', async (t) => {
  const { url } = await startServer(t, emptySpace);
  const first = await play(t, url);
  const seat = first.room.player;
  first.close({ keepSeat: true });
  assert.equal((await play(t, url, { resumeKey: first.resumeKey })).room.player, seat);
});

test('a client waits for its server, and for a token that it could not get at first', async (t) => {
  const server = await startServer(t, emptySpace);
  await server.kill();
  let fetched = 0;
  const token = () => (fetched++ === 0 ? Promise.reject(new Error('no token yet')) : '');
  const client = open(t, server.url, { token });
  client.hold({ force: [10, 0, 0] });
  await assert.rejects(client.joined(), { code: 'connectionLost', message: 'no token yet' });
  await until('it has tried the server', () => /not reach/.test(client.status.cause.message));
  assert.equal(client.status.state, 'reconnecting');
  await server.start();
  await until('what was held acts', () => client.ownBody?.velocity[0] > 0);
});

test('a server that is not there is named', async (t) => {
  const server = await startServer(t, emptySpace);
  await server.kill();
  const client = open(t, server.url, { reconnect: false });
  await assert.rejects(client.joined(), { code: 'connectionLost', message: /could not reach ws:/ });
});

test('at 150 ms, shots at a fast target are judged on the frame that was shown', async (t) => {
  // The held force carries the aim. The target is 20 cm wide, and moves 50 cm a tick.
  const rules = scratchFile(
    'rules.lua',
    `function on_tick()
       for _, player in ipairs(room.players()) do
         if player:pressed(0) then
           local from, along = {player.input.force.x, 0, -10}, {0, 0, -100}
           player:send("shot", {room.cast_ray(from, along, {seen_by = player}) ~= nil,
                                room.cast_ray(from, along) ~= nil})
         end
       end
     end`,
  );
  const shape = { type: 'sphere', radius: 0.1 };
  const bodies = [{ name: 'target', shape, position: [0, 0, -20], velocity: [30, 0, 0] }];
  const client = await play(t, (await startServer(t, { ...emptySpace, bodies, rules })).url);
  client.addedLagMs = 150;
  const target = [...client.bodies.values()].find(({ name }) => name === 'target');
  const shots = [];
  client.on('event', ({ name, data }) => name === 'shot' && shots.push(data));

  // The server needs a moment to measure the new delay, and a busy machine may spoil a shot.
  await until('five shots in a row have hit with compensation alone', async () => {
    const fired = shots.length;
    client.update();
    client.hold({ buttons: 1, force: [target.position[0], 0, 0] });
    await until('the shot is judged', () => shots.length > fired);
    client.update();
    client.hold({});
    const released = client.tick;
    await until('the release is sent', () => (client.update(), client.tick > released + 3));
    return shots.length >= 5 && shots.slice(-5).every((shot) => shot === '[true,false]');
  });
});

test('a player has the properties that this client may see', async (t) => {
  const rules = scratchFile(
    'rules.lua',
    `function on_join(player)
       player:set("coins", {gold = 3}, "owner")
       player:set("rank", player.id)
     end
     function on_message(player) player:set("rank", nil) end`,
  );
  const server = await startServer(t, { ...emptySpace, rules });
  const [first, second] = [await play(t, server.url), await play(t, server.url)];
  const seen = (client) => client.players.get(first.room.player)?.properties;
  await until('both have the rank', () => seen(first)?.rank && seen(second)?.rank);
  assert.deepEqual({ ...seen(first) }, { coins: { gold: 3 }, rank: 1 });
  assert.deepEqual({ ...seen(second) }, { rank: 1 });
  first.send('retire', '');
  await until('the rank has gone', () => !('rank' in seen(second)));
});

test('a body that the rules change stays the same object, and its successor does not', async (t) => {
  const rules = scratchFile(
    'rules.lua',
    `function on_message(player, name)
       if name == "give" then room.body("spare"):set_owner(player) end
       if name == "change" then player.body:change({shape = {type = "box", half_extents = {1, 1, 1}}}) end
       if name == "replace" then
         room.body("spare"):remove()
         room.spawn({shape = {type = "sphere", radius = 2}}, {name = "next", position = {0, -9, 0}})
       end
     end`,
  );
  const bodies = [{ name: 'spare', shape: { type: 'sphere', radius: 1 }, position: [0, -9, 0] }];
  const client = await play(t, (await startServer(t, { ...emptySpace, bodies, rules })).url);
  const named = (name) => [...client.bodies.values()].find((body) => body.name === name);
  const [own, spare] = [client.ownBody, await until('all have come', () => named('spare'))];
  const { position, properties } = own;
  const heard = [];
  for (const name of ['remove', 'spawn', 'changed']) {
    client.on(name, (body) => body === own && heard.push(`${name} ${body.shape.type}`));
  }

  client.send('give');
  await until('the player has two bodies', () => spare.owner === own.owner);
  client.send('change');
  await until('the held object has its new shape', () => own.shape.type === 'box');
  assert.deepEqual(heard, ['remove sphere', 'spawn box']);
  assert.ok(client.ownBody === own && own.properties === properties);
  client.addForce([5, 0, 0], { mode: 'impulse' });
  await until('the held position moves', () => (client.update(), position[0] > 0.1));

  const drawn = [...position];
  client.send('change');
  await until('it has changed again', () => heard.length === 3);
  assert.equal(heard[2], 'changed box');
  assert.deepEqual(position, drawn, 'the view must not jump to the present');

  client.send('replace');
  assert.notEqual(await until('the successor has come', () => named('next')), spare);
  assert.equal(spare.name, 'spare');
});
