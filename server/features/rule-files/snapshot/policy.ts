import { CTX_FORMAT } from '#memory/sources/formats';
import { readSource } from '#memory/sources/read-source';
import { Config } from '#memory/workspace/config';
import { readConfigFiles } from '#memory/workspace/config-reader';
import { repositoryAt } from '#memory/workspace/repository';
import { readInside } from '#platform/files';
import { compileGlob } from '#platform/globs';
import { matchesAny } from '#platform/path-pattern';
import { LIMITS } from '#shared/limits';

/** Tells whether a root file is under `never_read`. Only the configs and the root's `.ctx` can say so, so no catalog is needed. */
export function neverReadAt(root: string): (name: string) => boolean {
  const config = new Config(readConfigFiles(repositoryAt(root)));
  const { traits } = readSource(
    { path: '.ctx', format: CTX_FORMAT, folder: '' },
    readInside(root, '.ctx', LIMITS.sourceBytes),
  );
  const patterns = [...config.all('ignore.never_read'), ...traits.neverRead].flatMap((glob) => compileGlob('', glob));
  return (name) => matchesAny(patterns, name);
}
