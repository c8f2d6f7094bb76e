// Times the rollbacks of `bench_prediction --replay` natively, and then the same ones in Chromium.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { buildSync } from 'esbuild';

import { launchBrowser } from '../../client-sample/support/browser.js';
import { buildFolder, root, scratchFolder } from '../../client-sample/support/project.js';

const log = join(scratchFolder(), 'calls');
execFileSync(join(buildFolder, 'bin/bench_prediction'), ['--replay', log], { stdio: 'inherit' });

const [script] = buildSync({
  entryPoints: [join(root, 'tests/client-sample/support/replay.js')],
  bundle: true,
  globalName: 'bench',
  write: false,
}).outputFiles;
const browser = await launchBrowser();
try {
  const page = await browser.newPage();
  // Only an isolated page has a clock finer than 0.1 ms.
  const headers = {
    'content-type': 'text/html',
    'cross-origin-opener-policy': 'same-origin',
    'cross-origin-embedder-policy': 'require-corp',
  };
  await page.route('**', (route) => route.fulfill({ headers }));
  await page.goto('http://localhost/');
  await page.addScriptTag({ content: script.text });
  const frames = await page.evaluate(
    (text) => window.bench.replay(text),
    readFileSync(log, 'utf8'),
  );
  const times = frames
    .filter(({ ticks, bodies }) => ticks >= 12 && bodies === 50)
    .map(({ ms }) => ms)
    .sort((a, b) => a - b);
  const at = (share) => times[Math.floor(times.length * share)].toFixed(2);
  console.log(`In Chromium: ${at(0.1)} ms, ${at(0.5)} ms and ${at(0.99)} ms`);
} finally {
  await browser.close();
}
