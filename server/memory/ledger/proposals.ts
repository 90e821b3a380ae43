import { CtxkitError } from '#platform/errors';
import { fromStored, whereGiven, type Database } from '#platform/sqlite';
import { DAY_MS, daysAgo, now } from '#platform/time';
import type { Data } from '#platform/yaml/data';
import type { ResolveInput } from '#shared/conflicts';
import type { ChangeSection, EntryFields } from '#shared/ctx';
import type { OperationDetail, ProposalSummary } from '#shared/proposals';
import type { Config } from '../workspace/config';
import type { LedgerWrite } from './writes';

/** A `part` is less than a fact, such as one step of a procedure. `file` is the whole text. */
export type RuleKind = 'fact' | 'part' | 'section' | 'file';

/** How to know a rule or a section again after the file has changed. Its neighbours are hashes of their words. */
export interface RuleMark {
  kind: RuleKind;
  key: string;
  /** For a section, its title. */
  content: string;
  context: string;
  heading: string | null;
  previous: string | null;
  next: string | null;
  /** How many had its very words, itself included. */
  twins: number;
  /** Those that were there too and could be taken for a rewording of it. */
  others: string[];
}

/** Where something goes in a rule file. */
export interface RulePlace {
  path: string;
  /** The file was not there, so it may be made, for these globs. */
  isNew?: true;
  paths?: string[];
  after?: RuleMark;
  under?: RuleMark;
  /** It is made if the file has no such heading. */
  heading?: string;
}

/** What a change to a rule file needs beyond its fields. */
export interface RuleChange {
  /** Left out for an addition, which has a `place`. */
  mark?: RuleMark;
  place?: RulePlace;
  /** Set for a move. */
  to?: RulePlace[];
  /** Other hosts' files that had the same line, and whether they are changed too. */
  copies?: string[];
  inCopies?: boolean;
  /** The files that link to a heading of this one. A page is one that holds no rules. */
  linkers?: { path: string; isPage: boolean }[];
  /** Keys in the settings that name the file's facts by an earlier wording. */
  formerKeys?: [former: string, current: string][];
}

/** One entry as its author saw it, and as it should be. */
export interface Change {
  section: ChangeSection;
  key: string;
  before: EntryFields | null;
  after: EntryFields | null;
  /** An added entry as another file had it, with any keys of the team's own. */
  written?: Data;
  rule?: RuleChange;
  /** For an entry that is removed because another `.ctx` has it now. */
  movedTo?: { path: string; key: string };
  /** ctxkit drafted it from a session's commands or edits, so it is not shared with a team. */
  isLesson?: true;
  /** Set when all it does is follow these paths to their new names. */
  renames?: [from: string, to: string][];
}

/** Stands for the worktree of a proposal that was made in another clone. */
export const OF_A_TEAMMATE = '';

export interface Provenance {
  session_id: string | null;
  branch: string | null;
  /** The checkout's folder. */
  worktree: string;
}

export interface ProposedChange extends Change {
  state: OperationDetail['state'];
  /** The revision that applied or dropped it. Undoing that revision makes it pending again. */
  revision?: string;
  /** A person made it and applied it in one step, so undoing it leaves nothing to review. */
  isDirect?: true;
  /** For a teammate's change, the hash by which the team knows it, whatever it is made into here. */
  offeredAs?: string;
  /** The teammate who decided it. Unless it has a `revision` too, this clone wrote nothing. */
  by?: string;
  /** What its author wrote, where a reviewer or a merge has changed that. */
  proposed?: Pick<Change, 'key' | 'after' | 'written'>;
}

export interface Proposal extends Omit<ProposalSummary, 'counts'>, Provenance {
  reason: string | null;
  note: string | null;
  /** When it last joined the queue. */
  opened_at: string;
  /** When a person approved its pending changes. */
  approved_at: string | null;
  revision_id: string | null;
  /** Set for a revert, which is kept whole whatever else is pending or was rejected. */
  reverts_to: string | null;
  changes: ProposedChange[];
  /** Set when applying it resolves a conflict. Its changes then only show the outcome. */
  resolves: { conflict: string; input: ResolveInput } | null;
}

type Row = Omit<Proposal, 'changes' | 'resolves'> & { changes: string; resolves: string | null };

/** What a proposal's status follows from. */
export type ProposalState = Pick<
  Proposal,
  'id' | 'status' | 'opened_at' | 'approved_at' | 'resolved_at' | 'resolved_by'
>;
type Filter = Partial<Record<'id' | 'session_id' | 'ctx_path' | 'worktree' | 'author' | 'title', string>>;

const IS_UNDECIDED = "status IN ('proposed', 'approved', 'conflicted')";
const MOST_APPLIED = 200;

function whereEqual(filter: Filter): [string, ...string[]] {
  return whereGiven(Object.entries(filter).map(([column, value]) => [`${column} = ?`, value]));
}

function selectProposals(ledger: Database, clauses: string, ...values: (string | number)[]): Proposal[] {
  return ledger.all<Row>(`SELECT * FROM proposals ${clauses}`, ...values).map((row) => ({
    ...row,
    changes: fromStored<ProposedChange[]>(row.changes),
    resolves: row.resolves === null ? null : fromStored<Proposal['resolves']>(row.resolves),
  }));
}

/** Oldest first, with their statuses as stored. */
export function proposalsWith(ledger: Database, filter: Filter): Proposal[] {
  const [where, ...values] = whereEqual(filter);
  return selectProposals(ledger, `${where} ORDER BY created_at, rowid`, ...values);
}

/** Newest first. */
export function proposalStates(ledger: Database, filter: Filter = {}): ProposalState[] {
  const [where, ...values] = whereEqual(filter);
  const columns = 'id, status, opened_at, approved_at, resolved_at, resolved_by';
  return ledger.all(`SELECT ${columns} FROM proposals ${where} ORDER BY created_at DESC, rowid DESC`, ...values);
}

/** The latest for a file, newest first. */
export function appliedProposals(ledger: Database, path: string): Proposal[] {
  return selectProposals(
    ledger,
    "WHERE ctx_path = ? AND status = 'applied' ORDER BY resolved_at DESC LIMIT ?",
    path,
    MOST_APPLIED,
  );
}

/** Those that wait, however long, and those with a change that a person turned down. */
export function undecidedOrRefused(ledger: Database): Proposal[] {
  return selectProposals(ledger, `WHERE ${IS_UNDECIDED} OR changes LIKE '%"state":"dropped"%'`);
}

/**
 * Expired, if nobody has acted on it for too long. That follows from the clock and a setting, and either can be wrong for
 * a while, so it is worked out on each reading and never stored.
 */
export function withExpiry<State extends ProposalState>(config: Config, proposal: State): State {
  const days = config.get('retention.proposals');
  if (proposal.status !== 'proposed' || proposal.opened_at >= daysAgo(days)) return proposal;
  return {
    ...proposal,
    status: 'expired',
    resolved_at: new Date(Date.parse(proposal.opened_at) + days * DAY_MS).toJSON(),
  };
}

/** Oldest first. */
export function pendingProposals(ledger: Database, config: Config): Proposal[] {
  const undecided = selectProposals(ledger, `WHERE ${IS_UNDECIDED} ORDER BY created_at, rowid`);
  return undecided.filter((proposal) => isPending(withExpiry(config, proposal)));
}

export function pendingProposalsOf(ledger: Database, config: Config, session: string): Proposal[] {
  return pendingProposals(ledger, config).filter(({ session_id }) => session_id === session);
}

export function requireProposal(ledger: Database, id: string): Proposal {
  const [proposal] = selectProposals(ledger, 'WHERE id = ?', id);
  if (proposal) return proposal;
  throw new CtxkitError('not_found', `There is no proposal ${id}.`, { hint: '`ctxkit proposals` lists them.' });
}

export function isPending({ status }: ProposalState): boolean {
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

/** Takes it out of the queue. Nothing is marked as dropped, which would keep the same from being proposed again. */
export function withdrawn({ id }: Proposal, changes: ProposedChange[], by: string, note: string): LedgerWrite {
  const row = { status: 'expired', resolved_at: now(), resolved_by: by, note };
  return { table: 'proposals', id, row: { ...row, changes: JSON.stringify(changes) } };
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
    ? { status: 'proposed', opened_at: now(), approved_at: null, resolved_at: null, resolved_by: null, note: null }
    : { status: has('applied') ? 'applied' : 'rejected', resolved_at: now(), resolved_by: by };
  return { table: 'proposals', id, row: { ...outcome, ...columns, changes: JSON.stringify(changes) } };
}
