import { join } from 'node:path';
import { allSources, sourcePaths } from '#memory/catalog/sources';
import { hasSnapshots } from '#memory/ledger/history';
import { archiveFoldersOf } from '#memory/sources/ctx/archive';
import { CTX_FORMAT, isCtxPath, PLANNING_FORMAT } from '#memory/sources/formats';
import type { Workspace } from '#memory/workspace';
import { byNewest, revisionsOf, ruleRevisions } from '#memory/writer/archive';
import { withoutSecrets } from '#memory/writer/fields';
import { pathsIn } from '#memory/writer/former-paths';
import { CtxkitError } from '#platform/errors';
import { readTextOrNull, statOrNull } from '#platform/files';
import { matchesAny } from '#platform/path-pattern';
import type { History, HistoryQuery } from '#shared/history';
import { settle } from '../conflicts/sync';
import { resolveSource } from '../proposals/open';
import { commitsOf } from './commits';

/** The `.ctx` or rule file whose past is asked for. It may have been deleted since. */
export async function pathWithHistory(workspace: Workspace, written: string): Promise<string> {
  const { repository } = workspace;
  const memory = await workspace.memory();
  const path = resolveSource(memory, written);
  if (matchesAny(memory.survey.neverRead, path)) {
    throw new CtxkitError('forbidden', `${path} is under ignore.never_read.`);
  }
  const isKnown = statOrNull(join(repository.root, path)) !== null || hasSnapshots(workspace.ledger, path);
  if (isKnown) return path;
  throw new CtxkitError('not_found', `There is no ${path}.`, {
    hint: 'Name a rule file, a .ctx or its folder. `ctxkit history --all` lists the revisions of every file.',
  });
}

/** The revisions that the files themselves record, so a teammate's are here too, and the ledger's of rule files. */
export async function listHistory(
  workspace: Workspace,
  { path: written, revision: named, limit, offset }: HistoryQuery,
): Promise<History> {
  await settle(workspace);
  const { catalog, repository, survey } = await workspace.memory();
  const wanted = written === undefined ? null : await pathWithHistory(workspace, written);
  const pathsOf = pathsIn(repository);
  // Parsing every `.ctx` of a large repository would be slow, and most have no history.
  const mayHaveHistory = (path: string): boolean =>
    pathsOf(path)
      .flatMap(archiveFoldersOf)
      .some((folder) => statOrNull(join(repository.root, folder))) ||
    /_history|\0/.test(readTextOrNull(join(repository.root, path)) ?? '');
  const sources = sourcePaths(catalog, CTX_FORMAT);
  const all = [...new Set([...sources, ...(wanted === null ? [] : [wanted])])]
    .filter((path) => isCtxPath(path) && mayHaveHistory(path))
    .flatMap((path) => revisionsOf(repository, path, undefined, pathsOf(path)))
    .concat(ruleRevisions(workspace.ledger).filter(({ ctx_path }) => !matchesAny(survey.neverRead, ctx_path)));
  const revisions = all.filter(({ ctx_path }) => wanted === null || ctx_path === wanted).sort(byNewest);
  const ruleFiles = allSources(catalog)
    .filter(({ format }) => format !== CTX_FORMAT && format !== PLANNING_FORMAT)
    .map(({ path }) => path);
  // Commits also show hand edits, and a change whose revision's file nobody committed.
  const commits = await commitsOf(repository, wanted === null ? [...ruleFiles, ...sources] : [wanted], limit);
  const selected = [...revisions, ...commits].find(
    ({ id, ctx_path, version }) => named !== undefined && [id, `${ctx_path}@${id}`, String(version)].includes(named),
  );
  return {
    history: withoutSecrets(revisions.slice(offset, offset + limit)),
    total: revisions.length,
    ...(selected && { selected: withoutSecrets(selected) }),
    paths: [...new Set([...[...all, ...commits].map(({ ctx_path }) => ctx_path), ...ruleFiles])],
    commits,
  };
}
