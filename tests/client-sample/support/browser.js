import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

import { chromium } from 'playwright-core';
import { PNG } from 'pngjs';

import { until } from './project.js';

function findChromium() {
  const found = ['chromium', 'chromium-browser', 'google-chrome']
    .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
    .find(existsSync);
  if (!process.env.CHROMIUM && !found) throw new Error('install Chromium, or name it in CHROMIUM');
  return process.env.CHROMIUM ?? found;
}

/** The name `game.test` leads to loopback, but to the browser it is an insecure site. */
export function launchBrowser() {
  return chromium.launch({
    executablePath: findChromium(),
    args: ['--enable-unsafe-swiftshader', '--host-resolver-rules=MAP game.test 127.0.0.1'],
  });
}

/** A frame costs a great deal without a GPU, so the page draws one only at `drawFrame()`. */
function drawOnDemand() {
  const waiting = [];
  const request = window.requestAnimationFrame;
  window.nextPaint = request;
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  window.drawFrame = async () => {
    const time = await new Promise(request);
    for (const callback of waiting.splice(0)) callback(time);
  };
}

/** Opens a page until the test ends. `page.faults` gathers exceptions and loads from other sites. */
export async function openPage(
  test,
  browser,
  url,
  viewport = { width: 320, height: 240 },
  device = {},
) {
  const page = await browser.newPage({ viewport, ...device });
  test.after(() => page.close());
  page.faults = [];
  page.on('pageerror', (error) => page.faults.push(error.message));
  page.on(
    'console',
    (line) => /Security Policy|THREE/.test(line.text()) && page.faults.push(line.text()),
  );
  page.on('request', (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) page.faults.push(request.url());
  });
  page.setDefaultTimeout(120_000);
  await page.addInitScript(drawOnDemand);
  await page.goto(url);
  return page;
}

/** The share of the window's pixels that pass `test(red, green, blue)`, with only the canvas shown. */
export async function canvasShares(page, tests) {
  const hideOthers = (visibility) =>
    document
      .querySelectorAll('body > :not(canvas)')
      .forEach(({ style }) => (style.visibility = visibility));
  await page.evaluate(hideOthers, 'hidden');
  await page.evaluate('drawFrame()');
  const { data } = PNG.sync.read(await page.screenshot());
  await page.evaluate(hideOthers, '');
  const shares = {};
  for (const [name, test] of Object.entries(tests)) {
    let count = 0;
    for (let i = 0; i < data.length; i += 4)
      count += test(data[i], data[i + 1], data[i + 2]) ? 1 : 0;
    shares[name] = count / (data.length / 4);
  }
  return shares;
}

/** Waits for an expression, in which `fulcrum` is the page's client. */
export function holds(page, expression) {
  return until(expression, () => page.evaluate(`window.fulcrum?.update(), ${expression}`));
}
