import { factsWith, linkedFacts } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import type { Fact } from '#memory/fact';
import type { Config } from '#memory/workspace/config';
import { unique } from '#platform/collections';
import { childOf, lineageOf } from '#platform/repo-path';
import { LIMITS } from '#shared/limits';
import type { Matched } from '#shared/packs';
import type { ReasonCode } from '#shared/vocabulary';
import { gatherEvidence } from './ranking/candidates';
import { parseQuery, type Query, type QueryInput } from './ranking/query';
import { rank } from './ranking/rank';
import { byPriority, scopeLabel, type Ranked } from './ranking/ranked';
import { isOnTopic } from './ranking/topic';
import { selectItems } from './work-items/item-facts';

/** The facts that an occasion calls for, best first, before any exclusion or budget. */
export interface Selection {
  query: Query;
  ranked: Ranked[];
  /** Tokens for its rationed facts, counting those that the agent was sent before. It replaces the budget's shares. */
  ration?: number;
}

const EVERY_FILE = /^(\.\/)?\*\*(\/\*)?$/;

export function selectForRequest(memory: Memory, input: QueryInput, config: Config): Selection {
  const evidence = memory.catalog.read(() => {
    const query = parseQuery(memory, input);
    return gatherEvidence(memory, query, config, isOnTopic(query, memory));
  });
  const selection = { query: evidence.query, ranked: rank(evidence, config) };
  const items = selectItems(memory, input.request, selection.query, selection.ranked[0]?.priority ?? 1);
  return items.length === 0 ? selection : withMore(selection, items);
}

export function unscored(fact: Fact, reason: ReasonCode, matched: Matched, priority = 0): Ranked {
  const category = fact.section === 'contracts' ? 'contracts' : 'local_ctx';
  const assessment = { signals: {}, matched, reasons: [reason], isRelevant: true, governs: false };
  const required = reason === 'CONTRACT_REQUIRED' ? 'contract' : null;
  return { ...assessment, fact, score: 0, priority, category, required, isUnscored: true };
}

/** Adds facts to a selection. One that it already has keeps its place, unless it might have been left out. */
export function withMore(selection: Selection, more: Ranked[]): Selection {
  const sure = selection.ranked.filter(({ leftOut, rationed }) => !leftOut && !rationed);
  const byId = new Map([...selection.ranked, ...more, ...sure].map((each) => [each.fact.id, each]));
  return { ...selection, ranked: [...byId.values()].sort(byPriority) };
}

export function selectNothing(cwd: string): Selection {
  return { query: { words: [], cwd, files: [] }, ranked: [] };
}

/** What holds whatever the task: pins, rules marked "always", the contracts over the whole working folder, and its commands. */
export function selectStanding(memory: Memory, cwd: string, config: Config): Selection {
  const { catalog } = memory;
  const folders = lineageOf(cwd);
  const { query, ranked } = selectForRequest(memory, { request: '', cwd, files: [] }, config);
  const contracts = linkedFacts(catalog, 'contract', folders, LIMITS.standingContracts).filter(({ globs, scopeTags }) =>
    globs.length > 0 ? globs.some((glob) => EVERY_FILE.test(glob)) : scopeTags.length === 0,
  );
  const always = linkedFacts(catalog, 'always', folders, LIMITS.standingContracts);
  const sources = folders.map((folder) => childOf(folder, '.ctx'));
  const commands = factsWith(catalog, 'source', sources).filter(({ section }) => section === 'commands');
  return withMore({ query, ranked: ranked.filter(({ reasons }) => reasons.includes('PINNED')) }, [
    ...contracts.map((fact) => unscored(fact, 'CONTRACT_REQUIRED', { scope: scopeLabel(fact) })),
    ...[...always, ...commands].map((fact) => unscored(fact, 'SCOPE_MATCH', { scope: fact.folder })),
  ]);
}

/** The facts with these keys, as they stand now. Earlier keys are served first. */
export function selectAgain({ catalog }: Memory, keys: string[]): Ranked[] {
  const places = new Map(unique(keys).map((key, index, all) => [key, all.length - index]));
  return factsWith(catalog, 'key', keys).map((fact) =>
    unscored(fact, 'SCOPE_MATCH', { scope: scopeLabel(fact) }, places.get(fact.key)),
  );
}
