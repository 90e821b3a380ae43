import type { Proposal, ProposedChange } from '#memory/ledger/proposals';
import { currentBranch } from '#memory/workspace/checkouts';
import type { Repository } from '#memory/workspace/repository';
import { currentFields } from '#memory/writer/change';
import type { CtxText } from '#memory/writer/ctx-text';
import { requireComplete } from '#memory/writer/edit';
import { keyOf, withFields } from '#memory/writer/fields';
import { CtxkitError } from '#platform/errors';
import { shortHash } from '#platform/ids';
import { fingerprint } from '#platform/yaml/data';
import type { EntryValue, Selection } from '#shared/proposals';
import { reworded } from './rewording';
import { readValue } from './values';

/** Covers what a reviewer sees: the operations, their entries as the file has them, and the branch that it is on. */
export function versionOf({ changes }: Proposal, checkout: Repository, file: CtxText | null): string {
  const seen = changes.map((change) => [
    change.section,
    change.key,
    change.state,
    change.before,
    change.after,
    file && currentFields(file, change),
  ]);
  return shortHash(16, fingerprint([currentBranch(checkout), seen]));
}

/** Giving a removal a value turns it into an update. */
function edited(change: ProposedChange, value: EntryValue | undefined): ProposedChange {
  if (value === undefined) return change;
  if (change.rule?.to)
    throw new CtxkitError('invalid', 'A move keeps its words.', { hint: 'Reword it with another proposal.' });
  const after = withFields(change.after ?? change.before, readValue(change.section, value));
  requireComplete(change, after);
  return reworded(change, { after, key: change.before ? change.key : keyOf(change.section, after) });
}

function withCopies(change: ProposedChange, inCopies: boolean | undefined): ProposedChange {
  return change.rule && inCopies !== undefined ? { ...change, rule: { ...change.rule, inCopies } } : change;
}

/** The proposal's changes with a reviewer's edits. Those left out are dropped; those chosen are still pending. */
export function select({ id, changes, resolves }: Proposal, selection: Selection, copies?: boolean): ProposedChange[] {
  if (!selection) return changes.map((change) => (change.state === 'pending' ? withCopies(change, copies) : change));
  const stray = selection.find(({ index }) => !changes[index]);
  if (stray) throw new CtxkitError('invalid', `${id} has no operation ${stray.index}. They count from 0.`);
  if (resolves && selection.some(({ value }) => value !== undefined)) {
    throw new CtxkitError('invalid', `${id} resolves a conflict, so it cannot be edited.`, {
      hint: `Resolve ${resolves.conflict} itself.`,
    });
  }
  return changes.map((change, index) => {
    if (change.state !== 'pending') return change;
    const chosen = selection.find((each) => each.index === index);
    return chosen ? withCopies(edited(change, chosen.value), chosen.copies ?? copies) : { ...change, state: 'dropped' };
  });
}

export function stillPending(changes: ProposedChange[]): ProposedChange[] {
  return changes.filter(({ state }) => state === 'pending');
}
