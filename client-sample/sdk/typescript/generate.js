// Writes src/generated from what the server is built from: the schemas and the codec's priors.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const protocol = fileURLToPath(new URL('../../../protocol', import.meta.url));
const out = fileURLToPath(new URL('src/generated', import.meta.url));
const names = ['shape', 'definitions', 'game', 'link'];
const schemas = names.map((name) => join(protocol, 'schemas', `${name}.fbs`));

rmSync(out, { recursive: true, force: true });
execFileSync(process.env.FLATC ?? 'flatc', ['--ts', '-o', out, ...schemas], { stdio: 'inherit' });

// Each version of flatc names its entry files differently, so each namespace gets one of ours.
for (const namespace of ['fb', 'link']) {
  const folder = `fulcrum/${namespace}`;
  const exports = readdirSync(join(out, folder)).map((file) => {
    const path = join(out, folder, file);
    writeFileSync(path, `// @ts-nocheck\n${readFileSync(path, 'utf8')}`);
    return `export * from './${folder}/${file.replace(/\.ts$/, '.js')}';\n`;
  });
  writeFileSync(join(out, `${namespace}.ts`), exports.join(''));
}

const rows = readFileSync(join(protocol, 'snapshot/priors.inc'), 'utf8')
  .replaceAll('{', '[')
  .replaceAll('}', ']');
writeFileSync(join(out, 'priors.ts'), `export const frequencies: number[][] = [\n${rows}];\n`);
