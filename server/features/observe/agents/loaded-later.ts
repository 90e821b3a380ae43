import type { Ranked } from '#features/packs/ranking/ranked';
import type { Selection } from '#features/packs/selection';
import type { Host } from '#hosts/host';
import { ruleFileFolders, sourcesWith } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import { wordingOf } from '#memory/fact';
import { memoized } from '#platform/collections';
import { lineageOf } from '#platform/repo-path';
import { currentRuleFiles, factsLoadedFrom, liveGlobs, ruleFilesAt } from '../host-files/rule-files';

/** Leaves out what the host will load once the agent touches a file in its scope. `loaded` are the files that it has read, or will not. */
export function withoutLoadedLater(
  memory: Memory,
  host: Host | undefined,
  loaded: string[],
  selection: Selection,
): Selection {
  if (!host?.rules.loadsOnTouch) return selection;
  const { rules } = host;
  const textsIn = memoized((path) => new Set(factsLoadedFrom(memory, rules, [path]).map(wordingOf)));
  const byGlob = sourcesWith(memory.catalog, 'format', rules.scopedFormats ?? [])
    .filter(({ path, traits }) => liveGlobs(rules, traits.globs).length > 0 && !loaded.includes(path))
    .map(({ path }) => path);
  const [ruleFiles, unloaded] = [currentRuleFiles(memory), ruleFileFolders(memory.catalog, loaded)];
  const inFolder = memoized((cwd) =>
    lineageOf(cwd).some((folder) => unloaded.has(folder))
      ? ruleFilesAt(ruleFiles, rules, { cwd, files: [] }, loaded)
      : [],
  );
  const screened = (each: Ranked): Ranked => {
    const { fact, leftOut, required } = each;
    if (leftOut || required === 'pin') return each;
    const coming = [...inFolder(fact.folder), ...(fact.globs.length > 0 ? byGlob : [])];
    return coming.some((path) => textsIn(path).has(wordingOf(fact))) ? { ...each, leftOut: 'HOST_LOADED' } : each;
  };
  return { ...selection, ranked: selection.ranked.map(screened) };
}
