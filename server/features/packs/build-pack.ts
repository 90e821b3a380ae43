import { factWithKey } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import type { Fact } from '#memory/fact';
import { describeProblems } from '#memory/problems';
import type { Config } from '#memory/workspace/config';
import { unique } from '#platform/collections';
import { clip, oneLine } from '#platform/text';
import { LIMITS } from '#shared/limits';
import type { OmittedItem, Pack, PackItem } from '#shared/packs';
import type { OmissionReason } from '#shared/vocabulary';
import { standsFor } from './copies';
import { deepRead } from './deep-read';
import { screen, type Omission } from './exclusions';
import { fill, type Chosen } from './fill';
import { labeller } from './labels';
import type { QueryInput } from './ranking/query';
import { byPriority, toScoredFact, type Ranked } from './ranking/ranked';
import { beyondRation } from './ration';
import {
  bytesOf,
  FOOTER_TOKENS,
  inReadingOrder,
  joinPhrases,
  moreRulesNotice,
  OPENING,
  renderFacts,
  type Phrase,
} from './render';
import { selectForRequest, type Selection } from './selection';

export interface DraftOptions {
  config: Config;
  /** Ids that the session has been shown, which new labels must not be confused with. */
  idsInSession: string[];
  /** The host's cap on the text, leaving out the footer. */
  mostBytes?: number;
  /** Lines that stand before the facts. They may take up to half of the room, and the rest of them are left out. */
  preamble?: Phrase[];
  /** Lines that stand first, and only in a pack that has facts. */
  greeting?: Phrase[];
  /** Why the agent does not need this fact again. `isCopy` tells, by its key, whether one with its wording will do. */
  withheld?: (fact: Fact, isCopy: (key: string) => boolean) => 'ALREADY_SENT' | 'HOST_LOADED' | null;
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
    .filter(({ ranked, reason }) => ranked.required && (reason === 'BUDGET_EXCEEDED' || reason === 'HOST_LIMIT'))
    .slice(0, 10)
    .map(({ ranked: { fact, required }, reason }) => {
      const noun = required === 'pin' ? 'pinned fact' : 'contract';
      const limit = reason === 'HOST_LIMIT' ? "the host's limit" : `the budget of ${budget}`;
      return `${fact.source}:${fact.line}: the ${noun} "${fact.entryId}" (${fact.tokens} tokens) does not fit ${limit} and was omitted`;
    });
}

function fitting(lines: Phrase[], mostTokens: number, mostBytes: number): Phrase {
  let [tokens, bytes] = [0, 0];
  const fits = (line: Phrase): boolean =>
    (tokens += line.tokens) <= mostTokens && (bytes += bytesOf(line.text)) <= mostBytes;
  return joinPhrases(lines.filter(fits));
}

/** Rules beyond the ration will not follow later, so their files are named along with those that do go. */
function pointerFor(eligible: Ranked[], held: Omission[]): Phrase[] {
  const isRule = ({ rationed }: Ranked): boolean => rationed !== undefined && rationed !== 'match';
  const cut = held.filter(({ ranked, reason }) => reason === 'BUDGET_EXCEEDED' && isRule(ranked));
  return cut.length > 0 && eligible.some(isRule)
    ? [moreRulesNotice(unique(cut.map(({ ranked }) => ranked.fact.source)))]
    : [];
}

/** Fits a selection into the budget. It reads the catalog, and writes nothing. */
export function draftSelection(memory: Memory, { ranked, query, ration }: Selection, options: DraftOptions): Draft {
  const { config, idsInSession, mostBytes = Infinity, withheld } = options;
  const budget = config.get('budget');
  const screened = memory.catalog.read(() => screen(ranked, query, memory, config));
  const isCopyOf = (fact: Fact) => (key: string) => {
    const copy = factWithKey(memory.catalog, key);
    return !copy || standsFor(copy, fact, query.files);
  };
  const holdings = new Map(screened.eligible.map((each) => [each, withheld?.(each.fact, isCopyOf(each.fact))]));
  const beyond = beyondRation(
    screened.eligible.filter((each) => holdings.get(each) !== 'HOST_LOADED'),
    ration,
  );
  const eligible: Ranked[] = [];
  const held: Omission[] = [];
  for (const candidate of screened.eligible) {
    const reason = holdings.get(candidate) ?? (beyond.has(candidate) ? 'BUDGET_EXCEEDED' : null);
    if (reason) held.push({ ranked: candidate, reason });
    else eligible.push(candidate);
  }

  const [mostTokens, halfBytes] = [(budget - FOOTER_TOKENS) / 2, mostBytes / 2];
  const preamble = fitting(options.preamble ?? [], mostTokens, halfBytes);
  const greeting = fitting(options.greeting ?? [], mostTokens - preamble.tokens, halfBytes);
  const pointer = fitting(pointerFor(eligible, held), budget / 8, halfBytes);
  const frame = joinPhrases([greeting, preamble, OPENING, pointer]);
  const room = {
    tokens: budget - frame.tokens - FOOTER_TOKENS,
    bytes: mostBytes - bytesOf(frame.text),
    hasShares: ration === undefined,
  };
  const filled = fill(eligible, room, config, labeller([...idsInSession, ...eligible.map(({ fact }) => fact.id)]));

  const chosen = inReadingOrder(
    filled.chosen.sort((a, b) => Number(!a.required) - Number(!b.required) || byPriority(a, b)),
  );
  const facts = { text: `${renderFacts(chosen)}${filled.notice?.text ?? ''}`, tokens: filled.tokens };
  const whyLeft = (left: Ranked): OmissionReason => (filled.overCap.has(left) ? 'HOST_LIMIT' : 'BUDGET_EXCEEDED');
  const omitted = [
    ...screened.omitted,
    ...held,
    ...filled.left.map((left) => ({ ranked: left, reason: whyLeft(left) })),
  ];
  return {
    body: facts.text === '' ? preamble : joinPhrases([greeting, preamble, OPENING, facts, pointer]),
    chosen,
    omitted,
    warnings: [...describeProblems(memory), ...requiredButOmitted(omitted, budget)],
    config,
  };
}

/** Chooses the facts for one request, with outlines of the files that it names and no fact covers. */
export function draftPack(memory: Memory, request: QueryInput & DraftOptions): Draft {
  const { query, ranked } = selectForRequest(memory, request, request.config);
  return draftSelection(memory, { query, ranked: [...ranked, ...deepRead(memory, query.files)] }, request);
}

function toItem(chosen: Chosen): PackItem {
  const { label, category, fact } = chosen;
  return {
    ...toScoredFact(chosen),
    label,
    category,
    staleness: { verified_at: fact.verifiedAt, is_stale: fact.isInDoubt === true },
  };
}

function toOmittedItem({ ranked: { fact, score }, reason }: Omission): OmittedItem {
  const { id, key, source, line, section, tokens } = fact;
  const place = { id, source, line, section, score, tokens, reason };
  // A key names the entry's path, which an ignore policy also covers.
  if (reason === 'IGNORED') return { ...place, key: '', content_preview: '' };
  return { ...place, key, content_preview: clip(oneLine(fact.content), 100) };
}

/** Required facts first, then those that a decision kept out, since a reviewer looks for these. */
function interestOf({ ranked, reason }: Omission): number {
  if (ranked.required) return 2;
  return Number(reason === 'MUTED' || reason === 'IGNORED' || reason === 'STALE');
}

function byInterest(a: Omission, b: Omission): number {
  return interestOf(b) - interestOf(a) || b.ranked.score - a.ranked.score || byPriority(a.ranked, b.ranked);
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
      budget_used_pct: budget > 0 ? Math.round((1000 * tokens) / budget) / 10 : 0,
      warnings,
      items: chosen.map(toItem),
      omitted: omitted.toSorted(byInterest).slice(0, LIMITS.omittedListed).map(toOmittedItem),
      omitted_total: omitted.length,
    },
  };
}
