// The viewer that the real server embeds, in headless Chromium.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';

import { buildSync } from 'esbuild';

import { canvasShares, holds, launchBrowser, openPage } from '../support/browser.js';
import { root, until } from '../support/project.js';
import { emptySpace, signToken, startServer } from '../support/server.js';

const markup = '<img src=x onerror=alert(1)>';
const colours = {
  blue: (r, g, b) => b > r + 90 && g < 150,
  orange: (r, g, b) => r > b + 90 && g > b + 20,
  white: (r, g, b) => Math.min(r, g, b) > 180,
};

const shows = (page, selector, pattern) =>
  until(`${selector} shows ${pattern}`, async () => {
    const shown = page.locator(selector);
    return (await shown.isVisible()) && pattern.test(await shown.innerText());
  });

async function play(t, browser, url, viewport) {
  const page = await openPage(t, browser, url, viewport);
  await holds(page, 'Boolean(window.fulcrum?.ownBody)');
  return page;
}

describe('the viewer', () => {
  let browser;
  before(async () => (browser = await launchBrowser()));
  after(() => browser.close());

  it('draws one world in two pages, and outlives a restart of the server', async (t) => {
    const server = await startServer(t, 'cubes');
    const driver = await play(t, browser, `${server.url}?name=${encodeURIComponent(markup)}`);
    const watcher = await play(t, browser, server.url);
    await holds(watcher, 'fulcrum.players.size === 2');
    await watcher.evaluate('drawFrame()');
    await shows(watcher, '#players', /<img src=x/);
    assert.equal(await watcher.locator('img[src=x]').count(), 0);

    await holds(driver, 'fulcrum.bodies.size === 903');
    const drawn = await canvasShares(driver, colours);
    assert.ok(drawn.blue > 0.005 && drawn.white > 0.02 && drawn.white < 0.6, JSON.stringify(drawn));
    assert.equal(drawn.orange, 0);

    const id = await driver.evaluate('fulcrum.ownBody.id');
    await driver.keyboard.down('w');
    await holds(watcher, `fulcrum.bodies.get(${id}).position[2] < 12`);
    await until(
      'woken cubes are orange',
      async () => (await canvasShares(driver, colours)).orange > 0,
    );
    await driver.keyboard.up('w');
    assert.deepEqual(driver.faults, []);
    await driver.close();

    await server.kill();
    await shows(watcher, '#notice', /Reconnecting[^]*127\.0\.0\.1/);
    await server.start();
    await holds(watcher, 'fulcrum.room?.player === 1 && fulcrum.bodies.size === 902');
    assert.equal(await watcher.locator('#notice').isVisible(), false);
    await watcher.keyboard.down('ArrowUp');
    await holds(watcher, 'fulcrum.ownBody.position[2] < 16');
    assert.deepEqual(watcher.faults, []);
  });

  it('asks for debug data only while showing it', async (t) => {
    const ball = { name: markup, shape: { type: 'sphere', radius: 1 }, mass: 7, can_sleep: false };
    const scene = { gravity: [0, 0, 0], bodies: [{ ...ball, angular_velocity: [0, 12, 0] }] };
    const page = await openPage(t, browser, (await startServer(t, scene)).url, {
      width: 800,
      height: 500,
    });
    await holds(page, 'window.fulcrum?.bodies.size === 1');
    await page.evaluate('fulcrum.on("debug", () => (window.debugged = true))');
    const violet = { violet: (r, g, b) => b > 200 && g < 70 };
    assert.equal((await canvasShares(page, violet)).violet, 0);
    assert.equal(await page.evaluate('window.debugged'), undefined);

    await page.mouse.click(400, 250);
    await shows(page, '#inspector', /<img src=x[^]*7 kg[^]*2\.8, 2\.8, 2\.8/);
    await page.keyboard.press('g');
    await page.getByLabel('Angular velocity').check({ force: true });
    await until('the arrow is drawn', async () => (await canvasShares(page, violet)).violet > 0);
    await page.getByLabel('Added lag').fill('300');
    await shows(page, '#debug', /Step time\s+[\d.]+ ms[^]*Round trip\s+([3-9]\d\d|\d{4}) ms/);
    assert.deepEqual(page.faults, []);
  });

  it('is driven by a gamepad, lets go when hidden, and keeps its seat through a reload', async (t) => {
    // A push that has only been predicted would be given up with the page.
    const page = await play(t, browser, `${(await startServer(t, emptySpace)).url}?predict=0`);
    await page.evaluate(() => {
      navigator.getGamepads = () => [{ connected: true, axes: [0.3, 0, 0, 0], buttons: [] }];
    });
    await holds(page, 'fulcrum.ownBody.velocity?.[0] > 0.1');

    // Headless pages are always visible, so this does to the page what hiding it would.
    await page.keyboard.down('w');
    await holds(page, 'fulcrum.ownBody.velocity[2] < -0.1');
    await page.evaluate(() => {
      const hold = window.fulcrum.hold.bind(window.fulcrum);
      window.fulcrum.hold = (input) => hold((window.held = input));
      Object.defineProperty(document, 'hidden', { value: true });
      document.dispatchEvent(new Event('visibilitychange'));
    });
    assert.deepEqual(await page.evaluate('window.held'), { buttons: 0 });

    const seat = await page.evaluate('fulcrum.room.player');
    await page.reload();
    await holds(page, 'window.fulcrum?.ownBody?.velocity?.[2] < -0.1');
    assert.equal(await page.evaluate('fulcrum.room.player'), seat);
  });

  it('says why it was refused, and takes a token on a page that is not secure', async (t) => {
    const secret = 'a secret of at least thirty-two bytes';
    const server = await startServer(t, emptySpace, { FULCRUM_SECRET: secret });
    const page = await openPage(t, browser, `http://game.test:${server.port}/`);
    assert.equal(await page.evaluate('crypto.subtle'), undefined);
    await shows(page, '#notice', /Not connected[^]*token/i);
    await page.getByLabel('Token').fill(signToken(secret, { sub: 'ada', name: 'Ada' }));
    await Promise.all([page.waitForEvent('load'), page.keyboard.press('Enter')]);
    await holds(page, 'window.fulcrum?.players.size === 1');
    await page.evaluate('drawFrame()');
    await shows(page, '#players', /Ada/);
    assert.equal(new URL(page.url()).hash, '');
  });

  it("runs the README's three.js client", async (t) => {
    const blocks = readFileSync(join(root, 'README.md'), 'utf8').matchAll(/```js\n([^]*?)```/g);
    const [, source] = [...blocks].find(([block]) => block.includes("from 'three'"));
    assert.ok(source.trimEnd().split('\n').length < 30);

    const server = await startServer(t, 'cubes');
    const contents = `${source.replace('localhost:8080', `127.0.0.1:${server.port}`)}window.fulcrum = client;`;
    const [script] = buildSync({
      stdin: { contents, resolveDir: root },
      alias: { '@fulcrum/client': './client-sample/sdk/typescript/src/index.ts' },
      absWorkingDir: root,
      bundle: true,
      write: false,
    }).outputFiles;
    const site = createServer(({ url }, response) => {
      response.setHeader('Content-Type', url === '/' ? 'text/html' : 'text/javascript');
      response.end(url === '/' ? '<body><script src="main.js"></script>' : script.text);
    }).listen(0, '127.0.0.1');
    t.after(() => {
      site.close();
      site.closeAllConnections();
    });
    await once(site, 'listening');

    const page = await play(t, browser, `http://127.0.0.1:${site.address().port}/`);
    await page.keyboard.down('w');
    await holds(page, 'fulcrum.ownBody.position[2] < 16');
    const { up, front } = await canvasShares(page, {
      up: (r, g) => g > 220 && r < 160,
      front: (r, g, b) => b > 220 && g < 160,
    });
    assert.ok(up > 0.1 && front > 0.003, `${up} ${front}`);
    assert.deepEqual(page.faults, []);
  });
});
