// A game's models, from the scene to a client's download.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';

import { gameFolder } from '../support/art.js';
import { load, scratchFolder, until } from '../support/project.js';
import { emptySpace, startServer } from '../support/server.js';

const { Client } = await load(['./index']);
const shape = { type: 'sphere', radius: 1 };

function game() {
  const model = { file: 'crate.glb', position: [0, -1, 0], scale: [1, 2, 3] };
  return gameFolder(['crate', 'rocket', 'rock'], {
    'scene.json': {
      ...emptySpace,
      rules: 'rules.lua',
      assets: ['rocket.glb'],
      bodies: [{ name: 'crate', shape, position: [9, 0, 0], model }],
    },
    'rules.lua': `function on_message(player, file)
      local ok, why = pcall(room.spawn, {name = file, shape = {type = "sphere", radius = 1}, model = file})
      if not ok then room.set("refusal", why) end
    end`,
  });
}

async function enter(t, server) {
  const client = new Client(server.url, { reconnect: false });
  t.after(() => client.close());
  const named = (name) =>
    until(name, () => [...client.bodies.values()].find((b) => b.name === name));
  return { client, named, crate: await named('crate') };
}

const download = async (url) => Buffer.from(await (await fetch(url)).arrayBuffer());

describe('assets', () => {
  it('are served by content, and nothing else of the folder is', async (t) => {
    const folder = game();
    const server = await startServer(t, folder);
    const { client, crate, named } = await enter(t, server);
    const { url, ...placing } = crate.model;
    assert.deepEqual(placing, {
      file: 'crate.glb',
      position: [0, -1, 0],
      rotation: [0, 0, 0, 1],
      scale: [1, 2, 3],
      parts: undefined,
    });
    assert.equal(client.ownBody?.model, undefined);

    const { headers } = await fetch(url, { method: 'HEAD' });
    assert.equal(headers.get('content-type'), 'model/gltf-binary');
    assert.match(headers.get('cache-control'), /immutable/);
    const again = await fetch(url, { headers: { 'If-None-Match': headers.get('etag') } });
    assert.equal(again.status, 304);
    const geometry = (glb) => glb.subarray(20 + glb.readUInt32LE(12));
    assert.deepEqual(
      geometry(await download(url)),
      geometry(readFileSync(join(folder, 'crate.glb'))),
    );
    for (const path of [
      'rules.lua',
      'assets/rules.lua',
      'assets/crate.glb',
      'assets/..%2Frules.lua',
    ])
      assert.equal((await fetch(server.url + path)).status, 404, path);

    client.send('rocket.glb');
    assert.equal((await fetch((await named('rocket.glb')).model.url)).status, 200);
    client.send('rock.glb');
    assert.match(
      await until('a refusal', () => client.room.properties.refusal),
      /model.*rock\.glb/,
    );
  });

  it('stay with a stored match after its files have changed', async (t) => {
    const [folder, data] = [game(), scratchFolder()];
    const env = { FULCRUM_DATA: data, FULCRUM_CHECKPOINT_INTERVAL: '0.1' };
    const server = await startServer(t, folder, env);
    const { url } = (await enter(t, server)).crate.model;
    const before = await download(url);
    await until('it is stored', () =>
      readdirSync(join(data, 'checkpoints')).includes('default.checkpoint'),
    );
    await server.kill();

    writeFileSync(join(folder, 'crate.glb'), readFileSync(join(folder, 'rock.glb')));
    writeFileSync(join(data, 'assets/unused.glb'), '');
    await server.start();
    assert.equal((await enter(t, server)).crate.model.url, url);
    assert.deepEqual(await download(url), before);
    assert.equal(readdirSync(join(data, 'assets')).length, 2);
  });
});
