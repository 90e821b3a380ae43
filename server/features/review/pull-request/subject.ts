import { migrateLedger } from '#memory/ledger/open';
import { requireSession } from '#memory/ledger/sessions';
import type { Workspace } from '#memory/workspace';
import { currentBranch } from '#memory/workspace/checkouts';
import { unique } from '#platform/collections';
import { CtxkitError, toCtxkitError } from '#platform/errors';
import { Database, IN_MEMORY } from '#platform/sqlite';
import type { PullRequestInput } from '#shared/pull-request';
import { activeSession } from '../git-hooks/session';
import { findAnySession, sessionsOfRange, type FoundSession } from './find-sessions';
import { readRange, type Range } from './range';

/** What a report is about. Without a range it rests on the sessions' records alone. */
export interface Subject {
  range: Range | null;
  sessions: FoundSession[];
  notes: string[];
}

/** In a read-only checkout, git and the facts still have much to tell. */
export function ledgerOrEmpty(workspace: Workspace): Database {
  try {
    return workspace.ledger;
  } catch (error) {
    if (toCtxkitError(error).code !== 'NOT_WRITABLE') throw error;
    const empty = new Database(IN_MEMORY);
    migrateLedger(empty);
    return empty;
  }
}

function withNamed(subject: Subject, named: FoundSession[], hasBase: boolean): Subject {
  const isOfBranch = named.some(({ id }) => subject.sessions.some((session) => session.id === id));
  if (hasBase || isOfBranch || !subject.range) return { ...subject, sessions: named };
  const note = 'The branch that is checked out has no link to these sessions, so its diff is left out.';
  return { range: null, sessions: named, notes: [note] };
}

export async function findSubject(workspace: Workspace, ledger: Database, input: PullRequestInput): Promise<Subject> {
  const { repository } = workspace;
  const named = unique(input.sessions).map((id): FoundSession => ({
    ...(findAnySession(ledger, id) ?? requireSession(ledger, id)),
    foundBy: 'named',
  }));
  const isDetached = repository.git !== null && currentBranch(repository) === null;
  if (isDetached && input.base === undefined && named.length === 0) {
    throw new CtxkitError('invalid', 'HEAD is detached, so there is no branch to describe.', {
      code: 'DETACHED_HEAD',
      hint: 'Check out a branch, or name a base, as in `ctxkit pr --base origin/main`.',
    });
  }
  const read = await readRange(repository, input.base);
  const subject: Subject =
    typeof read === 'string'
      ? { range: null, sessions: [], notes: [read] }
      : { range: read, sessions: sessionsOfRange(ledger, repository.root, read), notes: read.notes };
  if (named.length > 0) return withNamed(subject, named, input.base !== undefined);
  if (ledger.path === IN_MEMORY)
    return { ...subject, notes: [...subject.notes, 'Sessions were not read: access to the ledger was denied.'] };

  const { range, sessions } = subject;
  const active = sessions.length === 0 && !range?.commits.length ? activeSession(workspace) : undefined;
  if (active) return { ...subject, sessions: [{ ...requireSession(ledger, active), foundBy: 'active' }] };
  return subject;
}
