import { isIgnored } from '#features/packs/exclusions';
import { summarize, type Fact } from '#memory/fact';
import { sumUsage, usageBy, wordingsOfKeys } from '#memory/ledger/reports/fact-usage';
import { revisionSummary } from '#memory/ledger/revisions';
import type { Workspace } from '#memory/workspace';
import { compareText, groupBy } from '#platform/collections';
import type { FactRanking, FactUsage, RankingQuery } from '#shared/facts';
import type { ReceiptFilter } from '#shared/receipts';
import { PASSING_SECTIONS } from '#shared/vocabulary';
import { followRewordings, identitiesIn, keysOverTime } from '../rules/identities';

export interface UsedFact {
  key: string;
  /** Null for one that is not in memory now. */
  fact: Fact | null;
  usage: FactUsage;
}

type Measure = (usage: FactUsage) => number;

/** A fact is on a list when its measure is above zero. */
const MEASURES: Record<RankingQuery['list'], Measure> = {
  served: ({ served, unused_tokens }) => (served > 0 ? 1 + unused_tokens : 0),
  used: ({ used }) => used,
  never_used: ({ used, unused_tokens }) => (used === 0 ? unused_tokens : 0),
  missed: ({ missed }) => missed,
};

/** Each fact that these receipts served or missed, with its earlier wordings counted in. */
export async function usedFacts(workspace: Workspace, filter: ReceiptFilter, among?: Fact[]): Promise<UsedFact[]> {
  const [memory, { ledger }] = [await workspace.memory(), workspace];
  followRewordings(ledger, memory);
  const factOf = identitiesIn(ledger, memory);
  const keys = among && keysOverTime(ledger, memory, factOf, among);
  return [...groupBy(usageBy(ledger, 'key', filter, keys), ([key]) => factOf(key)?.key ?? key)]
    .map(([key, wordings]) => ({ key, fact: factOf(key), usage: sumUsage(wordings.map(([, usage]) => usage)) }))
    .filter(({ fact }) => !(fact && isIgnored(fact, memory)));
}

/** By their keys. One that was neither served nor missed is left out. */
export async function usageOfFacts(
  workspace: Workspace,
  facts: Fact[],
  filter: ReceiptFilter,
): Promise<Map<string, FactUsage>> {
  return new Map((await usedFacts(workspace, filter, facts)).map(({ key, usage }) => [key, usage]));
}

/** Those that are gone come last, since there is nothing to do about them. */
export function ranked(facts: UsedFact[], measure: Measure): UsedFact[] {
  return facts
    .filter(({ usage }) => measure(usage) > 0)
    .sort(
      (a, b) => Number(!a.fact) - Number(!b.fact) || measure(b.usage) - measure(a.usage) || compareText(a.key, b.key),
    );
}

/** The facts behind the totals of some receipts. */
export async function rankFacts(workspace: Workspace, query: RankingQuery): Promise<FactRanking> {
  const { list, limit, offset, ...filter } = query;
  const all = await usedFacts(workspace, filter);
  const length = (name: RankingQuery['list']): number => all.filter(({ usage }) => MEASURES[name](usage) > 0).length;
  const page = ranked(all, MEASURES[list]).slice(offset, offset + limit);
  return {
    facts: page.flatMap(({ key, fact, usage }) => {
      if (fact) return [{ ...summarize(fact), usage, is_gone: false }];
      const latest = wordingsOfKeys(workspace.ledger, [key]).slice(0, 1).map(revisionSummary);
      return latest.map((was) => ({ ...was, usage, is_gone: !PASSING_SECTIONS.includes(was.section) }));
    }),
    counts: {
      served: length('served'),
      used: length('used'),
      never_used: length('never_used'),
      missed: length('missed'),
    },
  };
}
