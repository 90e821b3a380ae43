import { CTX_FORMAT } from '#memory/sources/formats';
import { readSource } from '#memory/sources/read-source';
import { Config } from '#memory/workspace/config';
import { readConfigFiles } from '#memory/workspace/config-reader';
import { repositoryAt } from '#memory/workspace/repository';
import { memoized } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { readInside, resolveInside } from '#platform/files';
import { compileGlob } from '#platform/globs';
import { matchesAny } from '#platform/path-pattern';
import { childOf, folderOf, lineageOf } from '#platform/repo-path';
import { LIMITS } from '#shared/limits';

/** Tells whether a file is under `never_read`. Only the configs and each `.ctx` above it can say so, so no catalog is needed. */
export function neverReadAt(root: string): (path: string) => boolean {
  const config = new Config(readConfigFiles(repositoryAt(root)));
  const patternsOf = memoized((folder: string) => {
    const path = childOf(folder, '.ctx');
    const { traits } = readSource({ path, format: CTX_FORMAT, folder }, readInside(root, path, LIMITS.sourceBytes));
    const globs = [...(folder === '' ? config.all('ignore.never_read') : []), ...traits.neverRead];
    return globs.flatMap((glob) => compileGlob(folder, glob));
  });
  return (path) =>
    [path, resolveInside(root, path) ?? path].some((name) =>
      matchesAny(
        lineageOf(folderOf(name)).flatMap((folder) => patternsOf(folder)),
        name,
      ),
    );
}

export function refuseNeverRead(root: string, paths: string[]): void {
  const barred = paths.find(neverReadAt(root));
  if (barred === undefined) return;
  throw new CtxkitError('forbidden', `${barred} is under ignore.never_read, so it is not read.`, { code: 'IGNORED' });
}
