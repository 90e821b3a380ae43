import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import type { Authorship } from '#features/review/changes/proposals/submit';
import { allFiles } from '#memory/catalog/paths';
import type { Memory } from '#memory/catalog/refresh';
import { isCtxPath } from '#memory/sources/formats';
import type { Workspace } from '#memory/workspace';
import { requirePathInRepository, type Repository } from '#memory/workspace/repository';
import { parseCtxText } from '#memory/writer/ctx-text';
import { applyChanges } from '#memory/writer/edit';
import { readCtxFile } from '#memory/writer/target';
import { unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { resolveInside, statOrNull } from '#platform/files';
import { matchesAny } from '#platform/path-pattern';
import { childOf, isWithin } from '#platform/repo-path';
import type { BootstrapFile, BootstrapInput, BootstrapResult } from '#shared/bootstrap';
import { LIMITS } from '#shared/limits';
import { analyse, type Progress } from './analyse';
import { proposePlan, writePlan, type Plan } from './deliver';
import { additionsOf, type Draft } from './draft';
import { draftFromCode, type Reach } from './from-code';
import { draftFromRules } from './from-rules';

export interface BootstrapOptions {
  progress?: Progress;
  by?: Authorship;
}

function requireFolder(repository: Repository, written: string): string {
  const folder = resolveInside(repository.root, requirePathInRepository(repository, written));
  if (folder !== null && statOrNull(join(repository.root, folder))?.isDirectory()) return folder;
  throw new CtxkitError('invalid', `${written} is not a folder of this repository.`);
}

function exists({ root }: Repository, path: string): boolean {
  return lstatSync(join(root, path), { throwIfNoEntry: false }) !== undefined;
}

async function draftAll(
  memory: Memory,
  reach: Reach,
  progress: Progress,
): Promise<{ drafts: Draft[]; notes: string[] }> {
  const analysis = await analyse(memory, reach.folder, progress);
  const existing = analysis.tree.files.filter(isCtxPath);
  return { drafts: draftFromCode(analysis, reach, existing), notes: [...analysis.tree.notes] };
}

function chosen(repository: Repository, drafts: Draft[], paths: string[] | undefined): Draft[] {
  const wanted = paths?.map((path) => requirePathInRepository(repository, path));
  const unknown = wanted?.find((path) => !drafts.some((draft) => draft.path === path) && !exists(repository, path));
  if (unknown === undefined) return drafts.filter(({ path }) => wanted?.includes(path) ?? true);
  throw new CtxkitError('invalid', `${unknown} is not one of the drafted files.`, {
    hint: 'Preview again. Nothing was written.',
  });
}

/** Null when the file is broken, or has all of it already. */
function planFor(repository: Repository, draft: Draft, notes: string[]): Plan | null {
  try {
    const additions = additionsOf(draft, readCtxFile(repository, draft.path).file, notes);
    const changes = additions.slice(0, LIMITS.proposalOperations);
    if (changes.length < additions.length) {
      notes.push(`Only the first ${changes.length} of ${additions.length} entries for ${draft.path} were drafted.`);
    }
    return changes.length > 0 ? { path: draft.path, changes } : null;
  } catch (error) {
    if (!(error instanceof CtxkitError)) throw error;
    notes.push(error.message);
    return null;
  }
}

/** Drafts `.ctx` files, and writes or proposes them. No existing entry is ever changed. */
export async function bootstrap(
  workspace: Workspace,
  input: BootstrapInput,
  options: BootstrapOptions = {},
): Promise<BootstrapResult> {
  const { repository } = workspace;
  const { progress = () => {}, by = {} } = options;
  const extend = !input.skip_existing;
  const reach = { folder: requireFolder(repository, input.path), depth: input.depth, minFiles: input.min_files };
  progress('Listing files and history');
  workspace.invalidate();
  const memory = await workspace.memory();
  const { drafts, notes } = input.from_rules ? draftFromRules(memory, reach) : await draftAll(memory, reach, progress);
  const allowed = drafts.filter(({ path }) => !matchesAny(memory.survey.neverRead, path));
  const isSkipped = (path: string): boolean => !input.from_rules && !extend && exists(repository, path);
  const known = allFiles(memory.catalog).filter(isCtxPath);
  const skipped = unique([...known, ...allowed.map(({ path }) => path)]).filter(
    (path) => isWithin(path, reach.folder) && isSkipped(path),
  );
  const plans = chosen(repository, allowed, input.paths)
    .filter(({ path }) => !isSkipped(path))
    .flatMap((draft) => planFor(repository, draft, notes) ?? []);

  const files: BootstrapFile[] = [];
  for (const plan of plans) {
    progress(`Drafting files: ${files.length} of ${plans.length}`);
    const { path, changes } = plan;
    const content = applyChanges(parseCtxText(path, ''), changes).text;
    const facts = changes.filter(({ section }) => section !== 'refs').length;
    const file: BootstrapFile = { path, content, facts, status: 'planned', proposal_id: null };
    if (input.dry_run) files.push(file);
    else if (input.propose || input.from_rules)
      files.push({ ...file, ...(await proposePlan(workspace, plan, input.from_rules, by)) });
    else files.push({ ...file, ...(await writePlan(workspace, plan, extend)) });
  }
  return { dry_run: input.dry_run, files, skipped, notes };
}

/** Describes one folder. `force` adds what an existing file lacks. */
export async function init(
  workspace: Workspace,
  path: string,
  force: boolean,
  progress?: Progress,
): Promise<BootstrapResult> {
  const target = childOf(requireFolder(workspace.repository, path), '.ctx');
  if (exists(workspace.repository, target)) {
    if (!force)
      throw new CtxkitError('conflict', `${target} already exists.`, {
        code: 'EXISTS',
        hint: '--force adds what it lacks, and keeps what it has.',
      });
    readCtxFile(workspace.repository, target);
  }
  const input = { path, depth: 0, min_files: 1, from_rules: false, dry_run: false, propose: false };
  return bootstrap(workspace, { ...input, skip_existing: !force }, { progress });
}
