import { linksOfCommits, sessionsBeforeBranch, sessionsOfCommit, sessionsOnBranch } from '#memory/ledger/commits';
import { findSession } from '#memory/ledger/sessions';
import { findTeamSession, teamSessionsLinkedTo } from '#memory/ledger/team/sessions';
import { compareText, unique } from '#platform/collections';
import type { Database } from '#platform/sqlite';
import type { PullRequestRow } from '#shared/pull-request';
import type { Session } from '#shared/sessions';
import type { Range } from './range';

export interface FoundSession extends Session {
  foundBy: PullRequestRow<'sessions'>['found_by'];
}

/** This clone's, or else a teammate's. */
export function findAnySession(ledger: Database, id: string): Session | undefined {
  return findSession(ledger, id) ?? findTeamSession(ledger, id);
}

/** The sessions behind each commit: by its trailers, or else as post-commit linked it. */
export function commitsWithSessions(ledger: Database, { commits }: Range): PullRequestRow<'commits'>[] {
  return commits.map(({ id, subject, sessions }) => ({
    id,
    subject,
    sessions:
      sessions.length > 0
        ? sessions
        : [...sessionsOfCommit(ledger, id), ...teamSessionsLinkedTo(ledger, [id]).map((session) => session.id)],
  }));
}

/** Oldest first, each with the strongest sign that it belongs to the branch. */
export function sessionsOfRange(ledger: Database, root: string, range: Range): FoundSession[] {
  const { since, commits, files, ownBranch: branch, baseBranch: base } = range;
  const work = { root, since, branch };
  // Merging the base in, or a rebase, moves the fork forward, and the reflog may be another clone's. Commits keep their dates.
  const [began = since] = [since, ...commits.map(({ authoredAt }) => new Date(authoredAt * 1000).toJSON())].sort();
  const named = (ids: string[]): Session[] => unique(ids).flatMap((id) => findAnySession(ledger, id) ?? []);
  const [ids, paths] = [commits.map(({ id }) => id), files.map(({ path }) => path)];
  const signs: [FoundSession['foundBy'], Session[]][] = [
    ['trailer', named(commits.flatMap(({ sessions }) => sessions))],
    ['commit', named(linksOfCommits(ledger, ids).map(({ session_id }) => session_id))],
    ['commit', teamSessionsLinkedTo(ledger, ids)],
    ['branch', named(sessionsOnBranch(ledger, { ...work, since: began }))],
    ['branch', teamSessionsLinkedTo(ledger, range.names, began)],
    ['worktree', named(sessionsBeforeBranch(ledger, work, base, paths))],
  ];
  const found = new Map<string, FoundSession>();
  for (const [foundBy, sessions] of signs)
    for (const session of sessions) if (!found.has(session.id)) found.set(session.id, { ...session, foundBy });
  return [...found.values()].sort((a, b) => compareText(a.started_at, b.started_at));
}
