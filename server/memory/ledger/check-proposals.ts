import { CtxkitError } from '#platform/errors';
import { fromStored, type Database } from '#platform/sqlite';
import { daysAgo, now } from '#platform/time';
import type { Data } from '#platform/yaml/data';
import type { CheckProposal, CheckProposalStatus } from '#shared/check-proposals';
import type { Config } from '../workspace/config';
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

/** As for any proposal, expiry is worked out on each reading and never stored. */
export function withCheckExpiry(config: Config, proposed: ProposedCheck): ProposedCheck {
  const isLate = proposed.status === 'pending' && proposed.changed_at < daysAgo(config.get('retention.proposals'));
  return isLate ? { ...proposed, status: 'expired' } : proposed;
}

/** Pending ones in the order in which they came, and others by the latest decision. */
export function proposedChecks(ledger: Database, config: Config, status: CheckProposalStatus): ProposedCheck[] {
  return select(
    ledger,
    `status = ? ORDER BY ${status === 'pending' ? 'created_at' : 'changed_at DESC'}, rowid`,
    status === 'expired' ? 'pending' : status,
  )
    .map((proposed) => withCheckExpiry(config, proposed))
    .filter((proposed) => proposed.status === status);
}

export function countProposedChecks(ledger: Database, config: Config): Record<CheckProposalStatus, number> {
  const counts = Object.fromEntries(
    ledger.tuples<[string, number]>('SELECT status, count(*) FROM check_proposals GROUP BY 1'),
  );
  const expired = proposedChecks(ledger, config, 'expired').length;
  return { applied: 0, rejected: 0, replaced: 0, ...counts, pending: (counts.pending ?? 0) - expired, expired };
}

export function requireProposedCheck(ledger: Database, id: string): ProposedCheck {
  const [found] = select(ledger, 'id = ?', id);
  if (found) return found;
  throw new CtxkitError('not_found', `There is no proposed check ${id}.`, { hint: '`ctxkit checks` lists them.' });
}

export function isProposedCheck(ledger: Database, id: string): boolean {
  return select(ledger, 'id = ?', id).length > 0;
}

export function insertProposedCheck(ledger: Database, proposed: ProposedCheck): void {
  ledger.insert('check_proposals', { ...proposed, definition: JSON.stringify(proposed.definition), replaced: null });
}

export function withStatus(id: string, status: CheckProposalStatus, replaced: Data = null): LedgerWrite {
  return { table: 'check_proposals', id, row: { status, changed_at: now(), replaced: JSON.stringify(replaced) } };
}
