import { compareText, unique } from '#platform/collections';
import { LIST, type Database } from '#platform/sqlite';
import type { ReviewFile } from '#shared/team-review';
import type { SessionsFile, SharedSession } from '#shared/team-snapshot';
import { sourceOfKey } from '../../fact-keys';
import { writeTeam } from './state';

// Stores the files of teammates' snapshots. Each is replaced whole, and only ever by its own member.

/** What is kept of a session beside its row. */
export type Detail = Pick<SharedSession, 'counts' | 'loaded' | 'sent' | 'evidence' | 'loads' | 'commits'>;
export type StoredFacts = Pick<SessionsFile, 'facts' | 'lists'>;

/** Two people may both name a session "review". An id that a machine made names one session, wherever it turns up. */
const MACHINE_MADE = /[\da-f]{12}|^ses_\w{20}/i;
const OWN_STARTS = 'SELECT id, started_at FROM sessions UNION ALL SELECT id, started_at FROM expired_sessions';

/** The blob that each of a member's files was read from. */
export function filesOfMember(ledger: Database, member: string): Map<string, string | null> {
  return new Map(ledger.tuples<[string, string | null]>('SELECT name, blob FROM team_files WHERE member = ?', member));
}

function tally(ledger: Database, sessions: number[], sign: 1 | -1): void {
  const chosen = `(SELECT row, coalesce(agent, '') AS agent FROM team_sessions WHERE row IN ${LIST})`;
  const add = 'ON CONFLICT DO UPDATE SET times = times + excluded.times';
  for (const sql of [
    `INSERT INTO team_mark_tallies SELECT kind.key, mark.key, substr(mark.value, 1, 10), agent, ? * count(*)
     FROM ${chosen} CROSS JOIN team_details ON session = row, json_each(marks) AS kind, json_each(kind.value) AS mark
     WHERE true GROUP BY 1, 2, 3, 4 ${add}`,
    `INSERT INTO team_outcome_tallies SELECT key, check_id, outcome, substr(at, 1, 10), agent, ? * count(*)
     FROM ${chosen} CROSS JOIN team_outcomes ON session = row WHERE true GROUP BY 1, 2, 3, 4, 5 ${add}`,
  ])
    ledger.run(sql, sign, JSON.stringify(sessions));
}

function removeSessions(ledger: Database, sessions: number[]): void {
  tally(ledger, sessions, -1);
  for (const table of ['team_details', 'team_links', 'team_outcomes'])
    ledger.run(`DELETE FROM ${table} WHERE session IN ${LIST}`, JSON.stringify(sessions));
  ledger.run(`DELETE FROM team_sessions WHERE row IN ${LIST}`, JSON.stringify(sessions));
}

/** Call it in `writeTeam`. */
export function removeFile(ledger: Database, member: string, name: string): void {
  const [file] = ledger.column<number>('SELECT row FROM team_files WHERE member = ? AND name = ?', member, name);
  if (file === undefined) return;
  removeSessions(ledger, ledger.column<number>('SELECT row FROM team_sessions WHERE file = ?', file));
  ledger.run('DELETE FROM team_twins WHERE file = ?', file);
  ledger.run('DELETE FROM team_files WHERE row = ?', file);
}

function withMember(id: string, member: string): string {
  return `${id}@${member.slice(0, 6)}`;
}

/** One member's record of a session. */
interface Copy {
  member: string;
  breaks: number;
  outcomes: number;
  last_seen_at: string;
}

type KeptCopy = Copy & { id: string; row: number; file: number };

const KEPT_COPIES = `SELECT id, row, file, member, last_seen_at,
    (SELECT count(*) FROM team_outcomes WHERE session = row AND outcome = 'broken') AS breaks,
    (SELECT count(*) FROM team_outcomes WHERE session = row) AS outcomes FROM team_sessions`;

/** Every clone picks the same of two copies, whichever it read first. Breaks come first, so that a copy cannot hide one. */
function isFuller(a: Copy, b: Copy): boolean {
  const order = a.breaks - b.breaks || a.outcomes - b.outcomes || compareText(a.last_seen_at, b.last_seen_at);
  return (order || compareText(b.member, a.member)) > 0;
}

function copyOf(member: string, { outcomes, last_seen_at }: SharedSession): Copy {
  const breaks = outcomes.filter(({ outcome }) => outcome === 'broken').length;
  return { member, breaks, outcomes: outcomes.length, last_seen_at };
}

function setAside(ledger: Database, { row, file, id }: Pick<KeptCopy, 'row' | 'file' | 'id'>): void {
  removeSessions(ledger, [row]);
  ledger.insert('team_twins', { file, id }, true);
}

/** Makes room for a session, and returns the id to keep it under. Null when this clone has it, or a fuller copy of it. */
function claimId(ledger: Database, member: string, file: number, shared: SharedSession): string | null {
  const sql = `SELECT started_at FROM (${OWN_STARTS} UNION ALL SELECT id, started_at FROM team_sessions) WHERE id = ?`;
  for (const id of [shared.id, withMember(shared.id, member)]) {
    const [start] = ledger.column<string>(sql, id);
    if (start === undefined) return id;
    if (start !== shared.started_at && !MACHINE_MADE.test(shared.id)) continue;
    const kept = ledger.get<KeptCopy>(`${KEPT_COPIES} WHERE id = ?`, id);
    if (!kept || kept.file === file || !isFuller(copyOf(member, shared), kept)) return null;
    setAside(ledger, kept);
    return id;
  }
  return null;
}

function marksOf(session: SharedSession, keys: string[], sources: string[][]): object {
  const { id, state, uses, loaded, sent, imported_at, last_seen_at: at } = session;
  // As in this clone's own count, a pack that was asked for outside any session is not one.
  const isCounted = !id.startsWith('rcpt_') && (state !== 'expired' || uses.length > 0);
  return {
    used: Object.fromEntries(uses.map(([fact, time]) => [keys[fact], time])),
    served: Object.fromEntries([loaded, sent].flatMap((list) => sources[list] ?? []).map((source) => [source, at])),
    sessions: isCounted ? { all: at, ...(imported_at !== null && { imported: at }) } : {},
  };
}

function storeSessions(ledger: Database, member: string, file: number, { facts, lists, sessions }: SessionsFile): void {
  const [keys, sourceOf] = [facts.map(({ key }) => key), facts.map(({ key }) => sourceOfKey(key))];
  const sources = lists.map((list) => unique(list.map((fact) => sourceOf[fact] ?? '')));
  const rows = sessions.flatMap((shared) => {
    const id = claimId(ledger, member, file, shared);
    if (id === null) {
      ledger.insert('team_twins', { file, id: shared.id }, true);
      return [];
    }
    const { agent, branches, state, started_at, last_seen_at, imported_at } = shared;
    const row = { id, member, file, agent, branch: branches[0] ?? null, state, started_at, last_seen_at, imported_at };
    const session = ledger.insert('team_sessions', row).rowid;
    const { counts, loaded, sent, evidence, loads, commits } = shared;
    const detail = JSON.stringify({ counts, loaded, sent, evidence, loads, commits } satisfies Detail);
    const marks = JSON.stringify(marksOf(shared, keys, sources));
    ledger.run('INSERT INTO team_details VALUES (?, ?, ?)', session, marks, detail);
    for (const link of [...branches, ...commits.map((commit) => commit.id)])
      ledger.run('INSERT OR IGNORE INTO team_links VALUES (?, ?)', session, link);
    for (const { fact, check, outcome, at, event, call, step } of shared.outcomes) {
      const values = [session, keys[fact] ?? '', check, outcome, at, event, call, step];
      ledger.run('INSERT INTO team_outcomes VALUES (?, ?, ?, ?, ?, ?, ?, ?)', ...values);
    }
    return session;
  });
  tally(ledger, rows, 1);
}

/** Call it in `writeTeam`. */
export function storeFile(
  ledger: Database,
  member: string,
  name: string,
  blob: string,
  read: SessionsFile | ReviewFile,
): void {
  const winners = ledger.all<KeptCopy>(
    `${KEPT_COPIES} WHERE file = (SELECT row FROM team_files WHERE member = ? AND name = ?) AND id IN (SELECT id FROM team_twins)`,
    member,
    name,
  );
  removeFile(ledger, member, name);
  const kept: StoredFacts | ReviewFile = 'sessions' in read ? { facts: read.facts, lists: read.lists } : read;
  const file = ledger.insert('team_files', { member, name, blob, content: JSON.stringify(kept) }).rowid;
  if ('sessions' in read) storeSessions(ledger, member, file, read);
  // A copy that has shrunk may no longer be the fullest, so the others are read again.
  for (const was of winners) {
    const is = ledger.get<KeptCopy>(`${KEPT_COPIES} WHERE id = ?`, was.id);
    if (is && isFuller(was, is))
      ledger.run('UPDATE team_files SET blob = NULL WHERE row IN (SELECT file FROM team_twins WHERE id = ?)', was.id);
  }
}

/** This clone may come to record a session after a teammate has shared one under its id. Its own record then counts. */
export function preferOwnSessions(ledger: Database): void {
  type Clash = { row: number; file: number; id: string; member: string; is_same: number };
  const sql = `SELECT row, file, id, member, team.started_at = own.started_at AS is_same
    FROM sessions AS own CROSS JOIN team_sessions AS team USING (id)`;
  if (ledger.all<Clash>(sql).length === 0) return;
  writeTeam(ledger, () => {
    for (const { row, file, id, member, is_same } of ledger.all<Clash>(sql)) {
      const rename = 'UPDATE OR IGNORE team_sessions SET id = ? WHERE row = ?';
      const isOther = !is_same && !MACHINE_MADE.test(id);
      if (isOther && ledger.run(rename, withMember(id, member), row).changes > 0) continue;
      setAside(ledger, { row, file, id });
    }
  });
}

/** Marks as unread the files that lack a session whose other copy has gone or shrunk. True if there are any. */
export function forgetFilesWithLostTwins(ledger: Database): boolean {
  const isIn = (table: string): string => `EXISTS (SELECT 1 FROM ${table} WHERE id = twin.id)`;
  const files = ledger.column<number>(
    `SELECT row FROM team_files WHERE blob IS NULL UNION SELECT file FROM team_twins AS twin
     WHERE NOT (${['sessions', 'expired_sessions', 'team_sessions'].map(isIn).join(' OR ')})`,
  );
  if (files.length === 0) return false;
  ledger.write(() => {
    ledger.run(`UPDATE team_files SET blob = NULL WHERE row IN ${LIST}`, JSON.stringify(files));
    ledger.run('UPDATE team_members SET seen = NULL WHERE id IN (SELECT member FROM team_files WHERE blob IS NULL)');
  });
  return true;
}
