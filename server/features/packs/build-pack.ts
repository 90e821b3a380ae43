import type { Memory } from '#memory/catalog/refresh';
import { describeProblems } from '#memory/problems';
import type { Config } from '#memory/workspace/config';
import { clip, oneLine } from '#platform/text';
import { LIMITS } from '#shared/limits';
import type { OmittedItem, Pack, PackItem } from '#shared/packs';
import { deepRead } from './deep-read';
import { screen, type Omission } from './exclusions';
import { fill, type Chosen } from './fill';
import { labeller } from './labels';
import { gatherEvidence } from './ranking/candidates';
import { parseQuery, type QueryInput } from './ranking/query';
import { rank } from './ranking/rank';
import { byPriority, toScoredFact } from './ranking/ranked';
import { isOnTopic } from './ranking/topic';
import { FOOTER_TOKENS, inReadingOrder, OPENING, renderFacts, type Phrase } from './render';

export interface PackRequest extends QueryInput {
  config: Config;
  /** Ids that the session has been shown, which new labels must not be confused with. */
  idsInSession: string[];
}

/** A pack before it has a receipt, and so before it has a footer. */
export interface Draft {
  body: Phrase;
  chosen: Chosen[];
  omitted: Omission[];
  warnings: string[];
  config: Config;
}

function requiredButOmitted(omitted: Omission[], budget: number): string[] {
  return omitted
    .filter(({ ranked, reason }) => ranked.required && reason === 'BUDGET_EXCEEDED')
    .slice(0, 10)
    .map(({ ranked: { fact, required } }) => {
      const noun = required === 'pin' ? 'pinned fact' : 'contract';
      return `${fact.source}:${fact.line}: the ${noun} "${fact.entryId}" (${fact.tokens} tokens) does not fit the budget of ${budget} and was omitted`;
    });
}

/** Chooses the facts for one request. It reads the catalog, and writes nothing. */
export function draftPack(memory: Memory, request: PackRequest): Draft {
  const { config } = request;
  const budget = config.get('budget');
  const evidence = memory.catalog.read(() => {
    const query = parseQuery(memory, request);
    return gatherEvidence(memory, query, config.get('scoring.mode'), isOnTopic(query, memory.survey.facts));
  });
  const screened = screen(rank(evidence, config), evidence.query, memory, config);
  const eligible = [...screened.eligible, ...deepRead(memory, evidence.query.files)];
  const labelOf = labeller([...request.idsInSession, ...eligible.map(({ fact }) => fact.id)]);
  const filled = fill(eligible, budget - OPENING.tokens - FOOTER_TOKENS, config, labelOf);

  const chosen = inReadingOrder(
    filled.chosen.sort((a, b) => Number(!a.required) - Number(!b.required) || byPriority(a, b)),
  );
  const text = `${renderFacts(chosen)}${filled.notice?.text ?? ''}`;
  const left = filled.left.map((ranked): Omission => ({
    ranked,
    reason: ranked.isBelowFloor ? 'LOW_SCORE' : 'BUDGET_EXCEEDED',
  }));
  const omitted = [...screened.omitted, ...left];
  return {
    body:
      text === '' ? { text, tokens: 0 } : { text: `${OPENING.text}${text}`, tokens: OPENING.tokens + filled.tokens },
    chosen,
    omitted,
    warnings: [...describeProblems(memory), ...requiredButOmitted(omitted, budget)],
    config,
  };
}

function toItem(chosen: Chosen): PackItem {
  const { label, category, fact } = chosen;
  return { ...toScoredFact(chosen), label, category, staleness: { verified_at: fact.verifiedAt, is_stale: false } };
}

function toOmittedItem({ ranked: { fact, score }, reason }: Omission): OmittedItem {
  const { id, key, source, line, section, tokens } = fact;
  const place = { id, source, line, section, score, tokens, reason };
  // A key names the entry's path, which an ignore policy also covers.
  if (reason === 'IGNORED') return { ...place, key: '', content_preview: '' };
  return { ...place, key, content_preview: clip(oneLine(fact.content), 100) };
}

/** Required facts first, then those that a decision kept out, since a reviewer looks for these. */
function byInterest(a: Omission, b: Omission): number {
  const rankOf = ({ ranked, reason }: Omission): number =>
    ranked.required ? 0 : /^(MUTED|IGNORED|STALE)$/.test(reason) ? 1 : 2;
  return rankOf(a) - rankOf(b) || b.ranked.score - a.ranked.score || byPriority(a.ranked, b.ranked);
}

/** The text to deliver and its description. An empty pack stays empty, with no footer. */
export function finishPack(
  { body, chosen, omitted, warnings, config }: Draft,
  footer: Phrase | null,
): { text: string; pack: Pack } {
  const ending = body.text === '' ? null : footer;
  const [tokens, budget] = [body.tokens + (ending?.tokens ?? 0), config.get('budget')];
  return {
    text: `${body.text}${ending?.text ?? ''}`,
    pack: {
      version: 1,
      mode: config.get('scoring.mode'),
      total_tokens: tokens,
      budget_tokens: budget,
      budget_used_pct: Math.round((1000 * tokens) / budget) / 10,
      warnings,
      items: chosen.map(toItem),
      omitted: omitted.toSorted(byInterest).slice(0, LIMITS.omittedListed).map(toOmittedItem),
      omitted_total: omitted.length,
    },
  };
}
