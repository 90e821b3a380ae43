import { usageOfFacts } from '#features/observe/overview/ranking';
import { currentDrift } from '#features/review/drift/current';
import { factsWith } from '#memory/catalog/queries';
import type { Workspace } from '#memory/workspace';
import { compareText, groupBy, sumBy } from '#platform/collections';
import { labelsOf, sectionOf } from '#shared/headings';
import type { MapNode } from '#shared/map';
import type { PeriodQuery } from '#shared/period';

/** The sections of one source, largest first. */
export async function sectionNodes(workspace: Workspace, source: MapNode, period: PeriodQuery): Promise<MapNode[]> {
  const stale = groupBy((await currentDrift(workspace, true)).findings, ({ fact }) => fact?.key);
  const { catalog } = await workspace.memory();
  const facts = factsWith(catalog, 'source', [source.path]).filter(({ section }) => section !== 'history');
  const usage = await usageOfFacts(workspace, facts, period);
  const nodes = [...groupBy(facts, sectionOf)].map(([section, own]): MapNode => ({
    ...source,
    id: `${source.id}#${section}`,
    parent: source.id,
    kind: 'section',
    section,
    name: (labelsOf(section).at(-1) ?? section).replaceAll(/`|\*\*/g, ''),
    sources: 0,
    facts: own.length,
    tokens: sumBy(own, ({ tokens }) => tokens),
    served: sumBy(own, ({ key }) => usage.get(key)?.served ?? 0),
    used: sumBy(own, ({ key }) => usage.get(key)?.used ?? 0),
    cannot_tell: sumBy(own, ({ key }) => usage.get(key)?.cannot_tell ?? 0),
    stale: sumBy(own, ({ key }) => stale.get(key)?.length ?? 0),
    conflicts: 0,
    broken: 0,
  }));
  return nodes.sort((a, b) => b.tokens - a.tokens || compareText(a.id, b.id));
}
