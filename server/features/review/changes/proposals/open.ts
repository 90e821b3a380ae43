import { join } from 'node:path';
import { sourcesWith } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import { canBeShared } from '#memory/sources/shared-scope';
import type { CtxText } from '#memory/writer/ctx-text';
import { generatedNotice, requireHandWritten } from '#memory/writer/rules/generated';
import { isRuleText } from '#memory/writer/rules/rule-text';
import { readMemoryFile, resolveMemoryPath } from '#memory/writer/target';
import { CtxkitError } from '#platform/errors';
import { resolveInside, statOrNull } from '#platform/files';
import { matchesAny } from '#platform/path-pattern';
import { folderOf, joinInside } from '#platform/repo-path';
import { hasFolder } from '../origin';

function isReadAsRules({ catalog }: Memory, path: string): boolean {
  return sourcesWith(catalog, 'path', [path]).some(canBeShared);
}

/** The `.ctx` or rule file that a caller means, with links followed. */
export function resolveSource(memory: Memory, written: string): string {
  return resolveMemoryPath(memory.repository, written, (path) => isReadAsRules(memory, path));
}

function read(memory: Memory, path: string): CtxText {
  if (matchesAny(memory.survey.neverRead, path))
    throw new CtxkitError('forbidden', `${path} is under ignore.never_read, so it is not written.`);
  const { file } = readMemoryFile(memory.repository, path);
  if (hasFolder(memory.repository, path)) return file;
  throw new CtxkitError('not_found', `There is no folder ${folderOf(path)}.`);
}

/** The rule file that a generated one says it is made from. */
function madeFrom(memory: Memory, { path }: CtxText, notice: string): string | undefined {
  const { root } = memory.repository;
  return (notice.match(/[\w./-]+\.md[cx]?\b/g) ?? [])
    .flatMap((name) => [joinInside('', name), joinInside(folderOf(path), name)])
    .flatMap((named) => (named !== null && statOrNull(join(root, named)) ? (resolveInside(root, named) ?? []) : []))
    .find((named) => named !== path && isReadAsRules(memory, named));
}

/** The file that a change to `written` goes to: itself or, if it is generated, its source. */
export function openForProposal(memory: Memory, written: string): CtxText {
  const named = read(memory, resolveSource(memory, written));
  const notice = isRuleText(named) ? generatedNotice(named) : null;
  const source = notice === null ? undefined : madeFrom(memory, named, notice);
  const file = source === undefined ? named : read(memory, source);
  if (isRuleText(file)) requireHandWritten(file);
  return file;
}

/** Whether a proposal could be written to this very file. */
export function isEditable(memory: Memory, path: string): boolean {
  try {
    return openForProposal(memory, path).path === path;
  } catch (error) {
    if (error instanceof CtxkitError) return false;
    throw error;
  }
}
