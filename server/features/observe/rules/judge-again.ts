import { findHost } from '#hosts/registry';
import type { Memory } from '#memory/catalog/refresh';
import type { OwnCheck } from '#memory/fact';
import {
  hasOutcomes,
  lastCompaction,
  markJudged,
  receiptsBroughtBy,
  unjudgedSessions,
  type Unjudged,
} from '#memory/ledger/outcomes';
import { deliveriesOf, type Delivery } from '#memory/ledger/receipts';
import { findSession } from '#memory/ledger/sessions';
import { keysServed } from '#memory/ledger/successors';
import { ownCheck } from '#memory/sources/checks/written-check';
import type { Workspace } from '#memory/workspace';
import { groupBy } from '#platform/collections';
import type { Database } from '#platform/sqlite';
import { giveWay } from '#platform/turns';
import { VIA_HOST } from '#shared/vocabulary';
import { observedIn } from '../agents/record-call';
import { triggersOf } from '../checks/judge';
import { isTriggered, recordOutcome, rulingOn, type Deed } from '../checks/outcomes';
import { PastActions } from '../checks/past-actions';
import { formerScope } from './former-scope';
import type { Identity } from './identities';

/** A written check, under the key that its fact has now. */
export interface Candidate {
  key: string;
  check: OwnCheck;
  /** Its outcomes are kept, and count nowhere until it is applied. */
  isProposed?: boolean;
}

interface Due extends Unjudged {
  check: OwnCheck;
  /** The file that its fact stands in now. */
  source: string | undefined;
}

/** The ledger keeps neither written code, whole commit messages, a call's branch nor the names of private files. */
export function needsTranscript({ check }: Pick<Due, 'check'>): boolean {
  return check.compiled.conditions.some(({ kind }) => ['code', 'message', 'branch', 'path'].includes(kind));
}

/** Judges one session's actions by the checks that are due, each only while its agent had the fact. */
class Retrial {
  private readonly ledger: Database;
  private readonly memory: Memory;
  private readonly due: Due[];
  private readonly session: string;
  private readonly deliveries: Map<string, Delivery[]>;
  private readonly formerChecks = new Map<Due, OwnCheck>();
  readonly past: PastActions;

  constructor(ledger: Database, memory: Memory, session: string, due: Due[]) {
    this.ledger = ledger;
    this.memory = memory;
    this.session = session;
    this.due = due;
    this.deliveries = groupBy(deliveriesOf(ledger, 'session_id', session), ({ key }) => key);
    this.past = new PastActions(ledger, session, findHost(findSession(ledger, session)?.agent_id));
  }

  /**
   * A rule that has since moved is judged where it stood. Its check's patterns were written from there if it was in force
   * there. If not, they may be meant from either folder, and an outcome needs both readings to agree.
   */
  private recordMoved(due: Due, delivery: Delivery, deed: Deed): void {
    const { ledger, memory, formerChecks } = this;
    const former = formerChecks.get(due) ?? ownCheck(due.check.definition, formerScope(memory, delivery));
    formerChecks.set(due, former);
    const outcomeOf = (check: OwnCheck): string | undefined => rulingOn(check, '', deed)?.outcome;
    if (hasOutcomes(ledger, delivery.key, former.id) || outcomeOf(former) === outcomeOf(due.check))
      recordOutcome(ledger, delivery, { ...former, id: due.check.id }, deed);
  }

  judge(deed: Omit<Deed, 'past' | 'memory'>): void {
    const triggers = triggersOf(deed.action);
    const due = this.due.filter(({ check }) => isTriggered(check, triggers));
    const all = due.length > 0 ? this.past.all() : [];
    const event = all.find((past) => past.event.id === deed.event)?.event;
    if (!event) return;
    const emptied = lastCompaction(this.ledger, this.session, event.subagent, event.at);
    const late = receiptsBroughtBy(this.ledger, event.id);
    const wasHeld = ({ subagent, at, via, receipt }: Delivery): boolean =>
      subagent === event.subagent && at <= event.at && !late.includes(receipt) && (via === VIA_HOST || at >= emptied);
    const whole = { ...deed, past: this.past, memory: this.memory };
    for (const each of due) {
      const delivery = this.deliveries.get(each.key)?.findLast(wasHeld);
      // Version 0.1.0 did not mark the edits that `ctxkit run` inferred.
      if (delivery?.via === 'run' && event.tool === 'Edit') continue;
      if (delivery && delivery.source !== each.source) this.recordMoved(each, delivery, whole);
      else if (delivery) recordOutcome(this.ledger, delivery, each.check, whole);
    }
  }
}

function checksInForce({ checks }: Memory): Candidate[] {
  return [...checks].flatMap(([key, written]) => (written.own ? { key, check: written.own } : []));
}

function dueNow(ledger: Database, own: Candidate[], factOf: Identity): Due[] {
  const wordings = groupBy(own.length > 0 ? keysServed(ledger) : [], (key) => factOf(key)?.key);
  return own.flatMap(({ key, check, isProposed }) => {
    const sessions = unjudgedSessions(ledger, isProposed ? null : key, wordings.get(key) ?? [], check.id);
    return sessions.map((unjudged) => ({ ...unjudged, check, source: factOf(key)?.source }));
  });
}

/** Brings the record up to date with the written checks. It does nothing unless one is new or has changed. */
export async function judgeAgain(
  workspace: Workspace,
  memory: Memory,
  factOf: Identity,
  checks = checksInForce(memory),
): Promise<void> {
  const { ledger } = workspace;
  const bySession = groupBy(dueNow(ledger, checks, factOf), ({ session }) => session);
  const toReplay = [...bySession].flatMap(([session, due]) => (due.some(needsTranscript) ? session : []));
  if (toReplay.length > 0) {
    const { replayTranscripts } = await import('../import/replay');
    const retrials = new WeakMap<object, Retrial>();
    await replayTranscripts(workspace, toReplay, (entries, cache) => {
      const session = entries[0]?.session ?? '';
      const retrial = retrials.get(cache) ?? new Retrial(ledger, memory, session, bySession.get(session) ?? []);
      retrials.set(cache, retrial);
      ledger.write(() => {
        for (const entry of entries) if (entry.type === 'after_tool') retrial.judge(observedIn(entry, entry.id));
      });
    });
  }
  // An action that its transcript has just given an outcome keeps that one.
  for (const [session, due] of bySession) {
    const retrial = new Retrial(ledger, memory, session, due);
    ledger.write(() => {
      for (const { event, action } of retrial.past.all()) retrial.judge({ event: event.id, action });
      for (const each of due) markJudged(ledger, each);
    });
    await giveWay();
  }
}
