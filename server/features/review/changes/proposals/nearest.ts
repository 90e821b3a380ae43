import { join } from 'node:path';
import { factsWith, sourcesWith, type StoredSource } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import { allSources } from '#memory/catalog/sources';
import { filesOfSession } from '#memory/ledger/events';
import { formatNamed, IMPORT_FORMAT } from '#memory/sources/formats';
import { canBeShared } from '#memory/sources/shared-scope';
import type { Workspace } from '#memory/workspace';
import { requirePathInRepository } from '#memory/workspace/repository';
import { compareText } from '#platform/collections';
import { statOrNull } from '#platform/files';
import { compileScope } from '#platform/globs';
import { folderOfGlob, matchesAny } from '#platform/path-pattern';
import { childOf, depthOf, isWithin, joinInside, lineageOf, nameOf } from '#platform/repo-path';
import { isEditable } from './open';

/** One person's own, and not the team's. */
const PERSONAL = /\.(local|override)\.md$/i;

/** How deep the narrowest folder is that the source is for and that holds the files. Null when it does not cover them. */
function reachOf({ folder, traits: { globs, onRequest } }: StoredSource, files: string[]): number | null {
  if (onRequest || !files.every((file) => isWithin(file, folder))) return null;
  if (globs.length === 0) return depthOf(folder);
  const patterns = compileScope(folder, globs);
  if (!files.every((file) => matchesAny(patterns, file))) return null;
  const tops = globs.flatMap((glob) => joinInside(folder, folderOfGlob(glob) ?? '') ?? []);
  return Math.max(depthOf(folder), ...tops.filter((top) => files.every((file) => isWithin(file, top))).map(depthOf));
}

/** Among rule files that are as near: one for all work before one for a topic, and one that every host reads first. */
function standingOf({ format, path, traits }: StoredSource, facts: number): number {
  if (facts === 0) return 5;
  if (format === IMPORT_FORMAT) return 4;
  const { host, scopeKey } = formatNamed(format);
  if (traits.globs.length > 0) return 3;
  if (scopeKey && !nameOf(path).startsWith('.')) return 2;
  return host === undefined ? 0 : 1;
}

function ruleFilesFor(memory: Memory, files: string[]): { path: string; reach: number }[] {
  const counts = new Map(allSources(memory.catalog).map(({ path, facts }) => [path, facts]));
  return sourcesWith(memory.catalog, 'folder', lineageOf(files[0] ?? ''))
    .filter((source) => canBeShared(source) && !PERSONAL.test(source.path))
    .flatMap((source) => {
      const [reach, facts = 0] = [reachOf(source, files), counts.get(source.path)];
      return reach === null ? [] : { path: source.path, reach, facts, standing: standingOf(source, facts) };
    })
    .sort((a, b) => b.reach - a.reach || a.standing - b.standing || b.facts - a.facts || compareText(a.path, b.path));
}

/** Where the team keeps its rules for these files: the nearest `.ctx` or rule file that covers them all, or a new root `.ctx`. */
export function nearestSource(memory: Memory, files: string[], leastDepth = 0): string {
  const folder = lineageOf(files[0] ?? '').find(
    (each) => files.every((file) => isWithin(file, each)) && statOrNull(join(memory.repository.root, each, '.ctx')),
  );
  // One that holds only settings is not where the team keeps its rules.
  const hasFacts = factsWith(memory.catalog, 'source', [childOf(folder ?? '', '.ctx')]).length > 0;
  const least = Math.max(leastDepth, folder === undefined ? 0 : depthOf(folder) + Number(hasFacts));
  const rules = ruleFilesFor(memory, files).find(({ path, reach }) => reach >= least && isEditable(memory, path));
  return rules?.path ?? childOf(leastDepth > 0 ? (files[0] ?? '') : (folder ?? ''), '.ctx');
}

/** The folder's own `.ctx` or rule file, or else a new `.ctx` in it. */
export function sourceIn(memory: Memory, folder: string): string {
  return nearestSource(memory, [folder], depthOf(folder));
}

/** The nearest to the files given, or else to those that the session edited, or read, or else to the working folder. */
export async function sourceForWork(
  workspace: Workspace,
  files: string[],
  session: string | undefined,
  cwd = '',
): Promise<string> {
  const { ledger, repository } = workspace;
  const worked = (use: 'read' | 'edited'): string[] =>
    session === undefined ? [] : filesOfSession(ledger, session, use).filter((file) => joinInside('', file) !== null);
  const subjects = [files, worked('edited'), worked('read')].find(({ length }) => length > 0);
  return nearestSource(await workspace.memory(), subjects ?? [requirePathInRepository(repository, cwd)]);
}
