import { asProposed, reworded } from '#features/review/changes/proposals/rewording';
import { defaultTitle } from '#features/review/changes/proposals/title';
import { withStatus } from '#memory/ledger/check-proposals';
import { USER } from '#memory/ledger/history';
import {
  insertProposal,
  OF_A_TEAMMATE,
  requireProposal,
  withStates,
  type Proposal,
  type ProposedChange,
} from '#memory/ledger/proposals';
import type { Standing } from '#memory/ledger/team/review';
import { record } from '#memory/ledger/writes';
import type { Workspace } from '#memory/workspace';
import { currentBranch } from '#memory/workspace/checkouts';
import { differingFields } from '#memory/writer/fields';
import { compareText } from '#platform/collections';
import { newId } from '#platform/ids';
import { clip } from '#platform/text';
import { now } from '#platform/time';
import { hashOf, isCheck } from './parts';

/** A teammate's decision that now holds for a change. */
export interface News {
  standing: Standing;
  /** Its maker did not know of the one that was made here. */
  overrules: boolean;
}

function asDecided(change: ProposedChange, { state, wrote, person }: Standing): ProposedChange {
  const decided = { ...asProposed(change), state, revision: undefined, by: state === 'pending' ? undefined : person };
  // A change with neither side is none, and could not be shown.
  return wrote && state === 'applied' && (change.before ?? wrote.after) ? reworded(decided, wrote) : decided;
}

function isSameWriting(ours: ProposedChange, theirs: ProposedChange): boolean {
  const isApplied = ours.state === 'applied' && theirs.state === 'applied';
  return isApplied && differingFields(ours.section, ours.after, theirs.after).length === 0;
}

function describe({ state, person, is_for_rival, note }: Standing): string {
  if (state === 'applied') return `Applied by ${person}, in their checkout. Others get it through git.`;
  if (is_for_rival) return `${person} chose another change instead.`;
  return `Rejected by ${person}${note === null ? '.' : `: ${note}`}`;
}

/** What was written here and then overruled goes back to the queue, where the whole team sees it beside the winner. */
function proposeAgain({ ledger, repository }: Workspace, overruled: Proposal, lost: ProposedChange[]): string {
  const changes = lost.map(({ section, key, before, after, rule }): ProposedChange => ({
    section,
    key,
    before,
    after,
    rule,
    state: 'pending',
  }));
  const id = newId('prop');
  insertProposal(ledger, {
    ...overruled,
    id,
    status: 'proposed',
    title: defaultTitle(changes),
    reason: `You applied this while a teammate decided ${overruled.id} otherwise. It is still in your checkout.`,
    author: overruled.worktree === OF_A_TEAMMATE || lost.some(({ proposed }) => proposed) ? USER : overruled.author,
    session_id: null,
    worktree: repository.root,
    branch: currentBranch(repository),
    created_at: now(),
    opened_at: now(),
    resolved_at: null,
    resolved_by: null,
    note: null,
    approved_at: null,
    revision_id: null,
    reverts_to: null,
    changes,
    resolves: null,
  });
  return id;
}

/** Makes a proposal's row show its teammates' decisions, by change. It writes no file. */
export function settle(workspace: Workspace, id: string, news: Map<string, News>): void {
  const { ledger } = workspace;
  const [latest] = [...news.values()].map(({ standing }) => standing).sort((a, b) => compareText(b.at, a.at));
  if (!latest) return;
  if (isCheck(id)) return record(ledger, [withStatus(id, latest.state === 'dropped' ? 'rejected' : latest.state)]);
  const proposal = requireProposal(ledger, id);
  const lost: ProposedChange[] = [];
  const changes = proposal.changes.map((change) => {
    const { standing, overrules } = news.get(hashOf(change)) ?? {};
    const decided = standing ? asDecided(change, standing) : change;
    if (decided === change || isSameWriting(change, decided)) return change;
    const isProposedAnyway = decided.state === 'pending' && !change.proposed;
    if (overrules && change.state === 'applied' && !isProposedAnyway) lost.push(change);
    return decided;
  });
  const again =
    lost.length > 0 ? ` What you wrote at the same time waits as ${proposeAgain(workspace, proposal, lost)}.` : '';
  const isOpen = changes.some(({ state }) => state === 'pending');
  const wasOwn = [...news.values()].some(({ overrules }) => overrules) && again === '';
  const note = `${clip(describe(latest), 400)}${again}${wasOwn ? ' You decided at the same time, and this one holds.' : ''}`;
  const closing = { resolved_at: latest.at < now() ? latest.at : now(), note };
  const isWrittenHere = changes.some(({ revision }) => revision === proposal.revision_id);
  const revision_id = isWrittenHere ? proposal.revision_id : null;
  record(ledger, [withStates(proposal, changes, latest.person, { revision_id, ...(!isOpen && closing) })]);
}
