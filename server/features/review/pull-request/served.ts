import type { Identity } from '#features/observe/rules/identities';
import { summarize } from '#memory/fact';
import { evidenceInSession } from '#memory/ledger/reports/receipts';
import { revisionSummary } from '#memory/ledger/revisions';
import { groupBy } from '#platform/collections';
import type { Database } from '#platform/sqlite';
import type { PullRequestRow } from '#shared/pull-request';
import { EVIDENCE_KINDS } from '#shared/vocabulary';
import type { Work } from './session-work';

interface Served {
  fact: PullRequestRow<'facts'>['fact'];
  kinds: (string | null)[];
}

/** A teammate shares only keys, so their facts are given in this checkout's words. */
function servedIn(ledger: Database, factOf: Identity, { session, shared, until }: Work): Served[] {
  if (!shared)
    return evidenceInSession(ledger, session.id, until).map((row) => ({
      fact: revisionSummary(row),
      kinds: [row.kind],
    }));
  return shared.facts.flatMap(({ key, evidence }) => {
    const fact = factOf(key);
    return fact ? { fact: summarize(fact), kinds: evidence } : [];
  });
}

/** Each fact once, in the wording that was served last. Those with evidence come first. */
export function servedFacts(ledger: Database, factOf: Identity, works: Work[]): PullRequestRow<'facts'>[] {
  const rows = works.flatMap((work) => servedIn(ledger, factOf, work));
  return [...groupBy(rows, ({ fact }) => fact.key).values()]
    .flatMap((deliveries) => {
      const evidence = EVIDENCE_KINDS.filter((wanted) => deliveries.some(({ kinds }) => kinds.includes(wanted)));
      return deliveries.slice(-1).map(({ fact }) => ({ fact, evidence }));
    })
    .sort((a, b) => b.evidence.length - a.evidence.length);
}
