import { factsWith } from '#memory/catalog/queries';
import { deliveriesByScore, type SampledReceipt } from '#memory/ledger/reports/samples';
import { groupBy, sumBy } from '#platform/collections';
import { plural } from '#platform/text';
import { FEWEST_SESSIONS, isGuarded, leavesEvidence, type Finding } from '../finding';
import type { Sample } from './sample';

const FEWEST_PACKS = 20;
/** A pack is not filled strictly by score, so the new budget leaves room. */
const HEADROOM = 1.25;
const STEP = 100;
/** A smaller saving is not worth the risk. */
const MOST_KEPT = 0.75;

/** The tokens of a pack, best score first, down to the last fact that was used or whose silence proves nothing. */
function neededTokens({ ledger, memory }: Sample, receipt: SampledReceipt): number {
  const rows = deliveriesByScore(ledger, receipt.id);
  const spare = factsWith(
    memory.catalog,
    'id',
    rows.map(({ id }) => id),
  )
    .filter((fact) => leavesEvidence(fact) && !isGuarded(fact, memory))
    .map(({ id }) => id);
  const last = rows.findLastIndex(({ id, wanted }) => wanted === 1 || !spare.includes(id));
  const share = sumBy(rows.slice(0, last + 1), ({ tokens }) => tokens) / sumBy(rows, ({ tokens }) => tokens);
  return Math.ceil(receipt.total_tokens * (share || 0));
}

function judge(sample: Sample, agent: string | null, packs: SampledReceipt[]): Finding | null {
  const current = packs[0]?.budget_tokens ?? 0;
  let [needed, budget] = [0, STEP];
  // Largest first: one pack with a useful tail settles it, and those that already fit need no look.
  for (const pack of packs.toSorted((a, b) => b.total_tokens - a.total_tokens)) {
    if (pack.total_tokens * HEADROOM <= budget) break;
    needed = Math.max(needed, neededTokens(sample, pack));
    budget = Math.max(STEP, Math.ceil((needed * HEADROOM) / STEP) * STEP);
    if (budget > current * MOST_KEPT) return null;
  }
  const longer = packs.filter(({ total_tokens, used_facts }) => total_tokens > budget && used_facts > 0);
  const sessions = new Set(longer.map(({ session }) => session)).size;
  if (longer.length < FEWEST_PACKS || sessions < FEWEST_SESSIONS) return null;
  const [from, to] = [current, budget].map((tokens) => tokens.toLocaleString('en-US'));
  return {
    kind: 'lower_budget',
    title: `Lower ${agent === null ? 'the budget' : `the budget for \`${agent}\``} from ${from} to ${to} tokens`,
    reason: `${plural(longer.length, 'pack')} in ${plural(sessions, 'session')} ran past ${to} tokens, and nothing beyond the best ${needed.toLocaleString('en-US')} was used.`,
    counts: { sessions, packs: longer.length },
    facts: [],
    action: { type: 'set_budget', agent, budget },
  };
}

/** Budgets whose tail is never used: the general one, and that of each agent which has its own. */
export function findLooseBudgets(sample: Sample): Finding[] {
  const { config } = sample.memory;
  const governed = sample.receipts.filter(
    ({ kind, given_budget, budget_tokens, author }) =>
      kind !== null && kind !== 'tool' && given_budget === null && budget_tokens === config.for(author).get('budget'),
  );
  const ownerOf = ({ author }: SampledReceipt): string | null =>
    config.for(author).layerOf('budget') === 'agent' ? author.toLowerCase() : null;
  return [...groupBy(governed, ownerOf)].flatMap(([agent, packs]) =>
    packs.length < FEWEST_PACKS ? [] : (judge(sample, agent, packs) ?? []),
  );
}
