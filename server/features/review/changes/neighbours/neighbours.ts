import { isIgnored, muteTest } from '#features/packs/exclusions';
import { searchText, termCounts } from '#memory/catalog/full-text';
import { factsInRows, factsWith, linkedFacts } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import type { Fact } from '#memory/fact';
import type { Statement } from '#memory/ledger/conflicts';
import type { Change, Proposal } from '#memory/ledger/proposals';
import { likeness, sumBy } from '#platform/collections';
import { oneLine } from '#platform/text';
import { termsOf } from '#platform/words';
import type { Neighbour } from '#shared/neighbours';
import { stillPending } from '../proposals/selection';
import { clashBetween, readRule, type Clash, type Rule } from './opposites';
import { canMeet, ruleOf, statementOfChange, statementOfFact, textOf } from './statements';

/** What one change of a proposal would say. */
export interface Wish {
  proposal: Proposal;
  change: Change;
  statement: Statement;
}

/** A fact, or another proposal's wish, that an agent could be given beside a wish. */
export interface Near {
  statement: Statement;
  fact?: Fact;
  wish?: Wish;
  clash: Clash | null;
}

const MOST_COMPARED = 30;
const MOST_CHECKS = 2000;
const MOST_SHOWN = 3;
const LEAST_SHARE = 0.2;
const SAYS_NO_TOPIC = termsOf('always never must use avoid prefer');
const FEWEST_SHARED_TERMS = 2;

/** A revert restores what once stood together, and a resolution has been through a conflict. Neither is a new wish. */
export function wishesOf(proposal: Proposal, memory?: Memory, changes = stillPending(proposal.changes)): Wish[] {
  if (proposal.resolves ?? proposal.reverts_to) return [];
  return changes.flatMap((change) => {
    const statement = statementOfChange(proposal.ctx_path, change, memory);
    return statement ? { proposal, change, statement } : [];
  });
}

function clashWith({ statement, change }: Wish, other: Rule | null): Clash | null {
  const clashOf = (text: string): Clash | null => {
    const rule = ruleOf({ ...statement, text });
    return rule && other && clashBetween(readRule(rule), readRule(other));
  };
  const clash = clashOf(statement.text);
  // An edit does not answer for what its entry said already.
  return clash && clashOf(textOf(change.section, change.before))?.words[0] !== clash.words[0] ? clash : null;
}

/** Whether the wish's proposal rewords, removes or supersedes it, or the line that it is a copy of. */
function isOnItsWayOut({ proposal, change }: Wish, { path, section, key, text }: Statement): boolean {
  const isInFile = path === proposal.ctx_path;
  if (isInFile && section === 'decisions' && change.after?.supersedes?.includes(key)) return true;
  return stillPending(proposal.changes).some((each) => {
    const [before, own] = [oneLine(textOf(each.section, each.before)), oneLine(text)];
    const isSameLine = section === 'rules' && before !== '' && (before.includes(own) || own.includes(before));
    return before === own || isSameLine || (isInFile && each.section === section && each.key === key);
  });
}

function candidates({ catalog, checks }: Memory, statement: Statement): Fact[] {
  const hits = searchText(catalog, 'facts', termCounts(catalog, 'facts', [...termsOf(statement.text)]), MOST_COMPARED);
  const rows = hits.map(({ row }) => row);
  const rule = ruleOf(statement);
  // A check may forbid a command that its rule never names.
  const checked =
    rule && readRule(rule).commands.length > 0
      ? [...linkedFacts(catalog, 'check', ['text'], MOST_CHECKS), ...factsWith(catalog, 'key', [...checks.keys()])]
      : [];
  const all = [...factsInRows(catalog, rows).map(({ fact }) => fact), ...checked];
  return [...new Map(all.map((fact) => [fact.key, fact])).values()].sort((a, b) => (a.key < b.key ? -1 : 1));
}

export function factsNear(memory: Memory, wish: Wish): Near[] {
  const isMuted = muteTest(memory, memory.config);
  return candidates(memory, wish.statement).flatMap((fact) => {
    const statement =
      fact.superseded || isMuted(fact) || isIgnored(fact, memory) ? null : statementOfFact(memory, fact);
    if (!statement || !canMeet(statement, wish.statement) || isOnItsWayOut(wish, statement)) return [];
    const [rule, written] = [ruleOf(statement), memory.checks.get(fact.key)];
    const check = written?.isOff ? null : written?.own?.definition;
    return { statement, fact, clash: clashWith(wish, rule && { ...rule, check }) };
  });
}

/** Two wishes for one entry are left out: they merge, or are a conflict over that entry. */
export function wishesNear(wish: Wish, others: Wish[]): Near[] {
  const { path, section, key } = wish.statement;
  return others.flatMap((other) => {
    const { statement } = other;
    const isSameEntry = statement.path === path && statement.section === section && statement.key === key;
    if (other.proposal.id === wish.proposal.id || isSameEntry || !canMeet(statement, wish.statement)) return [];
    return {
      statement,
      wish: other,
      clash: clashWith(other, ruleOf(wish.statement)) && clashWith(wish, ruleOf(statement)),
    };
  });
}

/** All that the wish contradicts, and then what is most like it. */
export function neighboursOf(memory: Memory, wish: Wish, others: Wish[]): Omit<Neighbour, 'operation'>[] {
  const terms = new Set([...termsOf(wish.statement.text)].filter((term) => !SAYS_NO_TOPIC.has(term)));
  const counts = termCounts(memory.catalog, 'facts', [...terms]);
  // A rare word says more about the topic than a common one.
  const weightOf = (some: Iterable<string>): number =>
    sumBy(some, (term) => 1 / Math.log2(2 + (counts.get(term) ?? 0)));
  const scored = [...factsNear(memory, wish), ...wishesNear(wish, others)].map((near) => {
    const theirs = termsOf(near.statement.text);
    const shared = [...terms].filter((term) => theirs.has(term));
    const share = weightOf(shared) / weightOf(terms);
    const isNear = shared.length >= Math.min(FEWEST_SHARED_TERMS, terms.size) && share >= LEAST_SHARE;
    return { ...near, score: isNear ? share + likeness(terms, theirs) : 0 };
  });
  const opposed = scored.filter(({ clash }) => clash);
  const alike = scored
    .filter(({ clash, score }) => !clash && score > 0)
    .filter(({ statement }, index, all) => all.findIndex((each) => each.statement.text === statement.text) === index)
    .sort((a, b) => b.score - a.score);
  return [...opposed, ...alike.slice(0, Math.max(0, MOST_SHOWN - opposed.length))].map((near) => ({
    fact_key: near.fact?.key ?? null,
    proposal_id: near.wish?.proposal.id ?? null,
    source: near.statement.path,
    line: near.fact?.line ?? null,
    section: near.fact?.section ?? null,
    content: near.fact?.content ?? near.statement.text,
    opposition: near.clash?.kind ?? null,
  }));
}
