import { byPriority, round } from '../packs/ranking/ranked';
import { selectForRequest, type Selection } from '../packs/selection';
import type { Visit } from './visit';

const MOST_WORDS = 8;
const REFERS_BACK = /\b(the same|same thing|likewise|similarly|as well|too)\b|同样|一样|同様|同じ/i;

function previousRequest({ ledger, event }: Visit): string | undefined {
  const sql = "SELECT summary FROM events WHERE session_id = ? AND type = 'request' ORDER BY rowid DESC LIMIT 1";
  return ledger.column<string>(sql, event.session)[0];
}

/** The facts for a prompt that is not on the timeline yet. */
export function selectForPrompt(visit: Visit, request: string): Selection {
  return selectInTurn(visit, request, () => previousRequest(visit));
}

/** "Now do the same for refunds" gets the facts about refunds, and first those that also concern what was asked before. */
export function selectInTurn(
  { memory, config, cwd }: Pick<Visit, 'memory' | 'config' | 'cwd'>,
  request: string,
  askedBefore: () => string | undefined,
): Selection {
  const { query, ranked } = selectForRequest(memory, { request, cwd, files: [] }, config);
  const isFollowUp = ranked.length > 1 && query.words.length <= MOST_WORDS && REFERS_BACK.test(request);
  const previous = isFollowUp ? askedBefore() : undefined;
  if (previous === undefined) return { query, ranked };

  const earlier = selectForRequest(memory, { request: previous, cwd, files: [] }, config).ranked;
  const priorities = new Map(earlier.map(({ fact, priority }) => [fact.id, priority]));
  const raised = ranked.map((each) => ({
    ...each,
    priority: round(each.priority + (priorities.get(each.fact.id) ?? 0)),
  }));
  return { query, ranked: raised.sort(byPriority) };
}
