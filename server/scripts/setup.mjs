// These scripts run before anything is installed, so they are plain JavaScript and import only Node.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const INSTALLED = join(ROOT, 'node_modules/.ctxkit-installed');
export const BUILT = join(ROOT, 'dist/.built');

/**
 * Runs a program to its end, and exits if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run(program, args, options = {}) {
  const shell = process.platform === 'win32' && /^np[mx]$/.test(program);
  const { status, error } = spawnSync(program, args, { cwd: ROOT, stdio: 'inherit', shell, ...options });
  if (error) console.error(`${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** @param {string} path */
function readOrEmpty(path) {
  return existsSync(path) ? readFileSync(path, 'utf8') : '';
}

/** The add-on is built for one Node version. */
function installStamp() {
  return createHash('sha256')
    .update(`${process.versions.modules} ${readOrEmpty(join(ROOT, 'package-lock.json'))}`)
    .digest('hex');
}

export function markInstalled() {
  writeFileSync(INSTALLED, installStamp());
}

/** @param {string[]} [flags] */
export function install(flags = []) {
  // `prepare` would otherwise start a second install from inside this one.
  const env = { ...process.env, CTXKIT_INSTALLING: '1', npm_config_global: 'false', npm_config_dry_run: 'false' };
  run('npm', ['ci', '--include=dev', '--no-audit', '--no-fund', '--prefix', ROOT, ...flags], {
    env,
    stdio: ['ignore', 2, 2],
  });
}

export function ensureInstalled() {
  if (readOrEmpty(INSTALLED) === installStamp()) return;
  console.error('Installing dependencies. If SQLite has to be compiled, this takes a few minutes.');
  install();
  markInstalled();
}

export function ensureBuilt() {
  const sources = ['server', 'shared', 'web'].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' }).map((path) => join(ROOT, folder, path)),
  );
  const builtAt = existsSync(BUILT) ? statSync(BUILT).mtimeMs : 0;
  const isStale = [...sources, join(ROOT, 'package.json'), join(ROOT, 'package-lock.json')].some(
    (path) => statSync(path).mtimeMs > builtAt,
  );
  if (isStale) run(process.execPath, [join(ROOT, 'server/scripts/build.mjs')]);
}
