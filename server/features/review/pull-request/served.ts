import type { Identity } from '#features/observe/rules/identities';
import { summarize } from '#memory/fact';
import { evidenceInSession } from '#memory/ledger/reports/receipts';
import { revisionSummary } from '#memory/ledger/revisions';
import { memoized } from '#platform/collections';
import type { Database } from '#platform/sqlite';
import type { PullRequestRow } from '#shared/pull-request';
import { EVIDENCE_KINDS } from '#shared/vocabulary';
import type { Work } from './session-work';

type Summary = PullRequestRow<'facts'>['fact'];

/** Each fact once, in the wording that was served last. Those with evidence come first. */
export function servedFacts(ledger: Database, factOf: Identity, works: Work[]): PullRequestRow<'facts'>[] {
  const served = new Map<string, { fact: Summary; kinds: Set<string | null> }>();
  const add = (fact: Summary | null, kinds: (string | null)[]): void => {
    if (!fact) return;
    const known = served.get(fact.key) ?? { fact, kinds: new Set() };
    served.set(fact.key, known);
    known.fact = fact;
    for (const kind of kinds) known.kinds.add(kind);
  };
  // A teammate shares only keys, so their facts are given in this checkout's words.
  const summaryOf = memoized((key) => {
    const fact = factOf(key);
    return fact && summarize(fact);
  });
  for (const { session, shared, until } of works) {
    if (shared) for (const { key, evidence } of shared.facts()) add(summaryOf(key), evidence);
    else for (const row of evidenceInSession(ledger, session.id, until)) add(revisionSummary(row), [row.kind]);
  }
  return [...served.values()]
    .map(({ fact, kinds }) => ({ fact, evidence: EVIDENCE_KINDS.filter((kind) => kinds.has(kind)) }))
    .sort((a, b) => b.evidence.length - a.evidence.length);
}
