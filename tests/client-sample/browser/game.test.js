// What makes the viewer a game: models, mouse look, and what the rules put on the screen.
import assert from 'node:assert/strict';
import { after, before, describe, it } from 'node:test';

import { PNG } from 'pngjs';

import { gameFolder } from '../support/art.js';
import { canvasShares, holds, launchBrowser, openPage } from '../support/browser.js';
import { until } from '../support/project.js';
import { startServer } from '../support/server.js';

const red = (r, g, b) => r > 120 && g < 70 && b < 70;
const green = (r, g, b) => g > r + 90 && g > b + 90;
const violet = (r, g, b) => r > g + 90 && b > g + 90;
const ground = { type: 'static', shape: { type: 'plane' } };
const capsule = { type: 'capsule', radius: 0.35, half_height: 0.55 };
const walker = (body) => ({
  body: { shape: capsule, ...body },
  spawn_points: [[0, 0.9, 0]],
  controller: { type: 'character' },
});

/** An upright square of 2 m with a red texture, as scenery; and a wall of the same with no mesh. */
const level = {
  'square.bin': new Uint8Array(
    new Float32Array([-1, 0, 0, 1, 0, 0, -1, 2, 0, 1, 2, 0, 0, 0, 1, 0, 0, 1, 1, 1]).buffer,
  ),
  'red.png': PNG.sync.write({ width: 1, height: 1, data: Buffer.from([255, 0, 0, 255]) }),
  'level.gltf': {
    asset: { version: '2.0' },
    buffers: [{ uri: 'square.bin', byteLength: 80 }],
    bufferViews: [
      { buffer: 0, byteLength: 48 },
      { buffer: 0, byteOffset: 48, byteLength: 32 },
    ],
    accessors: [
      {
        bufferView: 0,
        componentType: 5126,
        count: 4,
        type: 'VEC3',
        min: [-1, 0, 0],
        max: [1, 2, 0],
      },
      { bufferView: 1, componentType: 5126, count: 4, type: 'VEC2' },
    ],
    images: [{ uri: 'red.png' }],
    textures: [{ source: 0 }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 }, metallicFactor: 0 } }],
    meshes: [
      { primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, mode: 5, material: 0 }] },
    ],
    extensions: { KHR_implicit_shapes: { shapes: [{ type: 'box', box: { size: [2, 2, 2] } }] } },
    nodes: [
      { name: 'poster', mesh: 0, translation: [1, 0, 0] },
      {
        translation: [-2, 0, 0],
        rotation: [0, 0.6, 0, 0.8],
        extras: { colour: 'magenta' },
        extensions: { KHR_physics_rigid_bodies: { collider: { geometry: { shape: 0 } } } },
      },
    ],
  },
};

describe('a game in the viewer', () => {
  let browser;
  before(async () => (browser = await launchBrowser()));
  after(() => browser.close());

  async function play(t, folder, viewport) {
    const page = await openPage(
      t,
      browser,
      `${(await startServer(t, folder)).url}?name=Ada`,
      viewport,
    );
    await holds(page, 'Boolean(window.fulcrum?.ownBody)');
    return page;
  }
  /** Waits for an expression, with a frame drawn before each try. */
  const drawn = (page, expression) =>
    until(expression, () => page.evaluate(`drawFrame().then(() => ${expression})`));

  it("draws a level's own meshes, and a character in its colour that walks", async (t) => {
    const scene = {
      levels: [{ file: 'level.gltf', position: [1, 0, -2], scale: 1.5 }],
      bodies: [ground],
      player: walker({ model: 'character.glb', extras: { colour: 'lime' } }),
    };
    const page = await play(t, gameFolder(['character'], { ...level, 'scene.json': scene }));
    const thigh = `stage.scene.getObjectByName('thigh_left')`;
    const poster = `stage.scene.getObjectsByProperty('type', 'Mesh').find((m) => m.material.map?.image.width === 1)`;
    await holds(page, `Boolean(${thigh} && ${poster})`);
    const shares = await canvasShares(page, { red, green, violet });
    assert.ok(shares.red > 0.02 && shares.green > 0.002 && !shares.violet, JSON.stringify(shares));
    const corner = await page.evaluate(`${poster}.localToWorld(stage.focus.clone().set(1, 2, 0))`);
    assert.ok(Math.hypot(corner.x - 4, corner.y - 3, corner.z + 2) < 0.01, JSON.stringify(corner));

    assert.ok(Math.abs(await page.evaluate(`${thigh}.rotation.x`)) < 0.1);
    await page.keyboard.down('s');
    await drawn(page, `${thigh}.rotation.x < -0.2`);
    assert.deepEqual(page.faults, []);
  });

  it("moves a belt's chevrons as its surface moves", async (t) => {
    const belt = {
      name: 'belt',
      type: 'static',
      shape: { type: 'box', half_extents: [3, 0.1, 3] },
    };
    const folder = gameFolder([], {
      'scene.json': {
        rules: 'rules.lua',
        bodies: [ground, { ...belt, position: [0, 0, -4] }],
        player: walker(),
      },
      'rules.lua': `function on_message(_, _, speed)
        room.body("belt"):change({ surface_velocity = { speed, 0, 0 } })
      end`,
    });
    const page = await play(t, folder);
    const yellow = (r, g, b) => r > 200 && g > 150 && b < 120;
    const share = async () => (await canvasShares(page, { yellow })).yellow;
    const run = async (speed) => {
      await page.evaluate(`fulcrum.send('', '${speed}')`);
      await holds(
        page,
        `[...fulcrum.bodies.values()].find((b) => b.name).surfaceVelocity?.[0] === ${speed || undefined}`,
      );
    };
    assert.equal(await share(), 0);
    await run(2);
    const first = await share();
    assert.ok(first > 0.005);
    await until('they have moved', async () => (await share()) !== first);
    await run(0);
    assert.equal(await share(), await share());
    assert.deepEqual(page.faults, []);
  });

  it('draws water, tints the view from under it, and follows its changes', async (t) => {
    const sea = { type: 'static', sensor: true, shape: { type: 'plane' }, position: [0, 0.3, 0] };
    const folder = gameFolder([], {
      'scene.json': {
        rules: 'rules.lua',
        bodies: [ground, { ...sea, name: 'sea', fluid: {}, extras: { colour: 'red' } }],
        player: walker(),
      },
      'rules.lua': `function on_message(_, name)
        if name == "flood" then room.body("sea"):teleport({ 0, 500, 0 })
        else room.body("sea"):change({ fluid = false }) end
      end`,
    });
    const page = await play(t, folder);
    const reddish = (r, g, b) => r > g + 40 && r > b + 30;
    const share = async () => (await canvasShares(page, { reddish })).reddish;
    await until('the ground is awash', async () => (await share()) > 0.3);
    assert.equal(await page.evaluate('stage.submergedIn'), undefined);
    await page.evaluate(`fulcrum.send('flood', '')`);
    await drawn(page, 'stage.submergedIn !== undefined');
    await page.evaluate(`fulcrum.send('drain', '')`);
    await until('it has gone', async () => (await share()) < 0.01);
    assert.deepEqual(page.faults, []);
  });

  it('aims with the mouse, shows gauges and a clock, and follows a spectated body', async (t) => {
    const rules = `
      function on_join(player)
        player.body:set("health", 100)
        room.set("countdown_to", room.time + 600)
      end
      function on_tick()
        for _, player in ipairs(room.players()) do
          room.set("aim", { player.input.aim_yaw, player.input.aim_pitch })
          if player:held(0) then player.body:set("health", 25) end
        end
      end
      function on_message(player, name, data) player:send(name, data) end`;
    const scene = {
      rules: 'rules.lua',
      bodies: [ground, { name: 'far', type: 'static', shape: capsule, position: [300, 1, 0] }],
      player: walker({ extras: { colour: 'lime' } }),
      extras: {
        view: 'first_person',
        buttons: [{ label: 'Fire', key: 'Mouse0' }],
        gauges: [{ property: 'health', label: '<b>', max: 100 }, { property: 'absent' }],
      },
    };
    const folder = gameFolder([], { 'scene.json': scene, 'rules.lua': rules });
    const page = await play(t, folder, { width: 400, height: 400 });
    await page.keyboard.press('h');
    assert.equal((await canvasShares(page, { green })).green, 0);
    assert.ok(Math.abs((await page.evaluate('stage.camera.position.y')) - 1.6) < 0.03);
    assert.equal(await page.locator('#gauges').textContent(), '<b>100');
    assert.match(await page.locator('#countdown').textContent(), /^(10:00|9:\d\d)$/);
    assert.ok(await page.locator('#crosshair').isVisible());

    await page.mouse.move(300, 250);
    await page.mouse.down();
    await holds(
      page,
      'Boolean(document.pointerLockElement) && fulcrum.ownBody.properties.health === 25',
    );
    await page.mouse.up();
    await drawn(page, `document.querySelector('.bar i').style.width === '25%'`);

    const aims = (yaw, pitch) =>
      holds(
        page,
        `Math.hypot(fulcrum.room.properties.aim[0] - ${yaw}, fulcrum.room.properties.aim[1] - ${pitch}) < 1e-4`,
      );
    await page.evaluate(`fulcrum.send('look', '[-1, 0, 0]')`);
    await aims(Math.PI / 2, 0);
    await page.evaluate(
      `dispatchEvent(new MouseEvent('mousemove', { movementX: 200, movementY: -100 }))`,
    );
    await aims(Math.PI / 2 - 0.5, 0.25);
    await page.keyboard.down('w');
    await holds(page, 'fulcrum.ownBody.velocity[0] < -2');
    const [x, , z] = await page.evaluate('fulcrum.ownBody.velocity');
    assert.ok(Math.abs(Math.atan2(-x, -z) - (Math.PI / 2 - 0.5)) < 0.01);

    await page.evaluate(`fulcrum.send('fulcrum.spectate',
      String([...fulcrum.bodies.values()].find(({ name }) => name === 'far').id))`);
    await drawn(page, 'Math.abs(stage.focus.x - 300) < 1');
    assert.equal(await page.locator('#crosshair').isVisible(), false);
    assert.deepEqual(page.faults, []);
  });

  it('draws a crouch, and then a rider and the wheels of the car that they drive', async (t) => {
    const car = {
      name: 'car',
      shape: { type: 'box', half_extents: [0.9, 0.3, 1.8] },
      position: [3, 0.7, 0],
      mass: 1000,
      model: 'car.glb',
      controller: { type: 'car' },
      seats: [{ position: [-0.4, 0.3, 0.25] }],
    };
    const folder = gameFolder(['car', 'character'], {
      'scene.json': {
        rules: 'rules.lua',
        bodies: [ground, car],
        player: walker({ model: 'character.glb' }),
        extras: { view: 'first_person' },
      },
      'rules.lua': 'function on_message(player) player:drive(room.body("car")) end',
    });
    const page = await play(t, folder, { width: 160, height: 120 });
    await page.keyboard.down('z');
    await drawn(page, 'Math.abs(stage.camera.position.y - (0.6 * 1.8 - 0.2)) < 0.02');
    await page.keyboard.up('z');

    await page.evaluate(`fulcrum.send('', '')`);
    await drawn(page, `stage.scene.getObjectByName('thigh_left')?.rotation.x > 1.4`);
    const steering = (n) => `stage.scene.getObjectByName('wheel_${n}')?.parent.rotation.y`;
    await page.keyboard.down('a');
    await drawn(page, `${steering(0)} > 0.2 && ${steering(2)} === 0`);
    assert.deepEqual(page.faults, []);
  });

  it("draws a ragdoll's limbs in its player's colour", async (t) => {
    const folder = gameFolder([], {
      'scene.json': { rules: 'rules.lua', gravity: [0, 0, 0], bodies: [], player: walker() },
      'rules.lua': 'function on_message(player) player.body:ragdoll() end',
    });
    const page = await play(t, folder);
    await page.evaluate(`fulcrum.send('', '')`);
    await holds(page, 'fulcrum.bodies.size === 11');
    const { blue, orange } = await canvasShares(page, {
      blue: (r, g, b) => b > r + 120 && r < 50,
      orange: (r, g, b) => r > b + 90,
    });
    assert.ok(blue > 0.01 && orange === 0, `${blue} ${orange}`);
  });

  it('walks round a planet, with the camera upright above the player', async (t) => {
    const ball = (radius) => ({ type: 'static', shape: { type: 'sphere', radius } });
    const scene = {
      gravity: [0, 0, 0],
      bodies: [ball(4), { ...ball(20), sensor: true, gravity: { strength: 15 } }],
      player: { ...walker(), spawn_points: [[0, 4.9, 0]] },
    };
    const page = await play(t, scene, { width: 160, height: 120 });
    await page.keyboard.down('w');
    await drawn(page, 'fulcrum.ownBody.position[1] < -3');
    await page.keyboard.up('w');
    const up = 'stage.focus.clone().fromArray(fulcrum.ownBody.position).normalize()';
    await drawn(
      page,
      `stage.camera.up.clone().applyQuaternion(stage.camera.quaternion).dot(${up}) > 0.7`,
    );
  });

  it("draws a pulley's rope, and a script's effects", async (t) => {
    const pan = (name, x) => ({
      name,
      shape: { type: 'sphere', radius: 0.3 },
      position: [x, 1, -3],
    });
    const pulley = { type: 'pulley', a: 'a', b: 'b', anchor_a: [-2, 1, -3], anchor_b: [2, 1, -3] };
    const folder = gameFolder([], {
      'scene.json': {
        bodies: [ground, pan('a', -2), pan('b', 2)],
        joints: [{ ...pulley, wheel_a: [-2, 3, -3], wheel_b: [2, 3, -3] }],
        player: { ...walker(), controller: { type: 'script', file: 'move.lua' } },
      },
      'move.lua': `return function(body, input)
        if input:pressed("jump") then body:effect("burst", { at = body.position, colour = "lime" }) end
      end`,
    });
    const page = await play(t, folder);
    await holds(page, 'fulcrum.ropes().length === 1');
    const [path] = await page.evaluate('fulcrum.ropes()');
    assert.deepEqual(path.flat().map(Math.round), [-2, 1, -3, -2, 3, -3, 2, 3, -3, 2, 1, -3]);
    const brown = (r, g, b) => r > b + 40 && r < 150 && g < r && g > b;
    const shares = await canvasShares(page, { brown, green });
    assert.ok(shares.brown > 0 && shares.green === 0, JSON.stringify(shares));

    await page.evaluate(`fulcrum.on('event', ({ type }) => (window.burst ||= type === 'effect'))`);
    await page.keyboard.down('Space');
    await holds(page, 'window.burst');
    assert.ok((await canvasShares(page, { green })).green > 0);
    assert.deepEqual(page.faults, []);
  });

  it('gives buttons to a player who has no body, if the rules set some', async (t) => {
    const folder = gameFolder([], {
      'scene.json': { rules: 'rules.lua', bodies: [ground], player: walker() },
      'rules.lua': `function on_message(player)
          player.body:remove()
          player:set("buttons", { false, { label = "Next", key = "KeyN" } })
        end
        function on_tick()
          for _, player in ipairs(room.players()) do room.set("held", player:held(1)) end
        end`,
    });
    const page = await play(t, folder, { width: 160, height: 120 });
    await page.evaluate(`fulcrum.send('', '')`);
    await drawn(page, `document.querySelector('#controls').textContent.startsWith('NNext')`);
    await page.keyboard.down('n');
    await holds(page, 'fulcrum.room.properties.held');
  });
});
