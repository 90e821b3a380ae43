import { spawnSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import type { Checkout, Files } from './checkout';

/** Git as a person runs it, for a command that may fail or needs more in its environment. */
export function tryGit(repo: Checkout, args: string[], env: Record<string, string> = {}) {
  return spawnSync('git', args, { cwd: repo.root, env: { ...repo.env, ...env }, encoding: 'utf8' });
}

/** HEAD's trailers as git itself parses them, with the time left out. */
export function trailersOf(repo: Checkout, revision = 'HEAD') {
  const printed = repo.git('log', '-1', '--format=%(trailers:unfold)', revision);
  return printed
    .replace(/\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ/, 'TIME')
    .split('\n')
    .filter(Boolean);
}

export function writeScripts(repo: Checkout, scripts: Files) {
  repo.write(scripts);
  for (const name of Object.keys(scripts)) chmodSync(repo.path(name), 0o755);
  return repo;
}
