// usage: bench.mjs [NAME [ARGUMENT...]]
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ensureBuilt, ROOT, run } from './setup.mjs';

const [name = 'speed', ...args] = process.argv.slice(2);
const [input, file] = [join(ROOT, 'e2e/bench', `${name}.ts`), join(ROOT, 'e2e/bench/.bundle.mjs')];
if (!existsSync(input)) {
  console.error(`There is no benchmark "${name}". docs/performance.md lists them.`);
  process.exit(2);
}

ensureBuilt();
// Node 20 does not run TypeScript. The bundle lies two folders deep, as the test kit does, so both find dist alike.
process.on('exit', () => rmSync(file, { force: true }));
const { build } = await import('rolldown');
await build({
  cwd: ROOT,
  input,
  platform: 'node',
  logLevel: 'warn',
  output: { file, format: 'esm', codeSplitting: false },
});
run(process.execPath, [file, ...args]);
