// npm runs this after `npm install` in a clone, before `npm pack`, and when it installs from a git URL.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ensureBuilt, install, markInstalled, ROOT } from './setup.mjs';

if (!process.env.CTXKIT_INSTALLING) {
  // Building needs the bundlers, but not a compiled SQLite.
  if (!existsSync(join(ROOT, 'node_modules/rolldown'))) install(['--ignore-scripts']);
  else if (
    /^(install|ci)$/.test(process.env.npm_command ?? '') &&
    existsSync(join(ROOT, 'node_modules/better-sqlite3/build'))
  )
    markInstalled();
  ensureBuilt();
}
