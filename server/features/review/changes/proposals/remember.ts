import { join } from 'node:path';
import { isCtxPath } from '#memory/sources/formats';
import type { Workspace } from '#memory/workspace';
import { requirePathInRepository } from '#memory/workspace/repository';
import { CtxkitError } from '#platform/errors';
import { statOrNull } from '#platform/files';
import { nameOf } from '#platform/repo-path';
import type { RememberInput } from '#shared/learned';
import type { Operation, Proposed } from '#shared/proposals';
import { proposeCorrection } from './correct';
import { sourceForWork, sourceIn } from './nearest';
import { changesFromOperations } from './operations';
import { submit, viewOf, type Authorship } from './submit';

/** Proposes sentences as gotchas of a `.ctx`, or as rules. */
export async function proposeFacts(
  workspace: Workspace,
  path: string,
  texts: string[],
  heading: string | undefined,
  by: Authorship,
): Promise<Proposed> {
  const view = await viewOf(workspace, path, by.session);
  const place: Partial<Operation> = isCtxPath(view.file.path) ? { section: 'gotchas' } : { heading };
  const operations = texts.map((value): Operation => ({ op: 'add', ...place, value }));
  return submit(workspace, view, { changes: changesFromOperations(view, operations), notes: [] }, by);
}

/** Proposes one fact. Its text comes to name each of `files`, which is what links a fact to a file. */
export async function remember(
  workspace: Workspace,
  { text, path, files: written, heading, replaces, ...by }: RememberInput,
  cwd = '',
): Promise<Proposed> {
  if (text.trim() === '') throw new CtxkitError('invalid', 'There is no text to remember.');
  const { repository } = workspace;
  const files = written.map((file) => requirePathInRepository(repository, file));
  const unnamed = files.filter((file) => !text.includes(nameOf(file)));
  const value = unnamed.length > 0 ? `${text.trim()} (${unnamed.map((file) => `\`${file}\``).join(', ')})` : text;
  const named = path === undefined ? undefined : requirePathInRepository(repository, path);
  const isFolder = named !== undefined && !isCtxPath(named) && statOrNull(join(repository.root, named))?.isDirectory();
  const given = isFolder ? sourceIn(await workspace.memory(), named) : named;
  if (replaces !== undefined) return proposeCorrection(workspace, replaces, value, given, by);
  return proposeFacts(
    workspace,
    given ?? (await sourceForWork(workspace, files, by.session, cwd)),
    [value],
    heading,
    by,
  );
}
