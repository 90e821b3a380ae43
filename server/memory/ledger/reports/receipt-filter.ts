import type { Database } from '#platform/sqlite';
import { searchFor } from '#platform/sqlite-search';
import type { ReceiptFilter } from '#shared/receipts';
import { VIA_HOST } from '#shared/vocabulary';
import { OWN_PERSON } from '../team/state';
import { inEdges, NEVER, periodOf, valuesOfPeriod } from './period';

const SHOWN: Record<NonNullable<ReceiptFilter['show']>, string> = {
  used: 'used_facts > 0',
  unused: 'used_facts = 0 AND served_facts > untold_facts',
  missed: 'receipts.misses > 0',
};

/** A condition on a row with a `fact_id`: it is a wording of one of `@keys`. */
export const OF_KEYS = 'fact_id IN (SELECT id FROM revisions WHERE key IN (SELECT value FROM json_each(@keys)))';

export interface Matching {
  /** A condition on `receipts`. */
  where: string;
  /** The same, for those that the tallies from `@day` up to `@end` do not cover. */
  untallied: string;
  values: Record<string, string | null>;
}

/** Every list and every total of receipts goes by this, so that they agree. A miss counts with its receipt. */
export function receiptsMatching(ledger: Database, filter: ReceiptFilter): Matching {
  const { session = null, by = null, show, sender } = filter;
  const [period, search] = [periodOf(filter), searchFor(ledger, filter.text)];
  const narrowings = [
    session !== null && 'receipts.session_id = @session',
    by !== null && 'author = @by',
    period.agent !== null && 'receipts.session_id IN (SELECT id FROM sessions WHERE agent_id = @agent)',
    period.person !== null &&
      `receipts.session_id IN (SELECT id FROM sessions WHERE coalesce(person, ${OWN_PERSON}) = @person)`,
    show && SHOWN[show],
    sender && `via ${sender === 'host' ? '=' : '!='} '${VIA_HOST}'`,
    // What a host loads reads the same each time, so it is found by its session too.
    search &&
      `(${search.foundIn("request || ' ' || receipts.id")} OR via = '${VIA_HOST}' AND receipts.session_id IN
        (SELECT id FROM sessions WHERE title NOT NULL AND ${search.foundIn('title')}))`,
  ].filter((condition) => typeof condition === 'string');
  const isDated = period.since !== '' || period.before !== NEVER;
  const where = [isDated ? 'served_at >= @since AND served_at < @before' : 'true', ...narrowings].join(' AND ');
  const isTallied = narrowings.length === 0;
  return {
    where,
    untallied: isTallied ? inEdges('served_at') : where,
    values: { ...valuesOfPeriod(period, isTallied), ...search?.values, session, by },
  };
}
