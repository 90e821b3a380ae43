import { CtxkitError } from '#platform/errors';
import { fromStored, type Database } from '#platform/sqlite';
import { now } from '#platform/time';
import type { Data } from '#platform/yaml/data';
import type { CheckProposal, CheckProposalStatus } from '#shared/check-proposals';
import type { LedgerWrite } from './writes';

type Shown = 'id' | 'status' | 'author' | 'session_id' | 'reason' | 'created_at' | 'changed_at' | 'definition';

export interface ProposedCheck extends Pick<CheckProposal, Shown> {
  key: string;
  /** The rule's words at the time. */
  content: string;
  /** The entry of the checks file that applying it took away. */
  replaced: Data;
}

function select(ledger: Database, where: string, ...values: string[]): ProposedCheck[] {
  type Row = Omit<ProposedCheck, 'definition' | 'replaced'> & { definition: string; replaced: string | null };
  return ledger.all<Row>(`SELECT * FROM check_proposals WHERE ${where}`, ...values).map((row) => ({
    ...row,
    definition: fromStored<ProposedCheck['definition']>(row.definition),
    replaced: fromStored<Data>(row.replaced ?? 'null'),
  }));
}

/** Pending ones in the order in which they came, and others by the latest decision. */
export function proposedChecks(ledger: Database, status: CheckProposalStatus): ProposedCheck[] {
  return select(
    ledger,
    `status = ? ORDER BY ${status === 'pending' ? 'created_at' : 'changed_at DESC'}, rowid`,
    status,
  );
}

export function countProposedChecks(ledger: Database): Record<CheckProposalStatus, number> {
  const counts = Object.fromEntries(
    ledger.tuples<[string, number]>('SELECT status, count(*) FROM check_proposals GROUP BY 1'),
  );
  return { pending: 0, applied: 0, rejected: 0, replaced: 0, ...counts };
}

export function requireProposedCheck(ledger: Database, id: string): ProposedCheck {
  const [found] = select(ledger, 'id = ?', id);
  if (found) return found;
  throw new CtxkitError('not_found', `There is no proposed check ${id}.`, { hint: '`ctxkit checks` lists them.' });
}

export function insertProposedCheck(ledger: Database, proposed: ProposedCheck): void {
  ledger.insert('check_proposals', { ...proposed, definition: JSON.stringify(proposed.definition), replaced: null });
}

export function withStatus(id: string, status: CheckProposalStatus, replaced: Data = null): LedgerWrite {
  return { table: 'check_proposals', id, row: { status, changed_at: now(), replaced: JSON.stringify(replaced) } };
}
