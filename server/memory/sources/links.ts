import { join } from 'node:path';
import { resolveInside, statOrNull } from '#platform/files';
import { childOf, folderOf, joinInside } from '#platform/repo-path';
import { CTX_FORMAT, IMPORT_FORMAT } from './formats';
import type { Link, Problem, Ref, SourceEntry, SourceTraits } from './source';

export interface RefEdge {
  from: string;
  to: string;
  sections: string[];
}

interface Tree {
  root: string;
  /** Whether a sparse checkout is all that keeps the path off the disk. */
  isLeftOut: (path: string) => boolean;
}

/** Where one source's imports and refs lead. */
export interface FollowedLinks {
  sources: SourceEntry[];
  edges: RefEdge[];
  problems: Problem[];
  /** Paths that were tried and are not there. A link leads elsewhere once one of them appears. */
  awaited: string[];
}

export const PROSE_FILE = /\.(md|mdc|mdx|markdown|txt)$/i;
const NAME_IN_CAPITALS = /(^|\/)[A-Z]+$/;

/** Whether an import of this name is read for facts. */
export function isProse(target: string): boolean {
  return PROSE_FILE.test(target) || NAME_IN_CAPITALS.test(target);
}

function outside(noun: string, { target, line }: Link): Problem {
  // A personal import is ordinary in CLAUDE.md. It is not served, but is no reason to fail a check.
  const severity = /^~?\//.test(target) ? 'warning' : 'error';
  return {
    severity,
    code: 'OUTSIDE_REPOSITORY',
    line,
    message: `the ${noun} "${target}" leaves the repository, so it was not read`,
  };
}

function missing(noun: string, { target, line }: Link): Problem {
  return { severity: 'warning', code: 'DEAD_LINK', line, message: `the ${noun} "${target}" does not exist` };
}

function exists(root: string, path: string, awaited: string[]): boolean {
  const isThere = statOrNull(join(root, path)) !== null;
  if (!isThere) awaited.push(path);
  return isThere;
}

/** The real path that a link names, tried from its own folder and then from the root. */
function locate(
  { root, isLeftOut }: Tree,
  from: string,
  target: string,
  awaited: string[],
): { path: string } | 'outside' | 'missing' | 'left_out' {
  const readings = [joinInside(folderOf(from), target), joinInside('', target)];
  if (readings[0] === null) return 'outside';
  const found = readings.find((path) => path !== null && (exists(root, path, awaited) || isLeftOut(path)));
  if (found === undefined || found === null) return 'missing';
  if (isLeftOut(found)) return 'left_out';
  const path = resolveInside(root, found);
  return path === null ? 'outside' : { path };
}

function followImport(tree: Tree, source: SourceEntry, link: Link, followed: FollowedLinks): void {
  const hasEnding = PROSE_FILE.test(link.target);
  const mayBeRead = isProse(link.target);
  const place = locate(tree, source.path, link.target, mayBeRead ? followed.awaited : []);
  if (place === 'left_out') return;
  // Most words after an @ are people, packages and decorators, so only a file name is worth a message.
  if (place === 'outside')
    followed.problems.push(...(mayBeRead || link.target.startsWith('~/.') ? [outside('import', link)] : []));
  else if (place === 'missing') followed.problems.push(...(hasEnding ? [missing('import', link)] : []));
  else if (
    hasEnding ||
    (NAME_IN_CAPITALS.test(place.path) && !statOrNull(join(tree.root, place.path))?.isDirectory())
  ) {
    followed.sources.push({ path: place.path, format: IMPORT_FORMAT, folder: source.folder });
  }
}

function followRef(tree: Tree, source: SourceEntry, ref: Ref, followed: FollowedLinks): void {
  if (/^[a-z][a-z0-9+.-]+:/i.test(ref.target)) return;
  const place = locate(tree, source.path, ref.target.replace(/#.*$/, ''), followed.awaited);
  if (place === 'left_out') return;
  if (typeof place === 'string') {
    followed.problems.push((place === 'outside' ? outside : missing)('ref', ref));
    return;
  }
  const path = statOrNull(join(tree.root, place.path))?.isDirectory() ? childOf(place.path, '.ctx') : place.path;
  if (!exists(tree.root, path, followed.awaited)) return;
  if (path.endsWith('.ctx')) followed.sources.push({ path, format: CTX_FORMAT, folder: folderOf(path) });
  followed.edges.push({ from: source.path, to: path, sections: ref.sections });
}

export function followLinks(
  root: string,
  source: SourceEntry,
  traits: SourceTraits,
  isLeftOut: Tree['isLeftOut'] = () => false,
): FollowedLinks {
  const tree = { root, isLeftOut };
  const followed: FollowedLinks = { sources: [], edges: [], problems: [], awaited: [] };
  for (const link of traits.imports) followImport(tree, source, link, followed);
  for (const ref of traits.refs) followRef(tree, source, ref, followed);
  return followed;
}
