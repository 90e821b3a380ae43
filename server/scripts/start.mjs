import { join } from 'node:path';
import { ensureBuilt, ensureInstalled, ROOT, run } from './setup.mjs';

const args = process.argv.slice(2);
const hasPath = args.some((arg, index) => !arg.startsWith('-') && args[index - 1] !== '--port');

ensureInstalled();
ensureBuilt();
// npm runs scripts from the package's folder, but a relative path is meant from where it was typed.
run(process.execPath, [join(ROOT, 'dist/ctxkit.cjs'), hasPath ? 'dashboard' : 'demo', ...args], {
  cwd: process.env.INIT_CWD,
});
