// Movement scripts in the WebAssembly module.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';

import { buildFolder, load, root, scratchFolder, until } from '../support/project.js';
import { startServer } from '../support/server.js';

const { Client } = await load(['./index']);
const { replay } = await load(['./replay.js'], join(root, 'tests/client-sample/support'));

/** A copy of the manual's rocket launcher, which the server watches. */
async function play(t) {
  const folder = scratchFolder();
  cpSync(join(root, 'docs/examples/movement/rockets'), folder, { recursive: true });
  const client = new Client((await startServer(t, folder, { FULCRUM_WATCH: '1' })).url);
  t.after(() => client.close());
  client.addedLagMs = 200;
  const draw = (what, probe) => until(what, () => (client.update(), probe()));
  await draw('the player is predicted', () => client.ownBody?.predicted);
  const save = (code) =>
    writeFileSync(join(folder, 'move.lua'), `return function(body, input, state)\n${code} end`);
  return { client, draw, save };
}

test('the module gives the bits of the server, so it is never corrected', async () => {
  const logs = scratchFolder();
  execFileSync(join(buildFolder, 'bin/bench_movement'), ['--log', logs, '10', '1']);
  assert.equal(readdirSync(logs).length, 5);
  for (const name of readdirSync(logs)) {
    const frames = (await replay(readFileSync(join(logs, name), 'utf8'))).slice(-600);
    assert.ok(
      frames.every(
        ({ bodies, corrections }) => bodies > 0 && corrections === frames[0].corrections,
      ),
      name,
    );
  }
});

test('a rocket, its effect and the state answer at once, and the server takes over', async (t) => {
  const { client, draw } = await play(t);
  const { controller } = client.ownBody;
  assert.deepEqual([controller.type, controller.base.type], ['script', 'character']);
  const [effects, rockets] = [[], []];
  client.on('event', (event) => event.type === 'effect' && effects.push(event));
  client.on('spawn', (body) => body.name === 'rocket' && rockets.push(body));

  client.hold({ buttons: 1, aim: { yaw: 0, pitch: 0.6 } });
  await draw('it has fired', () => effects.length > 0);
  client.hold({});
  assert.deepEqual([effects[0].name, effects[0].predicted], ['burst', true]);
  assert.equal(effects[0].data.at.length, 3);
  assert.ok(client.ownBody.state.rockets < 4.5);
  assert.ok(rockets[0].provisional);
  assert.equal(rockets[0].extras.colour, 'orange');

  await draw("the server's rocket has come", () => rockets.some((body) => !body.provisional));
  assert.equal(rockets.at(-1).replaces.id, rockets[0].id);
  assert.ok(!client.bodies.has(rockets[0].id));
  await draw('it has gone', () => !client.bodies.has(rockets.at(-1).id));
  assert.equal(effects.length, 1);
});

test('a saved script reaches a playing client, and one that never ends does not hang it', async (t) => {
  const { client, draw, save } = await play(t);
  const body = client.ownBody;
  save('body:drive() state.edition = 2');
  await draw('it runs the new one', () => body.state.edition === 2 && body.predicted);
  assert.equal(body.state.rockets, 5);

  save('while true do end');
  await draw('it interpolates', () => !body.predicted);
  assert.match(client.stats.prediction.scriptError, /^move\.lua:2: ran out of/);
  save('local function f(n) return tostring(table.sort({ 1, 2 }, f)) end f()');
  await draw('it is too deep', () =>
    /^move\.lua:2:.*overflow/.test(client.stats.prediction.scriptError),
  );

  save('body:drive() state.edition = 3');
  await draw('it predicts again', () => body.state.edition === 3 && body.predicted);
  assert.equal(client.ownBody, body);
});
