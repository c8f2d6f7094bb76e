// Retakes the README's picture from the real server. Look at it before committing.
import { join } from 'node:path';
import test from 'node:test';

import { holds, launchBrowser, openPage } from '../support/browser.js';
import { load, root, until } from '../support/project.js';
import { startServer } from '../support/server.js';

const { Client } = await load(['./index']);

test('two players blow their way into the cubes', async (t) => {
  const { url } = await startServer(t, 'cubes');
  const browser = await launchBrowser();
  const page = await openPage(t, browser, `${url}?name=Ada`, { width: 1280, height: 640 });
  t.after(() => browser.close());
  await holds(page, 'window.fulcrum?.bodies.size === 902');
  await page.evaluate('drawFrame()');
  await page.screenshot();

  const other = new Client(url, { name: 'Grace' });
  t.after(() => other.close());
  await until('the other player has a body', () => other.ownBody);
  await page.mouse.move(640, 500);
  await page.mouse.down();
  await page.mouse.move(665, 500);
  await page.mouse.up();
  await page.mouse.wheel(0, -300);
  await page.keyboard.down('e');
  await page.keyboard.down('w');
  other.hold({ force: [15, 0, -120], buttons: 1 });

  await page.evaluate(`(async () => {
    while (fulcrum.update(), fulcrum.ownBody.position[2] > 8) await new Promise((wake) => setTimeout(wake));
    await drawFrame();
  })()`);
  await page.screenshot({ path: join(root, 'docs/images/viewer.png') });
});
