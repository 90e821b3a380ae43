import { IS_PENDING } from '#memory/ledger/pending';
import type { Change } from '#memory/writer/change';
import type { LedgerWrite } from '#memory/writer/journal';
import { CtxkitError } from '#platform/errors';
import { fromStored, type Database } from '#platform/sqlite';
import { now } from '#platform/time';
import type { ResolveInput } from '#shared/conflicts';
import type { OperationDetail, ProposalSummary } from '#shared/proposals';
import type { Provenance } from '../origin';

export interface ProposedChange extends Change {
  state: OperationDetail['state'];
  /** The revision that applied or dropped it. Undoing that revision makes it pending again. */
  revision?: string;
}

export interface Proposal extends Omit<ProposalSummary, 'counts'>, Provenance {
  reason: string | null;
  note: string | null;
  /** When it last joined the queue. */
  opened_at: string;
  revision_id: string | null;
  changes: ProposedChange[];
  /** Set when applying it resolves a conflict. Its changes then only show the outcome. */
  resolves: { conflict: string; input: ResolveInput } | null;
}

type Row = Omit<Proposal, 'changes' | 'resolves'> & { changes: string; resolves: string | null };

export function selectProposals(ledger: Database, clauses: string, ...values: (string | number)[]): Proposal[] {
  return ledger.all<Row>(`SELECT * FROM proposals ${clauses}`, ...values).map((row) => ({
    ...row,
    changes: fromStored<ProposedChange[]>(row.changes),
    resolves: row.resolves === null ? null : fromStored<Proposal['resolves']>(row.resolves),
  }));
}

export function pendingProposals(ledger: Database): Proposal[] {
  return selectProposals(ledger, `WHERE ${IS_PENDING} ORDER BY created_at, rowid`);
}

export function requireProposal(ledger: Database, id: string): Proposal {
  const [proposal] = selectProposals(ledger, 'WHERE id = ?', id);
  if (proposal) return proposal;
  throw new CtxkitError('not_found', `There is no proposal ${id}.`, { hint: '`ctxkit proposals` lists them.' });
}

export function isPending({ status }: Proposal): boolean {
  return status === 'proposed' || status === 'approved' || status === 'conflicted';
}

export function requirePending(proposal: Proposal): void {
  if (isPending(proposal)) return;
  const { id, status } = proposal;
  const hint =
    status === 'applied' ? `\`ctxkit undo ${id}\` takes it back.` : `\`ctxkit proposals reopen ${id}\` brings it back.`;
  throw new CtxkitError('conflict', `${id} is already ${status}.`, { code: 'NOT_PENDING', hint });
}

export function insertProposal(ledger: Database, { changes, resolves, ...columns }: Proposal): void {
  ledger.insert('proposals', {
    ...columns,
    changes: JSON.stringify(changes),
    resolves: resolves && JSON.stringify(resolves),
  });
}

/** Stores the changes' new states, and the status that follows from them. */
export function withStates(
  { id }: Proposal,
  changes: ProposedChange[],
  by: string,
  columns: LedgerWrite['row'] = {},
): LedgerWrite {
  const has = (wanted: ProposedChange['state']): boolean => changes.some(({ state }) => state === wanted);
  const outcome: LedgerWrite['row'] = has('pending')
    ? { status: 'proposed', opened_at: now(), resolved_at: null, resolved_by: null, note: null }
    : { status: has('applied') ? 'applied' : 'rejected', resolved_at: now(), resolved_by: by };
  return { table: 'proposals', id, row: { ...outcome, ...columns, changes: JSON.stringify(changes) } };
}
