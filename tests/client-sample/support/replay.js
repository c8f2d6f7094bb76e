// Makes the calls that tests/support/browser.cpp has logged, but on the WebAssembly module, and
// holds each frame to the native one. It runs in Node and in a browser.
import { Core } from '../../../client-sample/sdk/typescript/src/core/core.js';

const rowLength = 25;

function decode(value) {
  if (Array.isArray(value)) return Float64Array.from(value);
  if (typeof value !== 'string') return value;
  return Uint8Array.from(value.match(/../g) ?? [], (pair) => parseInt(pair, 16));
}

const now = performance.now.bind(performance);

/** The native client has no stopwatch for its scripts, so the module's must stand still. */
function untimed(work) {
  performance.now = () => 0;
  try {
    return work();
  } finally {
    delete performance.now;
  }
}

/** Gives the time that each frame took, with the ticks that it replayed and the bodies predicted. */
export async function replay(log) {
  const calls = log.trimEnd().split('\n');
  const frames = [];
  let [core, sum, ms] = [];
  let [sent, replayed] = [0, 0];
  for (const [line, text] of calls.entries()) {
    const [name, ...rest] = JSON.parse(text);
    const values = rest.map(decode);
    if (name === 'create') {
      core = await Core.create(...values);
    } else if (name === 'tick' || name === 'frame') {
      const start = now();
      const table = untimed(() => core.advance(name, values[0]));
      ms = now() - start;
      const numbers = core.numbers.subarray(table, table + 2 + core.numbers[table] * rowLength);
      sum = numbers.reduce((total, number) => total + number);
    } else if (name === 'expect') {
      const { replayedTicks, totalCorrection, bodies, corrections } = core.ask('stats').prediction;
      const found = [sent, replayedTicks, totalCorrection, sum];
      // The view's smoothing uses the platform's `exp`, so only the last may differ at all.
      const margins = [0, 0, 0, 1e-4];
      if (!found.every((number, i) => Math.abs(number - values[i]) <= margins[i])) {
        throw new Error(`line ${line + 1} expects ${values}, but the module has ${found}`);
      }
      frames.push({ ms, ticks: replayedTicks - replayed, bodies, corrections });
      replayed = replayedTicks;
    } else {
      untimed(() => core.tell(name, ...values));
    }
    while (core.ask('transmit')) sent++;
    while (core.ask('poll')) continue;
  }
  return frames;
}
