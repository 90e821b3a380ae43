import { PLANNING_FORMAT } from '#memory/sources/formats';
import type { Workspace } from '#memory/workspace';
import { compareText, groupBy } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { childOf, folderOf, isWithin, lineageOf, nameOf } from '#platform/repo-path';
import type { MapNode, MapQuery, MapTree } from '#shared/map';
import { sectionNodes } from './sections';
import { requireFolder, sourceTotals, sumTotals, type SourceTotals } from './totals';

/** A node with the sources below it. */
interface Branch {
  node: MapNode;
  sources: SourceTotals[];
}

/** Below the first level, a folder shows its largest children and one node for the rest. */
const NESTED_CHILDREN = 12;

function below(folder: string, path: string): string {
  return folder !== '' && isWithin(path, folder) ? path.slice(folder.length + 1) : path;
}

/** Planning documents speak for the root, where a hundred of them would bury its rule files. */
function placeOf({ format, path, folder }: SourceTotals): string {
  return format === PLANNING_FORMAT ? folderOf(path) : folder;
}

export function sourceNode(source: SourceTotals, parent: string | null, name: string): MapNode {
  const { path, folder } = source;
  return { id: path, parent, kind: 'source', path, name, folder, has_more: false, ...sumTotals([source]) };
}

function folderBranch(folder: string, parent: string | null, name: string, sources: SourceTotals[]): Branch {
  const place = { id: `${folder}/`, parent, path: folder, name, folder };
  return { node: { ...place, kind: 'folder', has_more: sources.length > 0, ...sumTotals(sources) }, sources };
}

function childrenOf({ node: { id, folder }, sources }: Branch): Branch[] {
  const nextFolder = (source: SourceTotals): string | null =>
    placeOf(source) === folder ? null : childOf(folder, below(folder, placeOf(source)).split('/')[0] ?? '');
  const children = [...groupBy(sources, nextFolder)].flatMap(([child, group]): Branch[] => {
    if (child === null) {
      return group.map((source) => ({ node: sourceNode(source, id, below(folder, source.path)), sources: [] }));
    }
    const holdsAll = (candidate: string): boolean => group.every((source) => isWithin(placeOf(source), candidate));
    const deepest = lineageOf(group[0] ? placeOf(group[0]) : child).find(holdsAll) ?? child;
    return [folderBranch(deepest, id, below(folder, deepest), group)];
  });
  return children.sort((a, b) => b.node.tokens - a.node.tokens || compareText(a.node.id, b.node.id));
}

/** As many of the children as have room, and one node for the others, so that areas still add up. */
function fitted({ node }: Branch, children: Branch[], room: number, offset = 0): Branch[] {
  const fits = offset === 0 && children.length <= room;
  const shown = fits ? children : children.slice(offset, offset + Math.max(1, room - 1));
  const listed = new Set(shown);
  const others = children.filter((child) => !listed.has(child)).map((child) => child.node);
  node.has_more = others.length > 0;
  if (others.length === 0) return shown;
  const rest = { id: `${node.id}/rest`, parent: node.id, name: `${others.length} more` };
  return [...shown, { node: { ...node, ...rest, kind: 'rest', ...sumTotals(others) }, sources: [] }];
}

async function showSections(workspace: Workspace, path: string, query: MapQuery): Promise<MapTree> {
  const source = (await sourceTotals(workspace, query)).find((each) => each.path === path);
  if (!source) throw new CtxkitError('not_found', `${path} is not a source that ctxkit reads.`);
  const root: Branch = { node: sourceNode(source, null, nameOf(path)), sources: [] };
  const sections = (await sectionNodes(workspace, root.node, query)).map((node) => ({ node, sources: [] }));
  const nodes = [root, ...fitted(root, sections, query.limit - 1, query.offset)].map(({ node }) => node);
  return { folder: source.folder, nodes, children: sections.length };
}

export async function showMap(workspace: Workspace, query: MapQuery): Promise<MapTree> {
  const { depth, limit, offset } = query;
  if (query.source !== undefined) return showSections(workspace, query.source, query);
  const folder = requireFolder(workspace, query.folder);
  const sources = (await sourceTotals(workspace, query)).filter((source) => isWithin(placeOf(source), folder));
  const root = folderBranch(folder, null, nameOf(folder), sources);
  const children = childrenOf(root);
  let level = fitted(root, children, limit - 1, offset);
  const nodes = [root, ...level].map(({ node }) => node);
  for (let reached = 1; reached < depth; reached++) {
    const next: Branch[] = [];
    for (const branch of level.toSorted((a, b) => b.node.tokens - a.node.tokens)) {
      const room = Math.min(NESTED_CHILDREN, limit - nodes.length - next.length);
      if (branch.sources.length > 0 && room >= 2) next.push(...fitted(branch, childrenOf(branch), room));
    }
    level = next;
    nodes.push(...level.map(({ node }) => node));
  }
  return { folder, nodes, children: children.length };
}
