import { isIgnored, muteTest, overriddenFacts } from '#features/packs/exclusions';
import { refsFrom } from '#features/packs/ranking/candidates';
import { coversFolder } from '#features/packs/ranking/ranked';
import { currentDrift } from '#features/review/drift/current';
import { factsWith, sourcesWith } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import { hasSource } from '#memory/catalog/sources';
import { summarize, type Fact } from '#memory/fact';
import { usageOfKeys } from '#memory/ledger/reports/fact-usage';
import type { Workspace } from '#memory/workspace';
import { groupBy, sumBy, unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { depthOf, isWithin, lineageOf } from '#platform/repo-path';
import { sectionOf } from '#shared/headings';
import type { MapFact, MapFacts, MapFactsQuery } from '#shared/map';
import { requireFolder, usageStart } from './totals';

function sourcesFor({ catalog }: Memory, folders: string[]): string[] {
  return sourcesWith(catalog, 'folder', folders).map(({ path }) => path);
}

function factsOf(memory: Memory, sources: string[]): Fact[] {
  return factsWith(memory.catalog, 'source', sources).filter(
    (fact) => fact.section !== 'history' && !isIgnored(fact, memory),
  );
}

/** A fact from above bears on a folder when its scope covers it, or when it describes a file in it. */
function reaches(fact: Fact, folder: string): boolean {
  if (fact.superseded) return false;
  if (fact.section === 'key_files') return fact.files.some((path) => isWithin(path, folder));
  return coversFolder(fact, folder) || fact.patterns.some(({ base }) => isWithin(base, folder) || base === '');
}

function inheritedFacts(memory: Memory, folder: string): { inherited: Fact[]; referred: Fact[] } {
  const lineage = lineageOf(folder);
  const inherited = factsOf(memory, sourcesFor(memory, lineage.slice(1))).filter((fact) => reaches(fact, folder));
  const refs = refsFrom(memory.survey.refs, [folder]);
  const referred = factsOf(memory, [...refs.keys()]).filter((fact) => {
    const sections = refs.get(fact.source)?.sections ?? [];
    return !lineage.includes(fact.folder) && (sections.length === 0 || sections.includes(fact.section));
  });
  return { inherited: inherited.sort((a, b) => depthOf(b.folder) - depthOf(a.folder)), referred };
}

export async function showFolderFacts(workspace: Workspace, query: MapFactsQuery): Promise<MapFacts> {
  const folder = requireFolder(workspace, query.folder);
  const drift = groupBy((await currentDrift(workspace, true)).findings, ({ fact }) => fact?.key);
  const memory = await workspace.memory();
  if (query.source !== undefined && !hasSource(memory.catalog, query.source)) {
    throw new CtxkitError('not_found', `${query.source} is not a source that ctxkit reads.`);
  }
  const sources = sourcesFor(memory, [folder]);
  const local = factsOf(memory, sources);
  const whole = query.source === undefined ? local : factsOf(memory, [query.source]);
  const own = whole.filter((fact) => query.section === undefined || sectionOf(fact) === query.section);
  const { inherited, referred } = inheritedFacts(memory, folder);
  const isMuted = muteTest(memory, memory.config);
  const rivals = [...local, ...inherited].filter((fact) => !isMuted(fact));
  const overridden = overriddenFacts(rivals, { cwd: folder, files: [] });

  const listed = query.view === 'own' ? own : [...local, ...inherited, ...referred];
  const page = listed.slice(query.offset, query.offset + query.limit);
  const usage = usageOfKeys(
    workspace.ledger,
    page.map(({ key }) => key),
    usageStart(workspace),
  );
  const originOf = (fact: Fact): MapFact['origin'] => {
    if (inherited.includes(fact)) return 'inherited';
    return referred.includes(fact) ? 'ref' : 'own';
  };
  return {
    folder,
    sources,
    own: { facts: own.length, tokens: sumBy(own, ({ tokens }) => tokens) },
    inherited: inherited.length + referred.length,
    facts: page.map((fact) => ({
      ...summarize(fact),
      origin: originOf(fact),
      overridden_by: overridden.get(fact)?.key ?? null,
      muted: isMuted(fact),
      served: usage.get(fact.key)?.served ?? 0,
      used: usage.get(fact.key)?.used ?? 0,
      drift: unique((drift.get(fact.key) ?? []).map(({ reason }) => reason)),
    })),
    total: listed.length,
  };
}
