import { usageOfFacts } from '#features/observe/overview/ranking';
import { isIgnored, muteTest } from '#features/packs/exclusions';
import { currentDrift } from '#features/review/drift/current';
import { factsWith } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import { allSources, hasSource } from '#memory/catalog/sources';
import { summarize } from '#memory/fact';
import type { Workspace } from '#memory/workspace';
import { requirePathInRepository } from '#memory/workspace/repository';
import { groupBy, sumBy, unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { sectionOf } from '#shared/headings';
import type { MapFact, MapFacts, MapFactsQuery } from '#shared/map';
import { effectiveFacts, plainEffect, type Effect } from './effective';
import { mainFirst, requireFolder } from './totals';

function ownEffects(memory: Memory, sources: string[]): Effect[] {
  return sources
    .flatMap((source) => factsWith(memory.catalog, 'source', [source]))
    .filter((fact) => fact.section !== 'history' && !isIgnored(fact, memory))
    .map((fact) => plainEffect(fact));
}

export async function showFolderFacts(workspace: Workspace, query: MapFactsQuery): Promise<MapFacts> {
  const folder = requireFolder(workspace, query.folder);
  const file = query.file ? requirePathInRepository(workspace.repository, query.file) : undefined;
  const drift = groupBy((await currentDrift(workspace, true)).findings, ({ fact }) => fact?.key);
  const memory = await workspace.memory();
  if (query.source !== undefined && !hasSource(memory.catalog, query.source)) {
    throw new CtxkitError('not_found', `${query.source} is not a source that ctxkit reads.`);
  }
  const sources = mainFirst(allSources(memory.catalog).filter((source) => source.folder === folder)).map(
    ({ path }) => path,
  );
  const shown = query.source === undefined ? sources : [query.source];
  const own = ownEffects(memory, shown).filter(
    ({ fact }) => query.section === undefined || sectionOf(fact) === query.section,
  );
  const effective = effectiveFacts(memory, { folder, file, agent: query.agent });
  const page = (query.view === 'own' ? own : effective).slice(query.offset, query.offset + query.limit);
  const usage = await usageOfFacts(
    workspace,
    page.map(({ fact }) => fact),
    query,
  );
  const isMuted = muteTest(memory, memory.config);
  const originOf = ({ fact, isReferred }: Effect): MapFact['origin'] => {
    if (query.view === 'own' || sources.includes(fact.source)) return 'own';
    return isReferred ? 'ref' : 'inherited';
  };
  return {
    folder,
    sources,
    problems: memory.survey.diagnostics.filter(({ severity, path }) => severity === 'error' && shown.includes(path)),
    own: { facts: own.length, tokens: sumBy(own, ({ fact }) => fact.tokens) },
    inherited: effective.filter(({ fact, arrives }) => arrives !== null && !sources.includes(fact.source)).length,
    facts: page.map((effect) => {
      const { fact, arrives, withheld, overridden_by } = effect;
      return {
        ...summarize(fact),
        origin: originOf(effect),
        arrives,
        withheld,
        overridden_by,
        muted: isMuted(fact),
        served: usage.get(fact.key)?.served ?? 0,
        used: usage.get(fact.key)?.used ?? 0,
        cannot_tell: usage.get(fact.key)?.cannot_tell ?? 0,
        drift: unique((drift.get(fact.key) ?? []).map(({ reason }) => reason)),
      };
    }),
    total: (query.view === 'own' ? own : effective).length,
  };
}
