// Retakes the README's pictures from the real server. Look at them before committing.
import { join } from 'node:path';
import { after, before, test } from 'node:test';

import { holds, launchBrowser, openPage } from '../support/browser.js';
import { root } from '../support/project.js';
import { startMatch } from '../support/server.js';

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

/** The room is paused, and goes on only by `step`, so that a slow machine takes the same picture. */
async function pose(t, game, params) {
  const { url, room, call } = await startMatch(t, game, params, { paused: true, seed: 1 });
  const viewport = { width: 1120, height: 630 };
  const page = await openPage(t, browser, `${url}?name=Ada&room=${room}`, viewport);
  await holds(page, 'Boolean(window.fulcrum?.ownBody)');
  await page.evaluate('drawFrame()');
  await page.mouse.click(560, 315);
  let tick = 0;
  return {
    page,
    async step(ticks) {
      await call('POST', '/step', { ticks });
      await holds(page, `fulcrum.tick > ${(tick += ticks) - 1}`);
      await page.evaluate('drawFrame()');
    },
    async put(position, way) {
      const id = await page.evaluate('fulcrum.ownBody.id');
      await call('PATCH', `/bodies/${id}`, { position, velocity: [0, 0, 0] });
      const look = { type: 'message', name: 'look', data: JSON.stringify(way) };
      await page.evaluate((event) => window.fulcrum.emit('event', event), look);
    },
    async take() {
      await page.screenshot({ path: join(root, `docs/images/${game}.jpg`), quality: 82 });
    },
  };
}

test('the pack meets the first beams', async (t) => {
  const { page, step, put, take } = await pose(t, 'race', { wait: 0 });
  await step(576);
  await put([2.6, 1, -16], [-0.12, 0, -1]);
  await page.keyboard.down('w');
  await step(14);
  await take();
});

test('the teams meet on the bridge', async (t) => {
  const { page, step, put, take } = await pose(t, 'arena', { size: 12 });
  await step(490);
  await put([-2, 3.2, 4], [0.22, -0.1, 1]);
  await step(20);
  await page.mouse.down();
  await page.evaluate('drawFrame()');
  await step(4);
  await take();
});
