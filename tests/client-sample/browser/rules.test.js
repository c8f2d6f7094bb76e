// Games with rules, played in the viewer.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';

import { canvasShares, holds, launchBrowser, openPage } from '../support/browser.js';
import { root, scratchFile, until } from '../support/project.js';
import { emptySpace, startServer } from '../support/server.js';

const reads = (page, selector, text) =>
  holds(page, `document.querySelector('${selector}').textContent === ${JSON.stringify(text)}`);

describe('rules in the viewer', () => {
  let browser;
  before(async () => (browser = await launchBrowser()));
  after(() => browser.close());

  async function play(t, scene) {
    const page = await openPage(t, browser, (await startServer(t, scene)).url);
    await holds(page, 'Boolean(window.fulcrum?.ownBody)');
    return page;
  }

  it('pulls the small cubes in, and blows them away', async (t) => {
    const page = await play(t, 'cubes');
    const near = `[...fulcrum.bodies.values()].filter(({ position }) =>
      Math.hypot(...position.map((x, i) => x - fulcrum.ownBody.position[i])) < 2).length`;
    await holds(page, 'fulcrum.bodies.size === 902');
    assert.equal(await page.evaluate(near), 1);
    await page.keyboard.down('q');
    await holds(page, `${near} > 10`);
    await page.keyboard.up('q');
    await page.keyboard.down('e');
    await holds(page, `${near} === 1`);
    assert.deepEqual(page.faults, []);
  });

  it('scores in the example `goal`', async (t) => {
    const page = await play(t, join(root, 'docs/examples/goal'));
    await reads(page, '#score', '0');
    await page.keyboard.down('w');
    await holds(page, 'fulcrum.room.properties.score > 0');
    await page.keyboard.up('w');
    assert.match(await page.locator('#score').innerText(), /^[1-9]/);
    await reads(page, '#banner', '');
  });

  it('shows properties as they change, and carries messages both ways', async (t) => {
    const rules = scratchFile(
      'rules.lua',
      `function on_message(player, name, data)
         player.body:set("colour", data.colour)
         room.set("score", data.score)
         room.set("banner", name)
         player:send("done", data.colour)
       end`,
    );
    const page = await play(t, { ...emptySpace, rules });
    const colours = { green: (r, g, b) => g > r + 90 && g > b + 90 };
    assert.equal((await canvasShares(page, colours)).green, 0);
    await page.evaluate(`fulcrum.on('event', (e) => e.type === 'message' && (window.heard = e.data));
      fulcrum.send('<b>', JSON.stringify({ colour: 'lime', score: { red: 2, blue: 1 } }))`);
    await holds(page, `window.heard === '"lime"'`);
    await reads(page, '#score', 'blue 1red 2');
    await reads(page, '#banner', '<b>');
    await until('the body is green', async () => (await canvasShares(page, colours)).green > 0);

    await page.evaluate(`fulcrum.send('', '{}')`);
    await holds(page, `!('colour' in fulcrum.ownBody.properties)`);
    assert.equal(await page.locator('#scoreboard').isVisible(), false);
    assert.deepEqual(page.faults, []);
  });
});
