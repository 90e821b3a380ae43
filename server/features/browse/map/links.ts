import { CTX_FORMAT } from '#memory/sources/formats';
import type { Workspace } from '#memory/workspace';
import { groupBy, unique } from '#platform/collections';
import { depthOf, isWithin, lineageOf } from '#platform/repo-path';
import type { MapLinks, MapLinksQuery } from '#shared/map';
import { mainFirst, requireFolder, sourceTotals, type SourceTotals } from './totals';
import { sourceNode } from './tree';

export async function showLinks(workspace: Workspace, query: MapLinksQuery): Promise<MapLinks> {
  const folder = requireFolder(workspace, query.folder);
  const all = await sourceTotals(workspace, query);
  const { refs } = (await workspace.memory()).survey;
  const byFolder = groupBy(all, (source) => source.folder);
  const byPath = new Map(all.map((source) => [source.path, source]));
  const refsFrom = groupBy(refs, ({ from }) => from);

  /** One source stands for each folder above: its `.ctx`, or else its main rule file. */
  const ancestorsOf = (source: SourceTotals): SourceTotals[] =>
    lineageOf(source.folder)
      .slice(1)
      .flatMap((above) => {
        const sources = byFolder.get(above) ?? [];
        return sources.find(({ format }) => format === CTX_FORMAT) ?? mainFirst(sources).slice(0, 1);
      });

  const inside = all.filter((source) => isWithin(source.folder, folder));
  inside.sort((a, b) => depthOf(a.folder) - depthOf(b.folder) || b.tokens - a.tokens);
  const wanted = inside.slice(0, query.limit).flatMap((source) => {
    const targets = (refsFrom.get(source.path) ?? []).flatMap(({ to }) => byPath.get(to) ?? []);
    return [source, ...ancestorsOf(source), ...targets];
  });
  const shown = new Set(unique(wanted).slice(0, query.limit));
  const nodes = [...shown].map((source) =>
    sourceNode(source, ancestorsOf(source).find((ancestor) => shown.has(ancestor))?.path ?? null, source.path),
  );
  const paths = new Set(nodes.map(({ path }) => path));
  const links: MapLinks['links'] = [];
  for (const { path, parent } of nodes) {
    if (parent !== null) links.push({ from: path, to: parent, kind: 'inherits' });
    const targets = unique((refsFrom.get(path) ?? []).map(({ to }) => to)).filter((to) => paths.has(to));
    for (const to of targets) links.push({ from: path, to, kind: 'ref' });
  }
  return { nodes, links, omitted: inside.filter((source) => !shown.has(source)).length };
}
