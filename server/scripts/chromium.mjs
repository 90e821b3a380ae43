import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { run } from './setup.mjs';

/** The headless shell has no window to keep up, and takes less time. */
const NAMES = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

/** @param {string[]} names */
function onPath(names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
}

/** The browser for the tests, or undefined for Playwright's own. */
export function findChromium() {
  return process.env.CHROMIUM_PATH || onPath(NAMES);
}

export function ensureChromium() {
  if (findChromium()) return;
  if (process.getuid?.() === 0 && onPath(['apt-get'])) {
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    run('apt-get', ['update', '-qq'], { env });
    run('apt-get', ['install', '-y', '-qq', 'chromium-headless-shell'], { env });
  } else {
    run('npx', ['playwright', 'install', 'chromium']);
  }
}
