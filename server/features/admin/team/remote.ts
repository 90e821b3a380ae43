import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { requireGit } from '#features/review/git-hooks/hook-files';
import type { Repository } from '#memory/workspace/repository';
import { CtxkitError } from '#platform/errors';
import { askGit } from '#platform/git';
import { sanitize } from '#platform/secrets';

export interface Remote {
  /** A remote's name, or else its address. */
  name: string;
  url: string;
}

/** Without its password. Over HTTP the user and the query go too, since either may be a token. */
export function shownUrl(url: string): string {
  const bare = /^https?:/i.test(url)
    ? url.replace(/\/\/[^/]*@/, '//').replace(/\?.*/, '')
    : url.replace(/(?<=\/\/[^/:]*):[^/]*@/, '@');
  return sanitize(bare, 500);
}

export async function remoteNames({ root }: Repository): Promise<string[]> {
  return ((await askGit(root, ['remote'])) ?? '').split('\n').filter(Boolean);
}

async function usualRemote(repository: Repository): Promise<string> {
  const names = await remoteNames(repository);
  const [name] = names.length === 1 ? names : names.filter((each) => each === 'origin');
  if (name !== undefined) return name;
  throw new CtxkitError(
    'invalid',
    `This repository has ${names.length > 0 ? 'no remote called origin' : 'no remote'}.`,
    {
      code: 'NO_REMOTE',
      hint: `Name the one that your team shares, as in \`ctxkit team join ${names[0] ?? 'URL'}\`.`,
    },
  );
}

/** A member reads from where it pushes to. It contacts nobody. */
export async function findRemote(
  repository: Repository,
  written: string | undefined,
  use: 'push' | 'fetch',
): Promise<Remote> {
  requireGit(repository);
  const name = written ?? (await usualRemote(repository));
  const url = await askGit(repository.root, ['remote', 'get-url', ...(use === 'push' ? ['--push'] : []), '--', name]);
  // Git reads a path from the folder that it runs in, and a sync may run in any worktree.
  const absolute = (address: string): string => (/^[^/]+:/.test(address) ? address : resolve(repository.root, address));
  if (url) return { name, url: absolute(url) };
  if (/^[^/]+:/.test(name) || existsSync(absolute(name))) return { name: absolute(name), url: absolute(name) };
  throw new CtxkitError('not_found', `There is no remote ${name}.`, {
    code: 'NO_REMOTE',
    hint: '`git remote -v` lists them. An address or a path will do too.',
  });
}
