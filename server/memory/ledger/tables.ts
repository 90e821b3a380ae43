import type { Database, Value } from '#platform/sqlite';

export type Row = Record<string, Value>;

/** How a table's rows travel between ledgers. */
export interface CarriedTable {
  /** The columns that hold JSON, and whether each is a list, a map or any value. */
  json?: Record<string, 'list' | 'map' | 'any'>;
  /** What a row becomes when both ledgers have its key. Without this, ours stays as it is. */
  merge?: (ours: Row, theirs: Row) => Row;
  /** Its rows describe a session's context window, so all of them come from the ledger that saw the session last. */
  followsSession?: true;
  /** A condition that leaves out the rows which are a teammate's. */
  own?: string;
}

/** The row for which `rank` sorts last. Ours wins a tie, so a second import changes nothing. */
function laterBy(rank: (row: Row) => string): (ours: Row, theirs: Row) => Row {
  return (ours, theirs) => (rank(theirs) > rank(ours) ? theirs : ours);
}

function earliest(column: string, ours: Row, theirs: Row): Row {
  return { [column]: (String(theirs[column]) < String(ours[column]) ? theirs : ours)[column] ?? null };
}

const laterSession = laterBy((row) => `${row.last_seen_at} ${row.ended_at ?? ''}`);

/** Expiry follows from the clock alone, so it loses to any decision, however early. */
function proposalProgress({ status, opened_at, resolved_at }: Row): string {
  if (status === 'applied' || status === 'rejected') return `${resolved_at} 3`;
  return `${opened_at} ${['approved', 'expired'].indexOf(String(status)) + 1}`;
}

/**
 * Every table is here or in `LOCAL_TABLES`, and a test fails for one that is in neither. A row's parents come before
 * it. Revisions come after the rows that name them, since retention removes one that nothing names.
 */
export const CARRIED_TABLES: Record<string, CarriedTable> = {
  sessions: {
    json: { agent_config: 'any' },
    merge: (ours, theirs) => ({ ...laterSession(ours, theirs), ...earliest('started_at', ours, theirs) }),
  },
  held_facts: { followsSession: true },
  hook_notes: { followsSession: true },
  events: {
    json: { payload: 'any' },
    merge: laterBy(({ type }) => String(Number(/^tool_(success|failure|refused)$/.test(String(type))))),
  },
  receipts: { json: { asked: 'map' } },
  receipt_details: { json: { detail: 'map' } },
  deliveries: {
    json: { files: 'list', ranking: 'map' },
    merge: (ours, theirs) => ({
      ...ours,
      used: Math.max(Number(ours.used), Number(theirs.used)),
      verdict: ours.verdict ?? theirs.verdict ?? null,
    }),
  },
  evidence: {},
  misses: {},
  outcomes: { merge: (ours, theirs) => ({ ...ours, excused_at: ours.excused_at ?? theirs.excused_at ?? null }) },
  reminders: { merge: laterBy(({ is_repaired }) => String(is_repaired ?? '')) },
  check_proposals: {
    own: 'id NOT IN (SELECT id FROM team_proposals WHERE member NOT NULL)',
    json: { definition: 'map', replaced: 'any' },
    merge: laterBy(({ changed_at }) => String(changed_at)),
  },
  uses: { merge: laterBy(({ is_heeded, at }) => `${is_heeded} ${at}`) },
  successors: { merge: laterBy(({ at }) => String(at)) },
  revisions: {
    json: { items: 'list', commands: 'list', fields: 'any', signs: 'map' },
    merge: (ours, theirs) => ({ ...ours, ...earliest('first_seen_at', ours, theirs) }),
  },
  proposals: { own: "worktree != ''", json: { changes: 'list', resolves: 'map' }, merge: laterBy(proposalProgress) },
  conflicts: {
    json: { dispute: 'map', resolution: 'map' },
    merge: laterBy(({ resolved_at }) => String(resolved_at ?? '')),
  },
  snapshots: { json: { entry: 'map' } },
  audit: {},
  answered_suggestions: { merge: laterBy(({ at }) => String(at)) },
};

/** The tables that an export leaves out, and why. */
export const LOCAL_TABLES: Record<string, string> = {
  meta: 'holds what retention has seen of this machine’s clock and configs',
  judged: 'only saves judging a session twice',
  journal: 'names files that a writer on this machine is about to rename',
  write_lock: 'names a process on this machine',
  transcripts: 'names files on this machine',
  transcript_keys: 'says what was taken from those files',
  removed_sessions: 'keeps those files from being imported again',
  event_tallies: 'is summed from events as they arrive',
  receipt_tallies: 'is summed from receipts as they arrive',
  fact_tallies: 'is summed from deliveries and misses as they arrive',
  expired_sessions: 'says which outcomes this clone may share',
  ...Object.fromEntries(
    [
      'members',
      'files',
      'sessions',
      'details',
      'links',
      'outcomes',
      'mark_tallies',
      'outcome_tallies',
      'twins',
      'proposals',
      'successors',
    ].map((name) => [`team_${name}`, 'is a copy of what teammates share']),
  ),
};

export interface Column {
  name: string;
  type: string;
  /** Its place in the primary key from 1, or 0. */
  pk: number;
}

/** None for a table that the ledger does not have. */
export function columnsOf(ledger: Database, table: string): Column[] {
  return ledger.all<Column>('SELECT name, type, pk FROM pragma_table_info(?)', table);
}

/** In the order of their storage, which breaks ties between rows of the same time. */
export function rowsOf(ledger: Database, table: string, only = 'true'): Generator<Row> {
  return ledger.each<Row>(`SELECT * FROM ${table} NOT INDEXED WHERE ${only}`);
}

export function countRows(ledger: Database, table: string): number {
  return ledger.number(`SELECT count(*) FROM ${table}`);
}
