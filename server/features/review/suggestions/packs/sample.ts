import { inForceTest } from '#features/packs/exclusions';
import { factsWith } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import type { Fact } from '#memory/fact';
import {
  factsMissedBy,
  fatesIn,
  latestReceipts,
  tallyOfFates,
  type SampledReceipt,
} from '#memory/ledger/reports/samples';
import { groupBy, unique } from '#platform/collections';
import type { Database } from '#platform/sqlite';
import { SUGGESTION_LIMITS } from '#shared/limits/suggestions';
import { VIA_HOST } from '#shared/vocabulary';
import { FEWEST_SESSIONS } from '../finding';

export interface Delivery {
  receipt: SampledReceipt;
  used: boolean;
  verdict: string | null;
}

/** A fact as it is worded now, with what became of that wording. Any edit gives it a fresh start. */
export interface FactRecord {
  fact: Fact;
  /** Those that ctxkit chose. What a host loads by itself is not ours to change. */
  deliveries: Delivery[];
  /** For each session that edited its file without it: the receipt that could have carried it. */
  missedBy: SampledReceipt[];
  /** It has had evidence or been marked helpful, if only where a host loaded it. */
  wasWanted: boolean;
}

/** The latest activity, which is all that suggestions read. */
export interface Sample {
  ledger: Database;
  memory: Memory;
  /** Newest first. */
  receipts: SampledReceipt[];
  /** Sessions in which some fact earned evidence. Silence in any other may only mean that nothing was listening. */
  observed: Set<string>;
  /** Facts that may be served, and that were served or missed often enough. */
  records: FactRecord[];
}

export function sessionsOf(deliveries: Delivery[]): number {
  return new Set(deliveries.map(({ receipt }) => receipt.session)).size;
}

export function isWanted({ used, verdict }: Delivery): boolean {
  return verdict === 'helpful' || (used && verdict !== 'harmful');
}

/** By fact id. */
function readDeliveries(ledger: Database, receipts: SampledReceipt[]): Map<string, Delivery[]> {
  const deliveries = new Map<string, Delivery[]>();
  for (const receipt of receipts) {
    for (const [id, used, verdict] of fatesIn(ledger, receipt.id)) {
      const own = deliveries.get(id) ?? [];
      own.push({ receipt, used: used === 1, verdict });
      deliveries.set(id, own);
    }
  }
  return deliveries;
}

export function readSample(ledger: Database, memory: Memory): Sample {
  const receipts = latestReceipts(ledger, SUGGESTION_LIMITS.receipts);
  const missed = receipts
    .filter(({ misses }) => misses > 0)
    .flatMap((receipt) => factsMissedBy(ledger, receipt.id).map((id) => ({ id, receipt })));
  const packs = receipts.filter(({ via }) => via !== VIA_HOST);
  const [deliveries, misses] = [readDeliveries(ledger, packs), groupBy(missed, ({ id }) => id)];
  // A host loads every fact of a file for every session, so its loads are only counted, and only for these facts.
  const ids = unique([...deliveries.keys(), ...misses.keys()]);
  const loads = tallyOfFates(
    ledger,
    receipts.flatMap(({ id, via }) => (via === VIA_HOST ? id : [])),
    ids,
  );
  const served = (id: string): number => (deliveries.get(id)?.length ?? 0) + (loads.get(id)?.times ?? 0);
  const frequent = ids.filter((id) => Math.max(served(id), misses.get(id)?.length ?? 0) >= FEWEST_SESSIONS);
  const isInForce = inForceTest(memory);
  const facts = factsWith(memory.catalog, 'id', frequent).filter(
    (fact) => fact.section !== 'history' && isInForce(fact),
  );
  return {
    ledger,
    memory,
    receipts,
    observed: new Set(receipts.filter(({ used_facts }) => used_facts > 0).map(({ session }) => session)),
    records: facts.map((fact) => ({
      fact,
      deliveries: deliveries.get(fact.id) ?? [],
      missedBy: (misses.get(fact.id) ?? []).map(({ receipt }) => receipt),
      wasWanted: loads.get(fact.id)?.wanted === 1 || (deliveries.get(fact.id) ?? []).some(isWanted),
    })),
  };
}
