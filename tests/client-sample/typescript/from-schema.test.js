// A client made of the `ws` package and flatc's output, with nothing of Fulcrum's SDK.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';

import WebSocket from 'ws';

import { load, root, scratchFolder, until } from '../support/project.js';
import { emptySpace, startServer } from '../support/server.js';

const generated = scratchFolder();
const schemas = ['shape', 'definitions', 'game', 'link'].map((name) =>
  join(root, `protocol/schemas/${name}.fbs`),
);
execFileSync(process.env.FLATC ?? 'flatc', ['--ts', '-o', generated, ...schemas]);
const [fb, link] = await Promise.all(
  ['fulcrum/fb', 'fulcrum/link'].map((folder) => {
    const files = readdirSync(join(generated, folder)).map((file) => `./${folder}/${file}`);
    return load(['flatbuffers', ...files], generated);
  }),
);

function hello(spectate) {
  const builder = new link.Builder();
  link.Hello.startHello(builder);
  link.Hello.addVersion(builder, 1);
  link.Hello.addSpectate(builder, spectate);
  const body = link.Hello.endHello(builder);
  const message = link.LinkMessage.createLinkMessage(builder, link.LinkBody.Hello, body);
  link.LinkMessage.finishLinkMessageBuffer(builder, message);
  return builder.asUint8Array();
}

function impulse(welcome, x) {
  const builder = new fb.Builder();
  fb.Push.startPush(builder);
  fb.Push.addNumber(builder, welcome.lastPush() + 1);
  fb.Push.addTick(builder, welcome.tick());
  fb.Push.addVector(builder, fb.Vec3.createVec3(builder, x, 0, 0));
  fb.Push.addMode(builder, fb.ForceMode.Impulse);
  const pushes = fb.Inputs.createPushesVector(builder, [fb.Push.endPush(builder)]);
  fb.Inputs.startInputs(builder);
  fb.Inputs.addNumber(builder, 1);
  fb.Inputs.addTick(builder, welcome.tick());
  fb.Inputs.addPushes(builder, pushes);
  const message = fb.Message.createMessage(
    builder,
    fb.Content.Inputs,
    fb.Inputs.endInputs(builder),
  );
  fb.Message.finishMessageBuffer(builder, message);
  return builder.asUint8Array();
}

async function enter(t, server, spectate) {
  const socket = new WebSocket(`ws://127.0.0.1:${server.port}/ws`);
  t.after(() => socket.terminate());
  const peer = { pongs: [] };
  let pings = 0;
  socket.on('error', () => {});
  socket.on('pong', (data) => peer.pongs.push(String(data)));
  socket.on('message', (data) => {
    const buffer = new fb.ByteBuffer(new Uint8Array(data));
    if (!fb.Message.bufferHasIdentifier(buffer)) return;
    const message = fb.Message.getRootAsMessage(buffer);
    if (message.contentType() === fb.Content.Welcome)
      peer.welcome = message.content(new fb.Welcome());
    if (message.contentType() !== fb.Content.Snapshot) return;
    const snapshot = message.content(new fb.Snapshot());
    if (snapshot.ownLength() > 0) peer.own = snapshot.own(0);
    if (snapshot.plainLength() > 0) peer.plain = snapshot.plain(0);
  });
  /** Sends seven bytes to a frame, with a ping in the middle of the message. */
  peer.send = (bytes) => {
    for (let at = 0; at < bytes.length; at += 7) {
      socket.send(bytes.subarray(at, at + 7), { binary: true, fin: at + 7 >= bytes.length });
      if (at === 7) socket.ping(`${pings++}`);
    }
  };
  await once(socket, 'open');
  peer.send(hello(spectate));
  await until('the room welcomes the client', () => peer.welcome);
  return peer;
}

test('generated code is enough to play and to watch, in fragments and with pings', async (t) => {
  const server = await startServer(t, emptySpace);
  const [player, spectator] = [await enter(t, server, false), await enter(t, server, true)];
  player.send(impulse(player.welcome, 4));

  await until('the impulse has acted', () => player.own?.velocity().x() === 4);
  await until(
    'the spectator sees it',
    () => spectator.plain?.x() > spectator.welcome.stepsPerMetre(),
  );
  assert.equal(spectator.plain.id(), player.own.body().id());
  assert.deepEqual(player.pongs, ['0', '1']);
});
