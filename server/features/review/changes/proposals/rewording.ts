import type { Change, ProposedChange } from '#memory/ledger/proposals';
import { changedFields } from '#memory/writer/change';
import { differingFields } from '#memory/writer/fields';

// A reviewer or a merge may write other words than the author's. The author's are kept, and come back with an undo.

export function reworded(change: ProposedChange, { key, after }: Pick<Change, 'key' | 'after'>): ProposedChange {
  if (differingFields(change.section, change.after, after).length === 0) return change;
  const proposed = change.proposed ?? { key: change.key, after: change.after, written: change.written };
  return { ...change, key, after, written: undefined, proposed };
}

export function asProposed({ proposed, ...change }: ProposedChange): ProposedChange {
  return { ...change, ...proposed };
}

export function isAddedByReviewer(change: ProposedChange): boolean {
  return change.proposed !== undefined && changedFields(asProposed(change)).length === 0;
}

/** What a reviewer added stays as it is, since the author has no wording of it. */
export function restored(change: ProposedChange): ProposedChange {
  return isAddedByReviewer(change) ? change : asProposed(change);
}

/** The history must not put a reviewer's words in the author's mouth. */
export function creditFor(author: string, changes: ProposedChange[], reviewer: string): string {
  return author !== reviewer && changes.some(({ proposed }) => proposed) ? `${author}, edited by ${reviewer}` : author;
}
