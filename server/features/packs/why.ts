import { factsInRows, factsWith, factsWithIdStart, rowsWith } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import { summarize, wordingOf, type Fact } from '#memory/fact';
import { CtxkitError } from '#platform/errors';
import { plural } from '#platform/text';
import type { FactExplanation } from '#shared/packs';
import type { OmissionReason, ReasonCode } from '#shared/vocabulary';
import { draftSelection, type Draft } from './build-pack';
import { barTest, isIgnored } from './exclusions';
import { selectForPrompt } from './for-prompt';
import { parseQuery, type QueryInput } from './ranking/query';
import { scopeLabel, type Ranked } from './ranking/ranked';
import { isOnTopic } from './ranking/topic';

type Verdict = Pick<FactExplanation, 'reason' | 'explanation'>;

function factsReferredTo({ catalog }: Memory, reference: string): Fact[] {
  const id = /^\[?(f-[0-9a-f]{6,12})\]?$/.exec(reference)?.[1];
  if (id !== undefined) return factsWithIdStart(catalog, id);
  const [, source, line] = /^(.+):(\d+)$/.exec(reference) ?? [];
  const byKey = factsWith(catalog, 'key', [reference]);
  if (byKey.length > 0 || source === undefined) return byKey.slice(0, 1);
  return factsWith(catalog, 'source', [source])
    .filter((fact) => fact.line <= Number(line) && Number(line) <= fact.endLine)
    .slice(-1);
}

/** The fact with this id, start of an id, key or `file:line`. */
export function requireFact(memory: Memory, reference: string): Fact {
  const [fact, ...others] = factsReferredTo(memory, reference.trim());
  if (others.length > 0)
    throw new CtxkitError('invalid', `Several facts' ids start with ${reference}.`, { hint: 'Give more of the id.' });
  if (fact) return fact;
  throw new CtxkitError('not_found', `There is no fact ${reference}.`, {
    hint: 'Give its id, its key or its FILE:LINE. `ctxkit search` finds facts by their words.',
  });
}

function quoted(words: string[] = []): string {
  return words.map((word) => `"${word}"`).join(', ');
}

/** What ties a ranked fact to the request. */
function tiesOf({ fact, reasons, matched }: Ranked): string {
  const phrases: Partial<Record<ReasonCode, string>> = {
    CONTRACT_REQUIRED: 'is a contract over the work',
    PINNED: 'is pinned',
    FILE_MATCH: `names ${matched.file}`,
    TEXT_MATCH: `has ${quoted(matched.words)}`,
    SIMILAR_COMMIT: `concerns ${matched.file}, which similar commits touched`,
    TAG_MATCH: `is tagged ${quoted(matched.tags)}`,
    SCOPE_MATCH: fact.isAlways ? 'always applies' : `applies to ${matched.file ?? 'the work'}`,
    LOCALITY_HIGH: 'applies to the working folder',
    DEPENDENCY_GRAPH: `is referred to by ${matched.ref}`,
  };
  return `It ${reasons.flatMap((code) => phrases[code] ?? []).join(', and ') || 'bears on the request'}`;
}

function omissionInWords(reason: OmissionReason, fact: Fact, { chosen, config }: Draft, ranked?: Ranked): string {
  const ties = ranked ? tiesOf(ranked) : 'It bears on the request';
  const twin = chosen.find((each) => wordingOf(each.fact) === wordingOf(fact))?.fact;
  const cost = plural(fact.tokens, 'token');
  const words: Record<OmissionReason, string> = {
    BUDGET_EXCEEDED: ranked?.isBelowFloor
      ? `${ties}, but its ${cost} did not fit the share of the budget that is kept for rules (scoring.rules_share).`
      : `${ties}, but its ${cost} did not fit what was left of the budget of ${config.get('budget')}.`,
    HOST_LIMIT: "It does not fit the host's limit.",
    LOW_SCORE: `${ties}, but that is too weak a match to pass the floor.`,
    ALREADY_SENT: 'The agent already has it.',
    HOST_LOADED: "The agent's host loads it.",
    HOST_EXCLUDED: "The host's settings exclude its file.",
    OTHER_HOST: "It is in another host's rule file or section.",
    OUT_OF_SCOPE: `It is a rule for ${scopeLabel(fact)}, and the work is somewhere else.`,
    OVERRIDDEN:
      fact.section === 'rules' ? 'AGENTS.override.md replaces its file.' : 'An entry in a nearer .ctx replaces it.',
    SUPERSEDED: 'It is a decision that no longer stands.',
    DUPLICATE: twin
      ? `The pack has the same text from ${twin.source}:${twin.line}.`
      : 'Another fact has the same text and ranks higher, and that one did not fit the budget.',
    STALE: 'The file or the code that it describes is gone.',
    MUTED: 'The config mutes it, or another fact with the same text.',
    IGNORED: 'An ignore policy covers its file.',
  };
  return words[reason];
}

/** For a fact that the ranking never reached. */
function whyUnranked(memory: Memory, fact: Fact, input: QueryInput, draft: Draft): Verdict {
  const { catalog } = memory;
  const bar = barTest(memory, draft.config)(fact);
  if (bar) return { reason: bar, explanation: omissionInWords(bar, fact, draft) };
  const unrelated = (explanation: string): Verdict => ({ reason: 'UNRELATED', explanation });
  const mode = draft.config.get('scoring.mode');
  if (mode !== 'relevance')
    return unrelated(`In ${mode} mode, neither its folder nor its tags lead to it from this request.`);
  const query = parseQuery(memory, input);
  if (!isOnTopic(query, memory))
    return unrelated("Memory knows too few of the request's words to take it for work on this repository.");
  const indexed = factsInRows(catalog, rowsWith(catalog, 'id', [fact.id]))[0]?.words ?? '';
  const shared = query.words.filter(({ term, isTopical }) => isTopical && indexed.includes(` ${term} `));
  if (shared.length > 0) {
    const words = quoted(shared.slice(0, 6).map(({ written }) => written));
    return {
      reason: 'LOW_SCORE',
      explanation: `It has ${words}, but too many other facts match better for it to be ranked.`,
    };
  }
  const scope = fact.onRequest ? ' Its file is read only on request, so its scope alone never brings it.' : '';
  return unrelated(
    `It has none of the request's telling words, and is not among the facts about its likely files.${scope}`,
  );
}

/** Why a draft has a fact, or lacks it. Any fact of the catalog can be asked about. */
export function explainFact(memory: Memory, fact: Fact, input: QueryInput, draft: Draft): FactExplanation {
  const { config } = draft;
  const isIt = (each: Ranked): boolean => each.fact.id === fact.id;
  const served = draft.chosen.find(isIt);
  const omission = draft.omitted.find(({ ranked }) => isIt(ranked));
  const verdict = (): Verdict => {
    if (served) return { reason: null, explanation: `${tiesOf(served)}.` };
    if (!omission) return whyUnranked(memory, fact, input, draft);
    return { reason: omission.reason, explanation: omissionInWords(omission.reason, fact, draft, omission.ranked) };
  };
  const forPrompt = selectForPrompt(memory, { ...input, isFollowUp: false }, config);
  const hidden = isIgnored(fact, memory) ? { key: '', entry_id: '', context: '', content: '' } : {};
  return {
    fact: { ...summarize(fact), ...hidden },
    served: served !== undefined,
    ...verdict(),
    score: (served ?? omission?.ranked)?.score ?? null,
    with_prompt:
      config.get('hooks.serve') && draftSelection(memory, forPrompt, { config, idsInSession: [] }).chosen.some(isIt),
  };
}
