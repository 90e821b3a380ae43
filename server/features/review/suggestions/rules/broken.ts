import { countBreakingSessions, outcomeCounts, pageOfOutcomes, type Span } from '#memory/ledger/reports/outcomes';
import { groupBy } from '#platform/collections';
import { plural } from '#platform/text';
import { SUGGESTION_LIMITS } from '#shared/limits/suggestions';
import type { Finding } from '../finding';
import { FEWEST_REPEATS, type History } from './history';

const LEAST_BROKEN = 0.15;
const BREAKS_READ = 200;

/** The reason that the most breaks share, if several do. */
function usualReason({ record }: History, own: Span): string {
  const [breaks] = pageOfOutcomes(record.ledger, own, {
    session: null,
    outcome: 'broken',
    limit: BREAKS_READ,
    offset: 0,
  });
  const [usual] = [
    ...groupBy(
      breaks.flatMap(({ reason }) => reason ?? []),
      String,
    ),
  ].sort(([, a], [, b]) => b.length - a.length);
  return usual && usual[1].length >= FEWEST_REPEATS ? ` Most often: ${usual[0]}` : '';
}

/** Rules that are often broken as they are worded now, and that nothing blocks. A rewording starts the count again. */
export function findOftenBroken(history: History): Finding[] {
  const { record, sessions } = history;
  const [since = ''] =
    sessions.length < SUGGESTION_LIMITS.sessions ? [] : sessions.map(({ started_at }) => started_at).sort();
  const span = { ...record.span, since, rules: record.span.rules.filter(([key, current]) => key === current) };
  return outcomeCounts(record.ledger, span).flatMap(({ key, broken, followed }): Finding[] => {
    if (broken < Math.max(FEWEST_REPEATS, (broken + followed) * LEAST_BROKEN)) return [];
    const own = { ...span, rules: span.rules.filter(([, current]) => current === key) };
    const breakers = countBreakingSessions(record.ledger, own);
    if (breakers < FEWEST_REPEATS) return [];
    const fact = record.require(key);
    const { check, broken: ever } = record.ruleOf(fact);
    if (!check || check.on_break === 'block') return [];
    const when = ever > broken ? ' in its present wording' : '';
    return [
      {
        kind: 'enforce',
        title: 'Reword or enforce a rule that is often broken',
        reason: `Broken ${broken} of ${plural(broken + followed, 'time')}${when}, in ${plural(breakers, 'session')}.${usualReason(history, own)}`,
        counts: { sessions: breakers, broken, followed },
        facts: [fact],
        action: { type: 'set_on_break', key, on_break: 'block' },
      },
    ];
  });
}
