import { posix } from 'node:path';
import { factsWith, fieldsOf } from '#memory/catalog/queries';
import type { Workspace } from '#memory/workspace';
import { requirePathInRepository } from '#memory/workspace/repository';
import { CtxkitError } from '#platform/errors';
import { childOf, folderOf, isWithin, joinInside, nameOf } from '#platform/repo-path';
import type { EntryFields } from '#shared/ctx';
import type { Operation } from '#shared/proposals';
import type { EntryMove, EntryMoveInput } from '#shared/rule-file';
import { CTX_SECTIONS } from '#shared/vocabulary';

/** An entry's paths are read from the folder of its `.ctx`, so they are rewritten to mean the same files. */
function rebased(fields: EntryFields, from: string, to: string): EntryFields {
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

/** A proposal changes one `.ctx`, so a move is two. The addition comes first, so that a failure between them loses nothing. */
export async function planEntryMove(workspace: Workspace, { keys, to: written }: EntryMoveInput): Promise<EntryMove> {
  const { catalog, repository } = await workspace.memory();
  const asked = requirePathInRepository(repository, written);
  const to = nameOf(asked) === '.ctx' ? asked : childOf(asked, '.ctx');
  if (/\.(mdc?|txt)$/i.test(asked))
    throw new CtxkitError('invalid', 'An entry of a .ctx can only move to another .ctx.');
  const facts = factsWith(catalog, 'key', keys);
  const from = facts[0]?.source ?? '';
  if (facts.length < keys.length || nameOf(from) !== '.ctx' || facts.some(({ source }) => source !== from))
    throw new CtxkitError('not_found', 'These are not all entries of one .ctx. It may have changed.');
  if (from === to) throw new CtxkitError('invalid', `It is in ${to} already.`);
  const operations = facts.map((fact): [Operation, Operation] => {
    const [section, fields] = [CTX_SECTIONS.find((name) => name === fact.section), fieldsOf(catalog, fact.id)];
    if (!section || !fields || fact.written)
      throw new CtxkitError(
        'invalid',
        `${fact.key} holds what a proposal cannot carry, such as a check. Move it by hand.`,
      );
    return [
      { op: 'add', section, value: rebased(fields, folderOf(from), folderOf(to)) },
      { op: 'remove', section, key: fact.entryId, base: fact.id },
    ];
  });
  return {
    proposals: [
      { ctx_path: to, operations: operations.map(([add]) => add) },
      { ctx_path: from, operations: operations.map(([, remove]) => remove) },
    ],
  };
}
