// Plays the lone cases of `bench_movement` in Chromium. The server and the network are simulated
// natively, and the module is given what a browser's socket and player would give it.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import { buildSync } from 'esbuild';

import { launchBrowser } from '../../client-sample/support/browser.js';
import { buildFolder, root, scratchFolder } from '../../client-sample/support/project.js';

const [seeds, seconds, tickRate] = [20, 60, 60];

const [script] = buildSync({
  entryPoints: [join(root, 'tests/client-sample/support/replay.js')],
  bundle: true,
  globalName: 'bench',
  write: false,
}).outputFiles;

/** It runs in the page. The frames before the last `ticks` are those of joining. */
async function play({ log, ticks }) {
  const frames = await window.bench.replay(log);
  return {
    ticks,
    predicted: frames.slice(-ticks).filter(({ bodies }) => bodies > 0).length,
    corrections: frames.at(-1).corrections - frames.at(-ticks - 1).corrections,
  };
}

const browser = await launchBrowser();
try {
  const page = await browser.newPage();
  await page.addScriptTag({ content: script.text });
  const logs = scratchFolder();
  const totals = {};
  for (let seed = 1; seed <= seeds; seed++) {
    execFileSync(join(buildFolder, 'bin/bench_movement'), ['--log', logs, seconds, seed]);
    for (const name of readdirSync(logs)) {
      const log = readFileSync(join(logs, name), 'utf8');
      const counts = await page.evaluate(play, { log, ticks: seconds * tickRate });
      const total = (totals[name] ??= {});
      for (const [key, count] of Object.entries(counts)) total[key] = (total[key] ?? 0) + count;
    }
  }
  console.table(totals);
} finally {
  await browser.close();
}
