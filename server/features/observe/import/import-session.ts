import type { TranscriptEvent } from '#hosts/transcripts/reader';
import { eventsOfSession, newReading } from '#hosts/transcripts/session';
import { eventTypeOf } from '#memory/ledger/events';
import { findSession } from '#memory/ledger/sessions';
import {
  addClaim,
  claimOn,
  isClaimed,
  markImported,
  rememberTranscript,
  unclaimedHookEvents,
  wasSeenByHooks,
  type Claim,
  type HookEvent,
} from '#memory/ledger/transcripts';
import { messageOf, systemCode } from '#platform/errors';
import { quickHash } from '#platform/ids';
import type { Database } from '#platform/sqlite';
import { plural } from '#platform/text';
import { gathered, inTurns } from '#platform/turns';
import type { ImportProgress } from '#shared/import';
import { IMPORT_LIMITS } from '#shared/limits/import';
import { agentOf, type SessionCache } from '../agents/agent';
import type { Entry } from '../agents/entry';
import { recordEntry } from '../agents/record';
import { STARTED } from '../checks/past-actions';
import type { PastSession } from './find';
import { ownEntries, type OwnEntry, type Past } from './past';
import type { Batch, KeyedEntry } from './read-entries';
import { matchTwins } from './twins';
import type { WriteQueue } from './write-queue';

/** One import as it goes. */
export interface Run {
  ledger: Database;
  past: Past;
  progress: ImportProgress;
  isDryRun: boolean;
  queue: WriteQueue;
  /** The session that each key is for, until it is written. In a dry run it never is. */
  unwritten: Map<string, string>;
}

export function rememberFiles(ledger: Database, { host, parts }: PastSession, state: 'begun' | 'open' | 'read'): void {
  for (const { path, session, signature } of parts) {
    const file = { path, host: host.name, session, isOpen: Number(state === 'open') };
    rememberTranscript(ledger, { ...file, signature: state === 'begun' ? '' : signature });
  }
}

export function unreadable({ parts: [{ path }] }: PastSession, problem: string): ImportProgress['skipped'][number] {
  return { path, reason: `It could not be read to its end: ${problem}` };
}

/** Queues what is new in a session's files. Each event is written with its claim, so an import can be stopped anywhere. */
export class SessionImport {
  private readonly run: Run;
  private readonly session: PastSession;
  private readonly id: string;
  private readonly cache: SessionCache;
  private readonly keepOwn: (read: KeyedEntry) => OwnEntry[];
  private readonly hadHooks: boolean;
  private twins = new Map<string, HookEvent>();
  private isCounted: boolean;
  private isMarked = false;
  private hasFailed = false;

  private constructor(run: Run, session: PastSession) {
    this.run = run;
    this.session = session;
    this.id = session.parts[0].session;
    this.cache = run.past.newCache();
    this.keepOwn = ownEntries(session, (key) => this.claimOn(key));
    this.hadHooks = wasSeenByHooks(run.ledger, this.id);
    this.isCounted = findSession(run.ledger, this.id) !== undefined;
  }

  static async begin(run: Run, session: PastSession): Promise<SessionImport> {
    const begun = new SessionImport(run, session);
    const matching = matchTwins(unclaimedHookEvents(run.ledger, begun.id), begun.unclaimed());
    try {
      begun.twins = await inTurns(gathered(matching, IMPORT_LIMITS.turnMs));
    } catch (error) {
      begun.fail(error);
    }
    begun.write(() => rememberFiles(run.ledger, session, 'begun'));
    return begun;
  }

  private claimOn(key: string): Claim | undefined {
    const session = this.run.unwritten.get(key);
    return session === undefined ? claimOn(this.run.ledger, key) : { session, event: '' };
  }

  private *unclaimed(): Generator<TranscriptEvent | null> {
    const { host, format, parts } = this.session;
    for (const event of eventsOfSession(host.name, format, parts, newReading()))
      yield event && !this.claimOn(event.key) ? event : null;
  }

  /** A fault in the ledger ends the import. After any other, the rest of this session waits for the next. */
  private fail(error: unknown): void {
    if (systemCode(error).startsWith('SQLITE')) throw error;
    this.hasFailed = true;
    this.run.progress.skipped.push(unreadable(this.session, messageOf(error)));
  }

  private write(work: () => void): void {
    if (this.run.isDryRun) return;
    this.run.queue.add(() => {
      try {
        if (!this.hasFailed) work();
      } catch (error) {
        this.fail(error);
      }
    });
  }

  private count({ type }: Entry): void {
    const { progress } = this.run;
    if (!this.isCounted) progress.sessions++;
    this.isCounted = true;
    if (type === 'after_tool') progress.tool_calls++;
  }

  private record({ key, entry }: KeyedEntry, twin: HookEvent | undefined): void {
    const [{ ledger, past, unwritten }, session] = [this.run, this.id];
    entry.id = twin?.id ?? entry.id;
    // A call's id is made from the host's, which a proxy may use twice.
    if (isClaimed(ledger, { session, event: entry.id })) entry.id = `evt_${quickHash(`${entry.id} ${key}`)}`;
    // Hooks may have seen a call begin, and not end.
    if (twin?.call && 'call' in entry) entry.callId = twin.call;
    entry.rules &&= past.rules.told(entry, this.session.host);
    if ((twin?.type ?? STARTED) === STARTED && recordEntry(agentOf(ledger, past.memory, entry, this.cache))) {
      this.count(entry);
      if (!this.isMarked) markImported(ledger, session);
      this.isMarked = true;
    }
    if ('call' in entry) for (const path of entry.call.record.edited) past.rules.noteEdit(path, entry.at);
    addClaim(ledger, key, { session, event: entry.id });
    unwritten.delete(key);
  }

  private takeEntry(own: OwnEntry): void {
    const [{ ledger, unwritten, isDryRun }, { key, entry, claim }] = [this.run, own];
    // Hooks have seen what a transcript lacks. The end of a compaction says all that its start does.
    if (claim || (this.hadHooks && (entry.type === 'gap' || entry.type === 'compacting'))) return;
    const twin = this.twins.get(key);
    unwritten.set(key, this.id);
    this.write(() => this.record(own, twin));
    if (isDryRun && (twin?.type ?? eventTypeOf(ledger, entry.id) ?? STARTED) === STARTED) this.count(entry);
  }

  take({ entries, end }: Batch): void {
    for (const read of entries) for (const own of this.keepOwn(read)) this.takeEntry(own);
    if (!end) return;
    const { ledger, progress } = this.run;
    if (end.error === undefined) this.write(() => rememberFiles(ledger, this.session, end.isOpen ? 'open' : 'read'));
    else progress.skipped.push(unreadable(this.session, end.error));
    for (const [path, { first, count }] of end.badLines) {
      const lines = count === 1 ? `Line ${first} is` : `Line ${first} and ${plural(count - 1, 'other')} are`;
      progress.skipped.push({ path, reason: `${lines} cut short, too long or malformed. The rest was read.` });
    }
  }
}
