import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';

import { buildSync } from 'esbuild';

import { root, scratchFolder, sdkFolder } from '../support/project.js';
import { emptySpace, startServer } from '../support/server.js';

const run = promisify(execFile);

const program = `
import { type Body, Client } from '@fulcrum/client';

const client = new Client('URL');
const body = await new Promise<Body>((resolve) => client.on('spawn', resolve));
client.addForce([2, 0, 0], { mode: 'impulse' });
while (body.position[0] < 0.1) {
  await new Promise((resolve) => setTimeout(resolve, 10));
  client.update();
}
console.log(body.shape.type, body.velocity?.[0]);
client.close();

// @ts-expect-error The types are real ones.
export const misuse = () => client.hold({ force: 'up' });
`;

test('the tarball installs in an empty folder, is typed, and runs to a clean exit', async (t) => {
  const cwd = scratchFolder();
  await run('npm', ['pack', '--pack-destination', cwd], { cwd: sdkFolder });
  const [tarball] = readdirSync(cwd);
  writeFileSync(join(cwd, 'package.json'), '{"type": "module"}');
  await run('npm', ['install', '--prefer-offline', '--no-audit', `./${tarball}`], { cwd });

  const [bundle] = buildSync({
    stdin: { contents: "export * from '@fulcrum/client';", resolveDir: cwd },
    bundle: true,
    minify: true,
    write: false,
    format: 'esm',
  }).outputFiles;
  const download = gzipSync(bundle.contents).length;
  t.diagnostic(`a page downloads ${download} bytes`);
  assert.ok(download <= 550_000);
  assert.match(bundle.text, /Copyright .* Lua\.org/);

  const server = await startServer(t, emptySpace);
  writeFileSync(join(cwd, 'main.ts'), program.replace('URL', server.url));
  const flags = ['--strict', '--skipDefaultLibCheck', '--target', 'es2022', '--module', 'nodenext'];
  await run(join(root, 'node_modules/.bin/tsc'), [...flags, 'main.ts'], { cwd });
  const { stdout } = await run(process.execPath, ['main.js'], { cwd, timeout: 60_000 });
  assert.equal(stdout, 'sphere 2\n');

  const page = readFileSync(join(root, 'docs/clients.md'), 'utf8');
  writeFileSync(join(cwd, 'main.mjs'), /^\/\/ main\.mjs\n.*?(?=^```)/ms.exec(page)[0]);
  const cubes = await startServer(t, 'cubes');
  const example = await run(process.execPath, ['main.mjs', cubes.url], { cwd, timeout: 60_000 });
  assert.match(example.stdout, /^Moving at [2-9]\.\d m\/s among \d{3} bodies\n$/);
});
