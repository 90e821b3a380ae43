import { dirname, join } from 'node:path';
import { inForceTest } from '#features/packs/exclusions';
import { factsWith } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import { sourcePaths } from '#memory/catalog/sources';
import type { Fact } from '#memory/fact';
import { withoutMuted } from '#memory/fact-keys';
import { CTX_FORMAT, isCtxPath } from '#memory/sources/formats';
import { listRepository } from '#memory/sources/listing';
import { groupBy, unique } from '#platform/collections';
import { openFileInside, untouched, type EditableFile } from '#platform/file-edits';
import { readTextOrNull, realPath, statOrNull } from '#platform/files';
import { childOf, folderOf, nameOf } from '#platform/repo-path';

const FILE = 'AGENTS.md';
const OVERRIDE = 'AGENTS.override.md';

export interface Target {
  folder: string;
  file: EditableFile;
  facts: Fact[];
}

export interface Targets {
  writable: Target[];
  /** Files that Codex reads and that stay as they are. */
  fixed: { folder: string; bytes: number }[];
  broken: string[];
  warnings: string[];
}

function exportableFacts(memory: Memory, sources: string[]): Map<string, Fact[]> {
  const mutes = new Set(memory.config.all('mutes'));
  const facts = factsWith(memory.catalog, 'source', sources).filter(inForceTest(memory));
  return groupBy(
    facts.map((fact) => withoutMuted(fact, mutes)),
    ({ folder }) => folder,
  );
}

/** A link to the CLAUDE.md beside it is common. One to another folder's file would give that file two owners. */
function openTarget(root: string, folder: string): EditableFile {
  const file = openFileInside(root, childOf(folder, FILE));
  if (dirname(file.path) === join(root, folder) && file.path.endsWith('.md')) return file;
  const problem = `is a link to ${file.path}, which is not this folder’s to write`;
  throw untouched(file.name, problem, 'FILE_COLLISION', 'Replace the link with a file.');
}

/** Each folder that has a `.ctx` or an AGENTS.md. The second may hold a block whose `.ctx` has gone. */
export async function findTargets(memory: Memory): Promise<Targets> {
  const { repository, catalog, survey } = memory;
  const sources = sourcePaths(catalog, CTX_FORMAT);
  const factsIn = exportableFacts(memory, sources);
  const failing = survey.diagnostics.filter(({ severity, path }) => severity === 'error' && isCtxPath(path));
  const broken = unique(failing.map(({ path }) => path));
  const listing = await listRepository(repository);
  const files = [...listing.paths, ...listing.sources.map(({ path }) => path)];
  const read = files.filter((path) => [FILE, OVERRIDE].includes(nameOf(path)));

  const targets: Targets = { writable: [], fixed: [], broken, warnings: [] };
  for (const folder of unique([...factsIn.keys(), ...read.map(folderOf)]).sort()) {
    const facts = factsIn.get(folder) ?? [];
    const statsOf = (name: string): ReturnType<typeof statOrNull> => statOrNull(join(repository.root, folder, name));
    const override = statsOf(OVERRIDE);
    const hasBlockOnly = facts.length === 0 && holdsBlock(repository.root, folder);
    if (override?.size) {
      targets.fixed.push({ folder, bytes: override.size });
      if (facts.length > 0)
        targets.warnings.push(`${childOf(folder, OVERRIDE)} hides ${FILE} from Codex, so this folder was skipped`);
    } else if ((facts.length > 0 || hasBlockOnly) && !broken.includes(childOf(folder, '.ctx'))) {
      targets.writable.push({ folder, file: openTarget(repository.root, folder), facts });
    } else {
      targets.fixed.push({ folder, bytes: statsOf(FILE)?.size ?? 0 });
    }
  }
  return targets;
}

/** Whether the folder's own file, and not one that it merely links to, names our marker. */
function holdsBlock(root: string, folder: string): boolean {
  const path = realPath(join(root, folder, FILE));
  return dirname(path) === join(root, folder) && readTextOrNull(path)?.includes('CTXKIT:') === true;
}
