import { factsWith, fieldsOf } from '#memory/catalog/queries';
import type { Workspace } from '#memory/workspace';
import { requirePathInRepository } from '#memory/workspace/repository';
import { CtxkitError } from '#platform/errors';
import { childOf, folderOf, nameOf } from '#platform/repo-path';
import type { Operation } from '#shared/proposals';
import type { EntryMove, EntryMoveInput } from '#shared/rule-file';
import { CTX_SECTIONS } from '#shared/vocabulary';
import { rebased } from '../changes/proposals/moves';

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
    // A decision that is added without an id would be given a new one.
    const named = section === 'decisions' ? { ...fields, id: fields.id ?? fact.entryId } : fields;
    return [
      { op: 'add', section, value: rebased(named, folderOf(from), folderOf(to)) },
      { op: 'remove', section, key: fact.entryId, base: fact.id, to: { path: to } },
    ];
  });
  return {
    proposals: [
      { ctx_path: to, operations: operations.map(([add]) => add) },
      { ctx_path: from, operations: operations.map(([, remove]) => remove) },
    ],
  };
}
