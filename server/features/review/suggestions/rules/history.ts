import type { RuleRecord } from '#features/observe/rules/record';
import { filesLoaded, latestSessions, type PastSession } from '#memory/ledger/reports/past-work';
import { groupBy } from '#platform/collections';
import { SUGGESTION_LIMITS } from '#shared/limits/suggestions';

/** A break or a correction must happen in this many sessions, so that one odd session cannot make a case. */
export const FEWEST_REPEATS = 3;

/** The latest sessions, with the rule files that their hosts loaded. */
export interface History {
  record: RuleRecord;
  /** Newest first. */
  sessions: PastSession[];
  /** By rule file. */
  readers: Map<string, PastSession[]>;
}

export function readHistory(record: RuleRecord): History {
  const sessions = latestSessions(record.ledger, SUGGESTION_LIMITS.sessions);
  const byId = new Map(sessions.map((session) => [session.id, session]));
  const loads = groupBy(filesLoaded(record.ledger, [...byId.keys()]), ({ path }) => path);
  const readers = new Map(
    [...loads].map(([path, own]) => [path, own.flatMap(({ session }) => byId.get(session) ?? [])]),
  );
  return { record, sessions, readers };
}
