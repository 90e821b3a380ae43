import { linksOfCommits, sessionsBeforeBranch, sessionsOfCommit, sessionsOnBranch } from '#memory/ledger/commits';
import { findSession } from '#memory/ledger/sessions';
import { findTeamSession, teamSessionsLinkedTo } from '#memory/ledger/team/sessions';
import { compareText } from '#platform/collections';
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
    sessions: sessions.length > 0 ? sessions : [...sessionsOfCommit(ledger, id), ...teamSessionsLinkedTo(ledger, [id])],
  }));
}

/** Oldest first, each with the strongest sign that it belongs to the branch. */
export function sessionsOfRange(ledger: Database, root: string, range: Range): FoundSession[] {
  const { since, commits, files, ownBranch: branch, baseBranch: base } = range;
  const work = { root, since, branch };
  // Merging the base in, or a rebase, moves the fork forward, and the reflog may be another clone's. Commits keep their dates.
  const [began = since] = [since, ...commits.map(({ authoredAt }) => new Date(authoredAt * 1000).toJSON())].sort();
  const signs: [FoundSession['foundBy'], string[]][] = [
    ['trailer', commits.flatMap(({ sessions }) => sessions)],
    [
      'commit',
      linksOfCommits(
        ledger,
        commits.map(({ id }) => id),
      ).map(({ session_id }) => session_id),
    ],
    [
      'commit',
      teamSessionsLinkedTo(
        ledger,
        commits.map(({ id }) => id),
      ),
    ],
    [
      'branch',
      [...sessionsOnBranch(ledger, { ...work, since: began }), ...teamSessionsLinkedTo(ledger, range.names, began)],
    ],
    [
      'worktree',
      sessionsBeforeBranch(
        ledger,
        work,
        base,
        files.map(({ path }) => path),
      ),
    ],
  ];
  const found = new Map<string, FoundSession>();
  for (const [foundBy, ids] of signs) {
    for (const id of ids) {
      const session = found.has(id) ? undefined : findAnySession(ledger, id);
      if (session) found.set(id, { ...session, foundBy });
    }
  }
  return [...found.values()].sort((a, b) => compareText(a.started_at, b.started_at));
}
