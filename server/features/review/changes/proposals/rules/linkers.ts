import { join } from 'node:path';
import type { Memory } from '#memory/catalog/refresh';
import { allSources } from '#memory/catalog/sources';
import type { Change, RuleChange } from '#memory/ledger/proposals';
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
function linkersOf(
  { catalog, survey }: Memory,
  repository: Repository,
  paths: string[],
): NonNullable<RuleChange['linkers']> {
  const starts = unique(paths.map(nameOf).flatMap((name) => [`${name}#`, `${encodeURI(name)}#`]));
  const rules = allSources(catalog)
    .filter(({ format }) => format !== CTX_FORMAT && format !== PLANNING_FORMAT)
    .map(({ path }) => path);
  return unique([...rules, ...pagesWith(repository, starts)]).flatMap((path) => {
    if (path === paths[0] || matchesAny(survey.neverRead, path) || resolveInside(repository.root, path) !== path)
      return [];
    const text = readTextOrNull(join(repository.root, path)) ?? '';
    if (!starts.some((start) => text.includes(start))) return [];
    const isPage = !rules.includes(path) && !paths.includes(path);
    return unlessRefused(() =>
      generatedNotice(readRuleFile(repository, path).file) === null ? [{ path, isPage }] : [],
    );
  });
}

/** The files whose headings it may move, retitle or renumber. Its own comes first. */
function filesWithNewAnchors(path: string, { before, after, rule }: Change): string[] {
  const hasAnchor = [before, after].some(
    (fields) => fields?.title !== undefined || /\s(id|name)=/.test(fields?.content ?? ''),
  );
  return hasAnchor ? [path, ...(rule?.to ?? []).map((place) => place.path), ...(rule?.copies ?? [])] : [];
}

/**
 * A change to a rule file, with the pages and the settings' keys that lead to that file now. They are looked for again
 * before it is written, since pages come and go while it waits, and a teammate's proposal names none.
 */
export function withLinks<Each extends Change>(memory: Memory, checkout: Repository, path: string, change: Each): Each {
  if (!change.rule) return change;
  const keys = [...memory.formerKeys].filter(([, key]) => key.startsWith(`${path}#`));
  const linked = filesWithNewAnchors(path, change);
  const linkers = linked.length > 0 ? linkersOf(memory, checkout, linked) : [];
  const formerKeys = change.rule.formerKeys ?? (keys.length > 0 ? keys : undefined);
  return { ...change, rule: { ...change.rule, formerKeys, linkers: linkers.length > 0 ? linkers : undefined } };
}
