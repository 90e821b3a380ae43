import { groupBy } from '#platform/collections';
import { LIST, type Database } from '#platform/sqlite';
import type { SharedCommit, SharedOutcome, SharedSession } from '#shared/team-snapshot';
import { VIA_HOST, type EvidenceKind } from '#shared/vocabulary';
import { EVENT_COUNTS, type EventCounts } from '../reports/timeline';

// What a snapshot is made from. Each query names its columns, and none of them holds a prompt, a command or a path
// other than a source's.

/** Reminders and blocks travel as outcomes of this check. What came of one is a second outcome. */
export const TOLD_CHECK = 'told';
const TOLD_COLUMNS = 'key, session_id, event_id, agent, call_id, at, reason, action';
export const TOLD_ROWS = `SELECT ${TOLD_COLUMNS}, kind AS outcome FROM reminders
  UNION ALL SELECT ${TOLD_COLUMNS}, iif(is_repaired, 'repaired', 'unrepaired') FROM reminders WHERE is_repaired NOT NULL`;

export interface OwnSession extends Pick<SharedSession, 'id' | 'agent' | 'state' | 'started_at' | 'last_seen_at'> {
  branch: string | null;
  imported_at: string | null;
  /** Changes when anything that is shared of it does. */
  mark: string;
}

export interface Sharer {
  clone: string;
  person: string;
  /** The folders of its checkouts. */
  roots: string[];
}

/** `ledger import` can bring in the sessions of someone who has joined no team. Those of 0.1.0 name only their folder. */
const IS_OWN = `(clone = @clone OR person = @person
  OR (clone IS NULL AND repo_path IN (SELECT value FROM json_each(@roots))))`;

/** Oldest first. */
export function ownSessions(ledger: Database, { clone, person, roots }: Sharer): OwnSession[] {
  const same = 'id, agent_id AS agent, branch, started_at, last_seen_at';
  return ledger.all(
    `WITH marks AS MATERIALIZED (SELECT session_id, group_concat(mark) AS mark FROM (
       SELECT session_id, json_array(count(*), max(recorded_at), count(excused_at), max(excused_at)) AS mark FROM outcomes GROUP BY 1
       UNION ALL SELECT session_id, json_array(count(*), max(recorded_at)) FROM uses GROUP BY 1
       UNION ALL SELECT session_id, json_array(count(*), total(used_facts)) FROM receipts GROUP BY 1
       UNION ALL SELECT session_id, json_array(count(*), sum(is_repaired), count(is_repaired)) FROM reminders GROUP BY 1
       UNION ALL SELECT session_id, count(*) FROM events GROUP BY 1
       UNION ALL SELECT session_id, call_id FROM events INDEXED BY events_by_commit WHERE kind = 'commit') GROUP BY 1)
     SELECT own.*, coalesce(mark, '') AS mark FROM (
       SELECT ${same}, imported_at, status AS state FROM sessions WHERE ${IS_OWN}
       UNION ALL SELECT ${same}, NULL, 'expired' FROM expired_sessions WHERE ${IS_OWN} AND id NOT IN (SELECT id FROM sessions)
     ) AS own LEFT JOIN marks ON session_id = id WHERE state != 'expired' OR mark NOT NULL ORDER BY started_at, id`,
    { clone, person, roots: JSON.stringify(roots) },
  );
}

/** So that a person who has set or changed their name is one person on every page. */
export function nameOwnSessions(ledger: Database, { clone, person }: Sharer): void {
  for (const table of ['sessions', 'expired_sessions'])
    ledger.run(`UPDATE ${table} SET person = @person WHERE clone = @clone AND person != @person`, { clone, person });
}

export interface Wording {
  id: string;
  key: string;
  source: string;
  tokens: number;
  leaves_trace: number;
}

export function ownWordings(ledger: Database): Wording[] {
  return ledger.all('SELECT id, key, source, tokens, leaves_trace FROM revisions');
}

/** The words that agents were given from these sources. They are read to keep them here. */
export function wordingsFrom(ledger: Database, sources: string[]): { content: string; source: string }[] {
  return ledger.all(`SELECT content, source FROM revisions WHERE source IN ${LIST}`, JSON.stringify(sources));
}

export function ownKeysWithRecord(ledger: Database): string[] {
  return ledger.column(
    'SELECT DISTINCT key FROM uses UNION SELECT DISTINCT key FROM outcomes UNION SELECT key FROM reminders',
  );
}

export interface OwnUse {
  key: string;
  at: string;
}

export interface OwnOutcome extends OwnUse {
  check: string;
  event: string;
  call: string | null;
  outcome: SharedOutcome['outcome'];
  step: string | null;
}

export interface OwnRecord {
  counts: SharedSession['counts'];
  /** Fact ids. One that its host loaded counts as that, even if ctxkit sent it too. */
  loaded: string[];
  sent: string[];
  evidence: [fact: string, kind: EvidenceKind][];
  uses: OwnUse[];
  outcomes: OwnOutcome[];
  branches: string[];
  commits: SharedCommit[];
}

function countsOf(ledger: Database, session: string): OwnRecord['counts'] {
  const counts = ledger.get<EventCounts & { edits: number }>(
    `SELECT ${EVENT_COUNTS}, total(kind IN ('edit', 'run') AND json_array_length(payload, '$.edited') > 0) AS edits
     FROM events WHERE session_id = ?`,
    session,
  );
  const { prompt_count: prompts = 0, tool_call_count = 0, failure_count: failures = 0, edits = 0 } = counts ?? {};
  const receipts = ledger.number('SELECT count(*) FROM receipts WHERE session_id = ?', session);
  return { receipts, prompts, tool_calls: tool_call_count, failures, edits };
}

const DELIVERED = `SELECT fact_id, max(via = '${VIA_HOST}') FROM receipts JOIN deliveries ON receipt_id = id
  WHERE session_id = ? GROUP BY 1 ORDER BY 1`;
const EVIDENCE = `SELECT DISTINCT fact_id, kind FROM receipts JOIN evidence ON receipt_id = id
  WHERE session_id = ? ORDER BY 1, 2`;
const BRANCHES = `SELECT DISTINCT detail ->> 'branch' AS branch FROM receipts JOIN receipt_details ON receipt_id = id
  WHERE session_id = ? AND branch NOT NULL ORDER BY 1`;
const COMMITS = `SELECT call_id AS id, payload ->> 'branch' AS branch, at,
    (SELECT min(at) FROM events WHERE session_id = made.session_id AND at > made.at AND kind = 'prompt') AS next_turn_at
  FROM events AS made WHERE session_id = ? AND kind = 'commit' AND call_id NOT NULL ORDER BY at, seq`;

/** A reader for these sessions. Outcomes and uses have no index by session, so they are read for all of them at once. */
export function ownRecords(ledger: Database, sessions: string[]): (session: string) => OwnRecord {
  const bySession = <Row>(select: string): Map<string, Row[]> =>
    groupBy(
      ledger.all<Row & { session_id: string }>(
        `SELECT session_id, ${select} WHERE session_id IN ${LIST} ORDER BY at, key`,
        JSON.stringify(sessions),
      ),
      ({ session_id }) => session_id,
    );
  const uses = bySession<OwnUse>('key, at FROM uses');
  const outcomes = bySession<OwnOutcome>(
    `key, at, check_id AS "check", event_id AS event, call_id AS call, step,
     iif(excused_at IS NULL, outcome, 'excused') AS outcome FROM outcomes`,
  );
  const told = bySession<OwnOutcome>(
    `key, at, '${TOLD_CHECK}' AS "check", event_id AS event, call_id AS call, NULL AS step, outcome FROM (${TOLD_ROWS})`,
  );
  return (session) => {
    const delivered = ledger.tuples<[string, number]>(DELIVERED, session);
    return {
      counts: countsOf(ledger, session),
      loaded: delivered.flatMap(([fact, isHosts]) => (isHosts ? fact : [])),
      sent: delivered.flatMap(([fact, isHosts]) => (isHosts ? [] : fact)),
      evidence: ledger.tuples(EVIDENCE, session),
      uses: uses.get(session) ?? [],
      outcomes: [...(outcomes.get(session) ?? []), ...(told.get(session) ?? [])],
      branches: ledger.column(BRANCHES, session),
      commits: ledger.all(COMMITS, session),
    };
  };
}
