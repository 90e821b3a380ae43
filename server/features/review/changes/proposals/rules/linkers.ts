import { join } from 'node:path';
import { allSources } from '#memory/catalog/sources';
import type { RuleChange } from '#memory/ledger/proposals';
import { CTX_FORMAT, PLANNING_FORMAT } from '#memory/sources/formats';
import type { Repository } from '#memory/workspace/repository';
import { generatedNotice } from '#memory/writer/rules/generated';
import { readRuleFile } from '#memory/writer/target';
import { unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { readTextOrNull, resolveInside } from '#platform/files';
import { gitNow } from '#platform/git';
import { matchesAny } from '#platform/path-pattern';
import { nameOf } from '#platform/repo-path';
import type { RuleView } from './lookup';

/** Git fails when it finds nothing, and a file that cannot be edited keeps its links. */
function unlessRefused<Each>(work: () => Each[]): Each[] {
  try {
    return work();
  } catch (error) {
    if (error instanceof CtxkitError) return [];
    throw error;
  }
}

function pagesWith({ root, git }: Repository, texts: string[]): string[] {
  const options = ['-z', '-l', '-F', '--untracked', '--no-color', '--no-recurse-submodules'];
  const search = ['grep', ...options, ...texts.flatMap((text) => ['-e', text]), '--', '*.md', '*.mdx', '*.markdown'];
  return git ? unlessRefused(() => gitNow(root, search).split('\0').filter(Boolean)) : [];
}

/** The rule files and other Markdown pages that may link to a heading in one of these files. */
export function linkersOf({ memory, file }: RuleView, paths: string[]): NonNullable<RuleChange['linkers']> {
  const { catalog, repository, survey } = memory;
  const starts = unique(paths.map(nameOf).flatMap((name) => [`${name}#`, `${encodeURI(name)}#`]));
  const rules = allSources(catalog)
    .filter(({ format }) => format !== CTX_FORMAT && format !== PLANNING_FORMAT)
    .map(({ path }) => path);
  return unique([...rules, ...pagesWith(repository, starts)]).flatMap((path) => {
    if (path === file.path || matchesAny(survey.neverRead, path) || resolveInside(repository.root, path) !== path)
      return [];
    const text = readTextOrNull(join(repository.root, path)) ?? '';
    if (!starts.some((start) => text.includes(start))) return [];
    const isPage = !rules.includes(path) && !paths.includes(path);
    return unlessRefused(() =>
      generatedNotice(readRuleFile(repository, path).file) === null ? [{ path, isPage }] : [],
    );
  });
}
