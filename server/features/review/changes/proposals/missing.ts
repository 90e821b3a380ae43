import { closestRewording } from '#memory/identity';
import type { Proposal, ProposedChange } from '#memory/ledger/proposals';
import type { Repository } from '#memory/workspace/repository';
import { hasRevision } from '#memory/writer/archive';
import { currentFields } from '#memory/writer/change';
import type { CtxText } from '#memory/writer/ctx-text';
import { applyChanges } from '#memory/writer/edit';
import { differingFields } from '#memory/writer/fields';
import { isRuleText, type RuleText } from '#memory/writer/rules/rule-text';
import { CtxkitError } from '#platform/errors';

// The ledger knows that a change was written. Only the file knows whether it is still there.

function holds(file: CtxText, change: ProposedChange): boolean {
  // Whatever stands where a rule was removed is another rule.
  if (isRuleText(file) && !change.after) return !isAsBefore(file, change);
  try {
    return applyChanges(file, [change]) === file;
  } catch (error) {
    if (error instanceof CtxkitError) return false;
    throw error;
  }
}

/** The applied changes that the file does not hold, for whatever reason. */
export function missingChanges({ changes }: Proposal, file: CtxText): ProposedChange[] {
  return changes.filter((change) => change.state === 'applied' && !holds(file, change));
}

/** A teammate applied it in their checkout, and this clone wrote nothing. */
export function isAppliedElsewhere({ by, revision }: ProposedChange): boolean {
  return by !== undefined && revision === undefined;
}

/** A rule file has no history to tell by. What has been reworded since was not discarded. */
function isAsBefore(file: RuleText, change: ProposedChange): boolean {
  if (change.before) return differingFields('rules', change.before, currentFields(file, change)).length === 0;
  return closestRewording({ content: change.after?.content ?? '', context: '' }, file.facts) === null;
}

/**
 * The missing changes whose revision has left the history too, as after a checkout, a stash or a reset. While the
 * revision is there, someone has changed the entry since, on purpose. What a teammate applied was never here to be discarded.
 */
export function discardedChanges(proposal: Proposal, checkout: Repository, file: CtxText): ProposedChange[] {
  const missing = missingChanges(proposal, file).filter((change) => !isAppliedElsewhere(change));
  if (isRuleText(file)) return missing.filter((change) => isAsBefore(file, change));
  return missing.filter(({ revision }) => !hasRevision(checkout, file, revision));
}

/** Writing it here too would make a second revision of one change, and undoing that would reopen it for the team. */
export function appliedElsewhere(id: string, person: string): CtxkitError {
  const message = `${person} has already applied ${id}, in their checkout. The change comes through git.`;
  return new CtxkitError('conflict', message, { code: 'NOT_PENDING', hint: 'Pull it once they have pushed it.' });
}
