import { commonestReason, countBreakingSessions, outcomeCounts, type Span } from '#memory/ledger/reports/outcomes';
import { hasTeam } from '#memory/ledger/team/members';
import { plural } from '#platform/text';
import { SUGGESTION_LIMITS } from '#shared/limits/suggestions';
import type { Finding } from '../finding';
import { FEWEST_REPEATS, type History } from './history';

const LEAST_BROKEN = 0.15;

/** The reason that the most breaks share, if several do. Teammates' breaks are counted, but give none. */
function usualReason({ record }: History, own: Span): string {
  const usual = commonestReason(record.ledger, own);
  const where = hasTeam(record.ledger) ? ' on this machine' : '';
  return usual && usual.times >= FEWEST_REPEATS ? ` Most often${where}: ${usual.reason}` : '';
}

/** Rules that are often broken as they are worded now, and that nothing blocks. A rewording starts the count again. */
export function findOftenBroken(history: History): Finding[] {
  const { record, sessions } = history;
  const [since = ''] =
    sessions.length < SUGGESTION_LIMITS.sessions ? [] : sessions.map(({ started_at }) => started_at).sort();
  const span = { ...record.span, since, rules: record.span.rules.filter(([key, current]) => key === current) };
  const whose = hasTeam(record.ledger) ? ' across the team' : '';
  return outcomeCounts(record.ledger, span).flatMap(({ key, broken, followed }): Finding[] => {
    if (broken < Math.max(FEWEST_REPEATS, (broken + followed) * LEAST_BROKEN)) return [];
    if (record.memory.checks.get(key)?.onBreak === 'block') return [];
    const fact = record.require(key);
    if (record.checkInWords(fact) === null) return [];
    const own = { ...span, rules: span.rules.filter(([, current]) => current === key) };
    const breakers = countBreakingSessions(record.ledger, own);
    if (breakers < FEWEST_REPEATS) return [];
    const [ever] = outcomeCounts(record.ledger, record.spanOf(fact));
    const when = ever && ever.broken > broken ? ' in its present wording' : '';
    return [
      {
        kind: 'enforce',
        title: 'Reword or enforce a rule that is often broken',
        reason: `Broken ${broken} of ${plural(broken + followed, 'time')}${when}, in ${plural(breakers, 'session')}${whose}.${usualReason(history, own)}`,
        counts: { sessions: breakers, broken, followed },
        facts: [fact],
        action: { type: 'set_on_break', key, on_break: 'block' },
      },
    ];
  });
}
