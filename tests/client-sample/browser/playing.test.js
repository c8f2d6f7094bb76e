// What a player at a keyboard meets in the viewer.
import assert from 'node:assert/strict';
import { after, before, describe, it } from 'node:test';

import { canvasShares, holds, launchBrowser, openPage } from '../support/browser.js';
import { scratchFile, until } from '../support/project.js';
import { emptySpace, signToken, startServer } from '../support/server.js';

const red = (r, g, b) => r > 120 && g < 70 && b < 70;
const green = (r, g, b) => g > r + 90 && g > b + 90;
const ground = { type: 'static', shape: { type: 'plane' } };
const walker = {
  body: { shape: { type: 'capsule', radius: 0.35, half_height: 0.55 }, extras: { colour: 'lime' } },
  spawn_points: [[0, 0.9, 0]],
  controller: { type: 'character' },
};

describe('playing in the viewer', () => {
  let browser;
  before(async () => (browser = await launchBrowser()));
  after(() => browser.close());

  async function play(t, scene, viewport) {
    const server = await startServer(t, scene);
    const page = await openPage(t, browser, server.url, viewport);
    await holds(page, 'Boolean(window.fulcrum?.ownBody)');
    return Object.assign(page, { server });
  }

  it('keeps the camera on the near side of a wall, and runs with either Shift', async (t) => {
    const wall = { type: 'static', shape: { type: 'box', half_extents: [50, 20, 0.1] } };
    const page = await play(t, {
      bodies: [ground, { ...wall, position: [0, 0, 3] }],
      player: walker,
    });
    assert.ok((await canvasShares(page, { green })).green > 0.01);
    await page.keyboard.down('w');
    await page.keyboard.down('ShiftRight');
    await holds(page, 'fulcrum.ownBody.velocity[2] < 0.01 - fulcrum.ownBody.controller.runSpeed');
  });

  it('jumps from the ground or a ledge, and not from the air', async (t) => {
    const ledge = { type: 'static', shape: { type: 'box', half_extents: [0.2, 1, 0.2] } };
    const body = { shape: { type: 'box', half_extents: [0.75, 0.75, 0.75] }, mass: 1 };
    const player = { ...emptySpace.player, body, spawn_points: [[0, 1.75, 0]] };
    const page = await play(t, { gravity: [0, -0.2, 0], bodies: [ledge], player });
    await page.evaluate(() => {
      const addForce = window.fulcrum.addForce.bind(window.fulcrum);
      window.jumps = 0;
      window.fulcrum.addForce = (...push) => (window.jumps++, addForce(...push));
    });
    await page.keyboard.press('Space');
    await holds(page, 'fulcrum.ownBody.position[1] > 8');
    await page.keyboard.press('Space');
    assert.equal(await page.evaluate('window.jumps'), 1);
  });

  it('draws every kind of CSS colour, and lists a player in that of their body', async (t) => {
    const rules = scratchFile(
      'rules.lua',
      'function on_message(player, colour) player.body:set("colour", colour) end',
    );
    const page = await play(t, { ...emptySpace, rules });
    const reds = ['rgb(255 0 0)', 'hsl(0 100% 50%)', '#ff000080', 'oklch(0.628 0.2577 29.23)'];
    for (const colour of [...reds, 'no such colour']) {
      await page.evaluate(`fulcrum.send('${colour}')`);
      await holds(page, `fulcrum.ownBody.properties.colour === '${colour}'`);
      const listed = reds.includes(colour) ? 'rgb(255, 0, 0)' : 'rgb(36, 121, 255)';
      assert.equal((await canvasShares(page, { red })).red > 0, reds.includes(colour), colour);
      const swatch = page.locator('#players .swatch');
      assert.equal(await swatch.evaluate(({ style }) => style.backgroundColor), listed);
    }
    assert.deepEqual(page.faults, []);
  });

  it('lets the keyboard work the debug panel, whose choices outlast a reconnection', async (t) => {
    const scene = { ...emptySpace, extras: { overlays: ['velocity'] } };
    const page = await play(t, scene, { width: 700, height: 500 });
    const [velocity, lag] = [
      page.getByLabel('Velocity', { exact: true }),
      page.getByLabel('Added lag'),
    ];
    await page.locator('#debug summary').focus();
    for (const key of ['Space', 'Tab', 'Space']) await page.keyboard.press(key);
    assert.equal(await velocity.isChecked(), false);
    await lag.focus();
    await page.keyboard.press('ArrowRight');
    assert.equal(await page.evaluate('fulcrum.addedLagMs'), 10);

    // After a click the keys are the game's again.
    await page.getByLabel('Joints').check({ force: true });
    await holds(page, 'document.activeElement === document.body');
    await page.keyboard.down('ArrowRight');
    await holds(page, 'fulcrum.ownBody.velocity[0] > 0.1');

    await page.server.kill();
    await holds(page, '!fulcrum.room');
    await page.server.start();
    await holds(page, 'Boolean(fulcrum.room)');
    assert.equal(await velocity.isChecked(), false);
  });

  it("draws the server's pose and each correction", async (t) => {
    const rules = scratchFile(
      'rules.lua',
      `function on_message(player) state.body, state.ticks = player.body, 0 end
       function on_tick()
         if not state.body then return end
         state.ticks = state.ticks + 1
         state.body:set_velocity({ state.ticks % 120 < 60 and 2 or -2, 0, 0 })
       end`,
    );
    const scene = { ...emptySpace, rules, extras: { overlays: ['prediction'] } };
    const page = await play(t, scene);
    await page.evaluate('fulcrum.addedLagMs = 300');
    await holds(page, 'fulcrum.ownBody.predicted && fulcrum.stats.roundTripMs > 250');
    const inks = {
      server: (r, g, b) => g > r + 60 && g > b,
      correction: (r, g, b) => r > 230 && g < 110 && b > 220,
    };
    assert.deepEqual(await canvasShares(page, inks), { server: 0, correction: 0 });
    await page.evaluate(
      `fulcrum.on('correction', () => (window.corrected = true)); fulcrum.send('')`,
    );
    await holds(page, 'window.corrected');
    // An arrow fades, so the body keeps turning round until a frame has caught one.
    await until('both are drawn', async () => {
      const { server, correction } = await canvasShares(page, inks);
      return server > 0 && correction > 0;
    });
  });

  it('follows a change to a body, and shows no debug data that is old', async (t) => {
    const rules = scratchFile(
      'rules.lua',
      'function on_message() room.body("wall"):change({ sensor = true }) end',
    );
    const shape = { type: 'sphere', radius: 2 };
    const wall = { name: 'wall', shape, position: [0, 0, -4], mass: 7, extras: { colour: 'red' } };
    const page = await play(
      t,
      { ...emptySpace, rules, bodies: [wall] },
      { width: 800, height: 400 },
    );
    assert.ok((await canvasShares(page, { red })).red > 0.01);
    await page.mouse.click(400, 150);
    const reads = `document.getElementById('inspector').textContent.includes('7 kg')`;
    await holds(page, reads);
    await page.evaluate('fulcrum.watch({})');
    await holds(page, `!${reads}`);

    await page.keyboard.press('Escape');
    await page.evaluate(`fulcrum.on('changed', () => (window.changed = true)); fulcrum.send('')`);
    await holds(page, 'window.changed');
    assert.equal((await canvasShares(page, { red })).red, 0);
  });

  it('takes another token after one for a room that is not open', async (t) => {
    const secret = 'a secret of at least thirty-two bytes';
    const { url } = await startServer(t, emptySpace, { FULCRUM_SECRET: secret });
    const lost = signToken(secret, { sub: 'ada', room: 'elsewhere' });
    const page = await openPage(t, browser, `${url}?room=elsewhere#token=${lost}`);
    const field = page.getByLabel('Token');
    await until('it asks for a token', () => field.isVisible());
    await field.fill(signToken(secret, { sub: 'ada' }), { force: true });
    await Promise.all([page.waitForEvent('load'), page.keyboard.press('Enter')]);
    await holds(page, 'window.fulcrum?.room?.name === "default"');
  });
});
