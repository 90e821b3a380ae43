import { join } from 'node:path';
import { generateIndex } from '#features/browse/index/memory-index';
import { sourcePaths } from '#memory/catalog/sources';
import { USER } from '#memory/ledger/history';
import { CTX_FORMAT } from '#memory/sources/formats';
import type { Workspace } from '#memory/workspace';
import { requirePathInRepository, type Repository } from '#memory/workspace/repository';
import { diffEntries } from '#memory/writer/change';
import { diffCtx, parseCtxText } from '#memory/writer/ctx-text';
import type { Rewrite } from '#memory/writer/plan';
import { readCtxFile, resolveCtxPath } from '#memory/writer/target';
import { withWriter, writeRevision } from '#memory/writer/writer';
import { CtxkitError } from '#platform/errors';
import { statOrNull } from '#platform/files';
import { folderOf, isWithin } from '#platform/repo-path';
import { itemsOf, memberOf } from '#platform/yaml/data';
import { spliceYaml } from '#platform/yaml/splice';
import type { MigratedFile, MigrateInput, Migration } from '#shared/migrate';
import { migrateIndexFile } from './index-file';
import { keptRevision, renameInText } from './upgrade-text';

/** Null for a file that is in the current dialect. */
function upgrade(repository: Repository, path: string, notes: string[]): (Rewrite & { changes: string[] }) | null {
  const { target, file: before } = readCtxFile(repository, path);
  if (
    Object.values(before.data)
      .flatMap(itemsOf)
      .some((entry) => memberOf(entry, '_conflict') !== undefined)
  ) {
    notes.push(`${path} has an entry with an open ctxl conflict. Its _conflict key is kept; settle it by hand.`);
  }
  const renamed = renameInText(before.text);
  const changes = [...renamed.changes, ...((before.data.version ?? '') === '' ? ['version "2" was added'] : [])];
  if (changes.length === 0) return null;
  const { data } = parseCtxText(path, renamed.text);
  const lists = { _conflicts: data._conflicts ?? [], _history: data._history ?? [] };
  const upgraded = { ...data, version: '2', ...keptRevision(before.data), ...lists };
  const after = parseCtxText(path, spliceYaml(renamed.text, upgraded));
  if (diffEntries(before, after).length === 0) return { target, before, after, changes };
  throw new CtxkitError('conflict', `${path} would no longer say the same, so it was left as it is.`);
}

async function migrateFile(
  workspace: Workspace,
  path: string,
  isDryRun: boolean,
  notes: string[],
): Promise<MigratedFile> {
  const { repository } = workspace;
  try {
    const planned = upgrade(repository, path, notes);
    if (!planned) return { path, status: 'current', changes: [], diff: '', error: null };
    if (!isDryRun) {
      await withWriter(workspace, (writer) => {
        const rewrite = upgrade(repository, path, []);
        const by = { author: USER, approvedBy: USER, reason: null, title: `Migrate: ${planned.changes.join('; ')}` };
        if (rewrite) writeRevision(writer, { rewrites: [rewrite], type: 'update', unlock: false, ...by });
      });
    }
    const diff = diffCtx(path, planned.before.text, planned.after.text);
    return { path, status: 'migrated', changes: planned.changes, diff, error: null };
  } catch (error) {
    if (!(error instanceof CtxkitError)) throw error;
    return { path, status: 'failed', changes: [], diff: '', error: error.message };
  }
}

/** Brings ctxl's files into the current dialect. What they say does not change, and a broken one is left alone. */
export async function migrate(
  workspace: Workspace,
  input: MigrateInput,
  progress?: (step: string) => void,
): Promise<Migration> {
  const { repository } = workspace;
  const stats = statOrNull(join(repository.root, requirePathInRepository(repository, input.path)));
  if (!stats) throw new CtxkitError('invalid', `${input.path} does not exist.`);
  const isIndex = requirePathInRepository(repository, input.path) === '.ctxl';
  const named = isIndex ? '.ctxl' : resolveCtxPath(repository, input.path);
  const scope = stats.isDirectory() && !isIndex ? folderOf(named) : named;
  const notes: string[] = [];
  const index = scope === '' || isIndex ? migrateIndexFile(repository, input.dry_run, notes) : null;
  workspace.invalidate();
  const { catalog } = await workspace.memory();
  const paths = sourcePaths(catalog, CTX_FORMAT).filter((path) => isWithin(path, scope));
  const files: MigratedFile[] = [];
  for (const path of paths) {
    progress?.(`Migrating files: ${files.length} of ${paths.length}`);
    files.push(await migrateFile(workspace, path, input.dry_run, notes));
  }
  const hasChanged = index !== null || files.some(({ status }) => status === 'migrated');
  if (hasChanged && !input.dry_run && (scope === '' || isIndex)) await generateIndex(workspace, { force: false });
  return { dry_run: input.dry_run, files, index, notes };
}
