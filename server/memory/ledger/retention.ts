import type { Database } from '#platform/sqlite';
import { DAY_MS, HOUR_MS } from '#platform/time';
import type { Config } from '../workspace/config';
import { readLedgerMeta, writeLedgerMeta } from './meta';
import { believeClock, clockReading, noteClock, type Clock } from './retention/clock';
import { lookElsewhere } from './retention/elsewhere';
import { capBytes, countOld, isOverCap, removeSome } from './retention/removal';
import {
  configDoubts,
  hasNewWish,
  rememberedWishes,
  rememberWishes,
  termsOf,
  type Terms,
  type Wish,
} from './retention/terms';

/** Once over the cap, it is cut to this share of it, so that the next write is not over it again. */
const SHARE_AFTER_TRIMMING = 0.8;
/** A step of the clock is taken on trust only if, were it wrong, it would cost this share of the shortest age. */
const SHARE_TAKEN_ON_TRUST = 1 / 20;
const MOST_DAYS_TAKEN_ON_TRUST = 1.5;

/** What may be removed now. Nothing may while there are `doubts`. */
export interface RetentionPlan {
  terms: Terms;
  clock: Clock;
  /** Settings that are no longer in the config that had them. */
  remembered: Wish[];
  /** The settings of every worktree and branch. They are read only when there is something to remove. */
  elsewhere: Wish[];
  doubts: string[];
}

/** The last check that left nothing more to remove. */
interface Check {
  at: number;
  isStillOverCap: boolean;
}

function leapMs(terms: Terms): number {
  const shortest = Math.min(terms['retention.sessions'], terms['retention.audit_log'], terms['retention.history']);
  return Math.min(shortest * SHARE_TAKEN_ON_TRUST, MOST_DAYS_TAKEN_ON_TRUST) * DAY_MS;
}

/** With `isForced`, the clock and this checkout's config are taken to be right. A config with a fault never is. */
export function planRetention(ledger: Database, config: Config, isForced = false): RetentionPlan {
  const { clock, remembered } = ledger.write(() => {
    const read = isForced ? believeClock(ledger) : noteClock(ledger, leapMs(termsOf(config)));
    const earlier = isForced ? [] : rememberedWishes(ledger);
    return { clock: read, remembered: rememberWishes(ledger, config, read.trusted, earlier) };
  });
  const plan = { terms: termsOf(config, remembered), clock, remembered, elsewhere: [], doubts: configDoubts(config) };
  if (isForced || plan.doubts.length > 0) return plan;
  const hasWork = isOverCap(ledger, plan.terms) || Object.values(countOld(ledger, plan.terms, clock)).some(Boolean);
  if (!hasWork) return plan;
  const { wishes, doubts } = lookElsewhere(ledger);
  return { ...plan, terms: termsOf(config, [...remembered, ...wishes]), elsewhere: wishes, doubts };
}

/**
 * Removes what is past its age or the size cap, and gives the space back to the disk. Each step is one round, and
 * the caller may let other writers in between them.
 */
export function* retentionRounds(ledger: Database, config: Config, plan: RetentionPlan): Generator<void> {
  const { terms, clock, doubts } = plan;
  const mostBytes = capBytes(terms) * (isOverCap(ledger, terms) ? SHARE_AFTER_TRIMMING : 1);
  for (;;) {
    const isDone = ledger.write(() => {
      const isLast = doubts.length > 0 || removeSome(ledger, terms, clock, mostBytes);
      const check: Check = { at: clock.seen, isStillOverCap: isOverCap(ledger, termsOf(config)) };
      writeLedgerMeta(ledger, 'retention_check', isLast ? check : null);
      return isLast;
    });
    if (ledger.number('PRAGMA freelist_count') > 0) {
      ledger.exec('PRAGMA incremental_vacuum');
      if (isDone) ledger.checkpointIfIdle();
    }
    if (isDone) return;
    yield;
  }
}

function isDue(ledger: Database, config: Config): boolean {
  const last = readLedgerMeta<Check | null>(ledger, 'retention_check');
  if (!last || Math.abs(clockReading() - last.at) >= HOUR_MS) return true;
  return hasNewWish(ledger, config) || (!last.isStillOverCap && isOverCap(ledger, termsOf(config)));
}

/** Cheap enough to call before every write. */
export function applyRetentionIfDue(ledger: Database, config: Config): void {
  if (isDue(ledger, config)) retentionRounds(ledger, config, planRetention(ledger, config)).next();
}
