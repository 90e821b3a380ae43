import { factWithKey } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import type { Fact } from '#memory/fact';
import { isNamedBy, keysOf, sourceOfKey } from '#memory/fact-keys';
import { successorOf } from '#memory/identity';
import { readLedgerMeta, writeLedgerMeta } from '#memory/ledger/meta';
import {
  addSuccession,
  everyonesSuccessors,
  keysServed,
  lastServed,
  successions,
  wordingsMark,
} from '#memory/ledger/successors';
import { teamKeysInUse } from '#memory/ledger/team/members';
import { groupBy, memoized, unique } from '#platform/collections';
import { shortHash } from '#platform/ids';
import type { Database } from '#platform/sqlite';

/** The fact that a key in the ledger stands for now. Null for one that was removed. */
export type Identity = (key: string) => Fact | null;

interface Traced {
  mark: string;
  successors: [key: string, successor: string][];
}

const MOST_SOURCES_TRACED = 20;

/** `own` goes only by what this clone has seen. */
export function identitiesIn(ledger: Database, memory: Memory, whose: 'own' | 'everyone' = 'everyone'): Identity {
  const own = (): [string, string][] => successions(ledger).map(({ key, successor }) => [key, successor]);
  const traced = (): [string, string][] => readLedgerMeta<Traced>(ledger, 'team_rewordings')?.successors ?? [];
  return identitiesBy(memory, whose === 'own' ? own() : [...everyonesSuccessors(ledger), ...traced()]);
}

/** The keys of these facts, and those that they had before they were reworded or moved. */
export function keysOverTime(ledger: Database, memory: Memory, factOf: Identity, facts: Fact[]): string[] {
  const own = new Set(facts.flatMap(keysOf));
  const former = [...memory.formerKeys, ...everyonesSuccessors(ledger)].map(([key]) => key);
  return unique([...own, ...former.filter((key) => own.has(factOf(key)?.key ?? ''))]);
}

/** One report asks after the same keys several times. */
const lookups = new WeakMap<Memory, Identity>();

function identitiesBy(memory: Memory, successors: [string, string][]): Identity {
  const lookUp = lookups.get(memory) ?? memoized((key) => factWithKey(memory.catalog, key) ?? null);
  lookups.set(memory, lookUp);
  const next = groupBy([...memory.formerKeys, ...successors], ([key]) => key);
  return memoized((key) => {
    // Two branches can each hold the other's former wording, so each key is looked at once.
    const keys = new Set([key]);
    for (const at of keys) {
      const fact = lookUp(at);
      if (fact) return fact;
      for (const [, successor] of next.get(at) ?? []) keys.add(successor);
    }
    return null;
  });
}

/** A teammate may still have a wording that is gone here, and that no agent of this clone had. Git's history tells. */
export async function followTeamRewordings(ledger: Database, memory: Memory): Promise<void> {
  const factOf = identitiesBy(memory, everyonesSuccessors(ledger));
  const lost = teamKeysInUse(ledger).filter((key) => !factOf(key));
  const mark = shortHash(16, ...(lost.length > 0 ? [memory.survey.digest, ...lost] : []));
  if (readLedgerMeta<Traced>(ledger, 'team_rewordings')?.mark === mark) return;
  const keys = [...groupBy(lost, sourceOfKey).values()].slice(0, MOST_SOURCES_TRACED).flat();
  const { currentKeys } = await import('#memory/catalog/former-keys');
  const found = await currentKeys(memory.catalog, memory.repository.root, keys, undefined);
  const successors = found.map(([key, successor]): [string, string] => [key, successor]);
  writeLedgerMeta(ledger, 'team_rewordings', { mark, successors } satisfies Traced);
}

/** Notes what each wording that agents had and that is gone has become, while receipts still tell what stood beside it. */
export function followRewordings(ledger: Database, memory: Memory): void {
  const mark = `${memory.survey.digest} ${wordingsMark(ledger)}`;
  if (readLedgerMeta<string>(ledger, 'rewordings') === mark) return;
  const factOf = identitiesIn(ledger, memory, 'own');
  const found = keysServed(ledger).flatMap((key) => {
    const old = factOf(key) ? undefined : lastServed(ledger, key);
    const now = old && successorOf(memory.catalog, old, (fact) => isNamedBy(fact, old.beside));
    return now ? { key, successor: now.key, content: old.content, at: old.at } : [];
  });
  ledger.write(() => {
    for (const succession of found) addSuccession(ledger, succession);
    writeLedgerMeta(ledger, 'rewordings', mark);
  });
}
