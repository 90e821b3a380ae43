import { join } from 'node:path';
import type { Host } from '#hosts/host';
import { eventsOfSession, newReading } from '#hosts/transcripts/session';
import { applyRetentionIfDue } from '#memory/ledger/retention';
import { liveSessions } from '#memory/ledger/sessions';
import { followedHosts, followHosts, wasRemoved } from '#memory/ledger/transcripts';
import type { Workspace } from '#memory/workspace';
import { ensureStateFolder } from '#memory/workspace/repository';
import { unique } from '#platform/collections';
import { compileWithoutInlining } from '#platform/engine';
import { messageOf } from '#platform/errors';
import { withLock } from '#platform/process-lock';
import { sanitize } from '#platform/secrets';
import { now, parseSince } from '#platform/time';
import { gathered, inTurns, type Steps } from '#platform/turns';
import type { ImportInput, ImportProgress, ImportResult } from '#shared/import';
import { LIMITS } from '#shared/limits';
import { IMPORT_LIMITS } from '#shared/limits/import';
import { catchUp } from '../agents/backlog';
import { findSessions, hostsNamed, type Found, type PastSession } from './find';
import { rememberFiles, SessionImport, unreadable, type Run } from './import-session';
import { pastOf } from './past';
import { WriteQueue } from './write-queue';

export interface ImportOptions extends ImportInput {
  /** Transcripts, or folders of them. With none, each host's own folders are searched. */
  paths?: string[];
  /** The process has nothing else to answer meanwhile, as a daemon has. */
  isOwnProcess?: boolean;
  /** Stops the import with the signal's reason. What it has recorded stays. */
  signal?: AbortSignal;
  onProgress?: (progress: ImportProgress) => void;
}

/** A file that was copied has a new time, so only its rows can say that it went on. */
function* wentOnSince({ host, format, parts }: PastSession, since: string): Steps<boolean> {
  if (parts.some(({ startedAt }) => startedAt >= since)) return true;
  if (parts.every(({ changedMs }) => changedMs < Date.parse(since))) return false;
  for (const event of eventsOfSession(host.name, format, parts, newReading())) {
    if (event && event.at >= since) return true;
    yield;
  }
  return false;
}

/** Two imports at once would each miss what the other has just recorded. */
export function whileNoneImports<Result>(workspace: Workspace, work: () => Promise<Result>): Promise<Result> {
  const path = join(ensureStateFolder(workspace.repository, 'shared'), 'import.lock');
  return withLock(
    { path, timeoutMs: IMPORT_LIMITS.waitSeconds * 1000, busy: 'Another import is still running.' },
    work,
  );
}

/** A folder's name or an error may quote a transcript. */
function fitToShow(skipped: Found['skipped']): Found['skipped'] {
  const shown = (text: string): string => sanitize(text, LIMITS.pathCharacters);
  return skipped.map(({ path, reason }) => ({ path: shown(path), reason: shown(reason) }));
}

async function importAll(run: Run, sessions: PastSession[]): Promise<void> {
  const { past, progress, queue, isDryRun } = run;
  const countDone = (): number => progress.done++;
  let read = 0;
  let current: SessionImport | null = null;
  for await (const batch of past.batches) {
    const session = sessions[read];
    if (!session) break;
    current ??= await SessionImport.begin(run, session);
    current.take(batch);
    if (batch.end) {
      current = null;
      read++;
      // Reading runs ahead of writing, and a session is done only once it is in the ledger.
      if (isDryRun) countDone();
      else queue.add(countDone);
    }
    await queue.pause();
  }
  await queue.drain();
}

/** `sinceFor` gives the time from which a session is wanted. */
export async function importFound(
  workspace: Workspace,
  { sessions: found, skipped }: Found,
  sinceFor: (session: PastSession) => string,
  { dry_run: isDryRun = false, isOwnProcess, signal, onProgress }: ImportOptions = {},
): Promise<ImportResult> {
  const sessions: PastSession[] = [];
  for (const session of found) {
    const [{ path, session: id }] = session.parts;
    if (wasRemoved(workspace.ledger, id)) {
      skipped.push({ path, reason: 'Its session was removed from the ledger, and is not imported again.' });
      if (!isDryRun) rememberFiles(workspace.ledger, session, 'read');
      continue;
    }
    try {
      if (await inTurns(gathered(wentOnSince(session, sinceFor(session)), IMPORT_LIMITS.turnMs)))
        sessions.push(session);
    } catch (error) {
      skipped.push(unreadable(session, messageOf(error)));
    }
  }
  const progress: ImportProgress = { sessions: 0, tool_calls: 0, skipped, done: 0, total: sessions.length };
  const report = (): void => {
    onProgress?.({ ...progress, skipped: [] });
    signal?.throwIfAborted();
  };
  report();
  if (sessions.length > 0) {
    await catchUp(workspace);
    const past = await pastOf(workspace, sessions);
    if (!isDryRun) applyRetentionIfDue(workspace.ledger, past.memory.config);
    const { ledger } = workspace;
    const isAlone = isOwnProcess && liveSessions(ledger).length === 0;
    const queue = new WriteQueue(ledger, isAlone ? IMPORT_LIMITS.aloneWriteMs : IMPORT_LIMITS.writeMs, report);
    const run: Run = { ledger, past, progress, isDryRun, queue, unwritten: new Map() };
    await ledger.inBulk(() => importAll(run, sessions));
  }
  return { sessions: progress.sessions, tool_calls: progress.tool_calls, skipped: fitToShow(skipped) };
}

/** Records the repository's past sessions from their transcripts, as hooks would have recorded them. */
export function importSessions(workspace: Workspace, options: ImportOptions = {}): Promise<ImportResult> {
  const [hosts, since] = [hostsNamed(options.host), options.since === undefined ? '' : parseSince(options.since)];
  const paths = options.paths?.length ? options.paths : undefined;
  if (options.isOwnProcess) compileWithoutInlining();
  return whileNoneImports(workspace, async () => {
    // Once a host's whole past has been looked at, the ledger has seen any later move by itself.
    const mayHaveMoved = ({ name }: Host): boolean =>
      paths !== undefined || followedHosts(workspace.ledger)[name] !== '';
    const found = await findSessions(workspace, { hosts, paths, mayHaveMoved, isWanted: ({ isOpen }) => isOpen === 1 });
    const result = await importFound(workspace, found, () => since, options);
    // One who names files has not asked for the rest of the past.
    const followed = paths ? unique(found.sessions.map(({ host }) => host.name)) : hosts.map(({ name }) => name);
    if (!options.dry_run) followHosts(workspace.ledger, followed, paths ? now() : since);
    return result;
  });
}
