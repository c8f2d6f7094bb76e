// The viewer on a phone: real touches, in a window 390 px wide.
import assert from 'node:assert/strict';
import { after, before, describe, it } from 'node:test';

import { holds, launchBrowser, openPage } from '../support/browser.js';
import { until } from '../support/project.js';
import { startMatch, startServer } from '../support/server.js';

const upright = { width: 390, height: 844 };
const sideways = { width: 844, height: 390 };

/** Each finger has a name, and stays down until it is lifted. */
async function fingersOn(page) {
  const session = await page.context().newCDPSession(page);
  const down = new Map();
  const send = (type, touchPoints) =>
    session.send('Input.dispatchTouchEvent', { type, touchPoints });
  let ids = 0;
  return {
    async press(name, target) {
      const box = target.boundingBox ? await target.boundingBox() : target;
      const { x, y, width = 0, height = 0 } = box;
      down.set(name, { id: ids++, x: x + width / 2, y: y + height / 2 });
      await send('touchStart', [...down.values()]);
    },
    async move(name, right, up) {
      for (let step = 0; step < 2; step++) {
        down.get(name).x += right / 2;
        down.get(name).y -= up / 2;
        await send('touchMove', [...down.values()]);
      }
      await page.evaluate('new Promise(nextPaint)');
    },
    async lift(name) {
      await send('touchEnd', [down.get(name)]);
      down.delete(name);
    },
  };
}

/** The pairs of things on the screen that cover each other, the player or their aim, or the edge. */
function overlaps() {
  const boxes = [...document.querySelectorAll('.card, #banner, #stick, #buttons button')]
    .filter((node) => node.checkVisibility())
    .map((node) => [node.id || node.textContent.trim(), node.getBoundingClientRect()]);
  const player = document.getElementById('crosshair').hidden
    ? new DOMRect(innerWidth / 2 - 60, 0.48 * innerHeight, 120, 0.26 * innerHeight)
    : new DOMRect(innerWidth / 2 - 60, innerHeight / 2 - 40, 120, 80);
  boxes.push(['the player', player]);
  const meet = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  return boxes.flatMap(([name, box], i) => [
    ...boxes.slice(0, i).flatMap(([other, its]) => (meet(box, its) ? `${name}, ${other}` : [])),
    ...(box.left < 0 || box.right > innerWidth || box.bottom > innerHeight ? [name] : []),
  ]);
}

describe('the viewer on a phone', () => {
  let browser;
  before(async () => (browser = await launchBrowser()));
  after(() => browser.close());

  async function play(t, game, params) {
    const { url, room = 'default' } = await (params
      ? startMatch(t, game, params)
      : startServer(t, game));
    const phone = { hasTouch: true, isMobile: true };
    const page = await openPage(t, browser, `${url}?name=Ada&room=${room}`, upright, phone);
    await holds(page, 'Boolean(window.fulcrum?.ownBody)');
    const stick = page.locator('#stick');
    await until('the stick shows', () =>
      page.evaluate('drawFrame()').then(() => stick.isVisible()),
    );
    const button = (name) => page.getByRole('button', { name, exact: true });
    return { page, stick, button, fingers: await fingersOn(page) };
  }

  it('walks with one thumb, while the other jumps and turns the camera', async (t) => {
    const { page, stick, button, fingers } = await play(t, 'playground');
    await fingers.press('left', stick);
    await fingers.move('left', 0, -20);
    await holds(page, 'fulcrum.ownBody.velocity[2] > 0.5');
    // A stall may hide one jump.
    await until('a jump is seen', async () => {
      await fingers.press('right', button('Jump'));
      await fingers.lift('right');
      return page.evaluate('fulcrum.update(), fulcrum.ownBody.position[1] > 1.2');
    });

    // A drag of a quarter of the height is a quarter of a turn.
    await fingers.press('right', { x: 80, y: 480 });
    await fingers.move('right', upright.height / 4, 0);
    await fingers.lift('right');
    await holds(page, 'fulcrum.ownBody.velocity[0] < -0.5');
    await fingers.lift('left');
    await holds(page, 'Math.hypot(...fulcrum.ownBody.velocity) < 0.01');
    assert.deepEqual(page.faults, []);
  });

  it('drives a car', async (t) => {
    const { page, stick, button, fingers } = await play(t, 'football');
    await fingers.press('left', stick);
    await fingers.move('left', 30, 30);
    await holds(page, 'fulcrum.ownBody.angularVelocity[1] < -0.3');
    await fingers.press('right', button('Face the ball'));
    await page.evaluate('drawFrame()');
    assert.equal(await button('Face the ball').getAttribute('aria-pressed'), 'true');
  });

  it('dives in the race, which has no button that does nothing', async (t) => {
    const { page, button, fingers } = await play(t, 'race', { size: 0, wait: 600 });
    assert.deepEqual(await page.locator('#buttons button').allTextContents(), ['Jump', 'Dive']);
    await page.evaluate(
      `fulcrum.on('event', ({ data }) => (window.dived ||= data?.name === 'dive'))`,
    );
    await fingers.press('right', button('Dive'));
    await holds(page, 'window.dived');
    assert.deepEqual(page.faults, []);
  });

  it('aims while it fires in the arena, crouches, and keeps every panel clear', async (t) => {
    const { page, button, fingers } = await play(t, 'arena', { size: 0 });
    const heading = 'Math.abs(fulcrum.ownBody.rotation[1])';
    await holds(page, 'fulcrum.ownBody.grounded');
    const before = await page.evaluate(heading);
    await fingers.press('right', button('Fire'));
    await fingers.move('right', -100, 0);
    await holds(
      page,
      `fulcrum.ownBody.state.bullets < 24 && Math.abs(${heading} - ${before}) > 0.03`,
    );
    await fingers.lift('right');
    await fingers.press('right', button('Crouch'));
    await holds(page, 'fulcrum.ownBody.crouching');
    await page.evaluate('drawFrame()');
    for (const viewport of [upright, sideways]) {
      await page.setViewportSize(viewport);
      assert.deepEqual(await page.evaluate(overlaps), []);
      const areCut = (gauges) => gauges.some((gauge) => gauge.scrollWidth > gauge.clientWidth);
      assert.equal(await page.locator('.gauge').evaluateAll(areCut), false);
    }
    assert.deepEqual(page.faults, []);
  });

  it("flies a ship, fires the game's own button, and keeps every panel clear", async (t) => {
    const { page, stick, button, fingers } = await play(t, 'space');
    await page.evaluate(`fulcrum.on('event', ({ name }) => (window.fired ||= name === 'beam'))`);
    await fingers.press('right', button('Fire'));
    await holds(page, 'window.fired');
    await fingers.lift('right');
    await fingers.press('right', button('Thrust'));
    await holds(page, 'fulcrum.ownBody.velocity[2] < -1');
    await fingers.press('left', stick);
    await fingers.move('left', -40, 0);
    await holds(page, 'fulcrum.ownBody.angularVelocity[1] > 0.3');
    await fingers.lift('left');
    await fingers.lift('right');

    await page.evaluate(() => {
      const url = new URL('ws', location.href);
      const name = (n) => `A rather long name, number ${n % 9}`;
      for (let n = 0; n < 11; n++) new window.fulcrum.constructor(url, { name: name(n) });
      for (const panel of document.querySelectorAll('details')) panel.open = true;
    });
    await holds(page, 'Object.keys(fulcrum.room.properties.score).length === 12');
    await page.evaluate('drawFrame()');
    for (const viewport of [upright, sideways]) {
      await page.setViewportSize(viewport);
      assert.deepEqual(await page.evaluate(overlaps), []);
    }
    assert.deepEqual(page.faults, []);
  });
});
