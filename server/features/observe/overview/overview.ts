import { summarize } from '#memory/fact';
import { listReceipts, totalsOfReceipts } from '#memory/ledger/reports/receipts';
import { seriesOf } from '#memory/ledger/reports/usage';
import { problemsOf } from '#memory/problems';
import type { Workspace } from '#memory/workspace';
import { DAY_MS, HOUR_MS } from '#platform/time';
import type { FactUsage } from '#shared/facts';
import type { Overview, OverviewQuery, RankedFact } from '#shared/overview';
import { ranked, usedFacts, type UsedFact } from './ranking';

const LISTED = 5;
const MOST_PROBLEMS = 50;

function bucketStarts(days: number): string[] {
  const [count, step] = days === 1 ? [24, HOUR_MS] : [days, DAY_MS];
  const latest = Math.floor(Date.now() / step) * step;
  return Array.from({ length: count }, (_, index) => new Date(latest - (count - 1 - index) * step).toISOString());
}

/** Only facts that are still in memory: there is nothing to do about the others. */
function leaders(facts: UsedFact[], measure: (usage: FactUsage) => number): RankedFact[] {
  const best = ranked(facts, measure).slice(0, LISTED);
  return best.flatMap(({ fact, usage }) => (fact ? [{ ...summarize(fact), usage }] : []));
}

export async function overviewOf(workspace: Workspace, { days }: OverviewQuery): Promise<Overview> {
  const memory = await workspace.memory();
  const { ledger } = workspace;
  const { sources, facts, tokens } = memory.survey;
  const problems = problemsOf(memory);
  const starts = bucketStarts(days);
  const since = starts[0] ?? '';
  const usages = await usedFacts(workspace, { since });
  const recent = listReceipts(workspace.ledger, { limit: LISTED, offset: 0 });
  return {
    memory: { sources, facts, tokens },
    problems: problems.slice(0, MOST_PROBLEMS),
    problems_total: problems.length,
    has_activity: recent.total > 0,
    totals: totalsOfReceipts(ledger, { since }),
    series: seriesOf(ledger, starts, days === 1 ? 'YYYY-MM-DDTHH'.length : 'YYYY-MM-DD'.length),
    most_used: leaders(usages, ({ used }) => used),
    most_wasteful: leaders(usages, ({ used, served, unused_tokens }) => (used < served / 2 ? unused_tokens : 0)),
    most_missed: leaders(usages, ({ missed }) => missed),
    recent: recent.receipts,
  };
}
