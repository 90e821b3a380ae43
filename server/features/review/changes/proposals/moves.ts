import { posix } from 'node:path';
import type { Change } from '#memory/ledger/proposals';
import type { Repository } from '#memory/workspace/repository';
import { findEntry } from '#memory/writer/ctx-text';
import { describeEntry } from '#memory/writer/fields';
import { readCtxFile } from '#memory/writer/target';
import { CtxkitError } from '#platform/errors';
import { childOf, isWithin, joinInside } from '#platform/repo-path';
import type { EntryFields } from '#shared/ctx';

/** An entry's paths are read from the folder of its `.ctx`, so they are rewritten to mean the same files. */
export function rebased(fields: EntryFields, from: string, to: string): EntryFields {
  const path = (written: string): string => {
    const target = joinInside(from, written);
    return target === null
      ? written
      : `${posix.relative(`/${to}`, `/${target}`) || '.'}${written.endsWith('/') ? '/' : ''}`;
  };
  const glob = (written: string): string => {
    const [, not = '', pattern = ''] = /^(!?)\/?(.*)$/.exec(written) ?? [];
    if (isWithin(pattern, from) && pattern.includes('/')) return written;
    return `${not}${posix.normalize(childOf(from, pattern.includes('/') ? pattern : `**/${pattern}`))}`;
  };
  const { scope, anchor } = fields;
  return {
    ...fields,
    ...(fields.path === undefined ? {} : { path: path(fields.path) }),
    ...(anchor ? { anchor: { ...anchor, path: path(anchor.path) } } : {}),
    ...(scope ? { scope: { ...scope, paths: scope.paths.map(glob) } } : {}),
  };
}

/** The second half of a move would lose the entry if the first was rejected, or is still waiting. */
export function requireArrived(checkout: Repository, { section, before, after, movedTo }: Change): void {
  if (after || !movedTo || findEntry(readCtxFile(checkout, movedTo.path).file, section, movedTo.key)) return;
  throw new CtxkitError('conflict', `${movedTo.path} does not have ${describeEntry(section, before)} yet.`, {
    code: 'CHANGED_SINCE',
    hint: 'Apply the proposal that adds it there first.',
  });
}
