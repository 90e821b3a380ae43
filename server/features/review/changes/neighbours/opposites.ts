import { conditionsOf, listOf } from '#memory/sources/checks/compiled-check';
import { givesLeeway, isOccasion } from '#memory/sources/checks/doubt';
import { readCheck, type RuleText } from '#memory/sources/checks/read-check';
import { S, Spans, words, wordsOf } from '#memory/sources/checks/spans';
import { commandMentions } from '#memory/sources/command-mentions';
import { memoized } from '#platform/collections';
import { runsCommand } from '#platform/shell/match';
import type { Check, Condition } from '#shared/checks';
import type { Opposition } from '#shared/neighbours';
import { claimsOf, NUMBER, type Claim } from './claims';

export interface Rule extends RuleText {
  /** The check that a person wrote for it, in place of the one in its text. Null when they turned that off. */
  check?: Check | null;
}

/** Why two rules cannot both be followed, with the words of each that say so. */
export interface Clash {
  kind: Opposition;
  words: [string, string];
}

export interface Reading {
  claims: Claim[];
  /** Read on demand, since it is slow and matters only beside a command. */
  check: () => Check | null;
  /** The commands that it tells its reader to run. */
  commands: string[];
}

const MOST_REMEMBERED = 5000;
const ORDER_TO_RUN =
  /(?:^|[.,;:!] |\n)\W*(?:(?:always|then|just|first|please|you must|you should)\W+)*(?:run|use|(?:install|add|build|test|lint|format|commit|push|deploy|start)\b[^.;:,]{0,40} (?:with|using|via|by running))[\s*_:]*$/i;
/** These go on to say more. Others, such as "for", narrow what came before. */
const ADDS_DETAIL = new Set(['with', 'and', 'then']);
const STARTS_LIMIT = new Set(['for', 'in', 'on', 'when', 'befor', 'after', 'with', 'to', 'from', 'if']);

/** Agents often leave out the backticks around a command. */
function withCodeQuoted(content: string): string {
  if (content.includes('`')) return content;
  const spans = new Spans();
  return spans.mask(content).replaceAll(words(S, 'g'), (mark) => `\`${spans.within(mark).join('')}\``);
}

function commandsOrdered({ context, content }: RuleText): string[] {
  // "If you cannot use the script, run …" is the way out of a ban, and does not deny it.
  if (givesLeeway(content) || /\bif\b/i.test(content)) return [];
  const isGeneral = ![...context.split(' › '), content].some(isOccasion);
  return commandMentions(withCodeQuoted(content), context)
    .filter(({ lead, isEvident }) => (lead === null ? isEvident && isGeneral : ORDER_TO_RUN.test(lead)))
    .flatMap(({ text, isForbidden }) => (isForbidden() ? [] : text.split(' && ')));
}

function ruleIn(text: string): RuleText {
  const [context = '', content = ''] = text.split('\0');
  return { context, content };
}

const checks = memoized((text) => readCheck(ruleIn(text)), MOST_REMEMBERED);

const readings = memoized((text): Reading => {
  const rule = ruleIn(text);
  return { claims: claimsOf(rule), check: () => checks(text), commands: commandsOrdered(rule) };
}, MOST_REMEMBERED);

export function readRule({ context, content, check }: Rule): Reading {
  const reading = readings(`${context}\0${content}`);
  return check === undefined ? reading : { ...reading, check: () => check };
}

function isSame(a: string[], b: string[]): boolean {
  return a.length === b.length && a.every((term, index) => term === b[index]);
}

/** "Indent by 2" under "Frontend" and "indent by 4" under "Backend" are about different things. */
function shareTopic(a: Claim, b: Claim): boolean {
  if (a.isOnOccasion || b.isOnOccasion) return a.isOnOccasion === b.isOnOccasion && isSame(a.topics, b.topics);
  return [a, b].some((one) => one.topics.every((topic) => (one === a ? b : a).topics.includes(topic)));
}

function saysEnough(a: Claim, b: Claim, terms: string[]): boolean {
  return terms.filter((term) => term !== NUMBER).length >= (a.isChoice && b.isChoice ? 1 : 2);
}

/** "Never squash commits" forbids "squash commits before merging". The reverse, a narrower ban, is only an exception. */
function forbids(ban: Claim, order: Claim): boolean {
  const { length } = ban.terms;
  const [start, next] = [order.terms.slice(0, length), order.terms[length]];
  return (
    ban.isNegative &&
    !order.isNegative &&
    isSame(ban.terms, start) &&
    isSame(ban.numbers, order.numbers.slice(0, ban.numbers.length)) &&
    (next === undefined || (STARTS_LIMIT.has(next) && !ban.hasExceptions)) &&
    saysEnough(ban, order, start)
  );
}

function differsInNumber(short: Claim, long: Claim): boolean {
  const { length } = short.terms;
  const [start, next] = [long.terms.slice(0, length), long.terms[length]];
  const differing = short.numbers.flatMap((number, index) => (number === long.numbers[index] ? [] : index));
  if (differing.length !== 1 || short.isNegative !== long.isNegative) return false;
  // With one number, the order of the words does not matter: "retry charges 3 times" is "charges retry 3 times".
  const isAlike =
    short.numbers.length === 1 ? isSame(short.terms.toSorted(), start.toSorted()) : isSame(short.terms, start);
  // Two things can both be forbidden, where two limits cannot both be the limit.
  const isBanOnThing = short.isNegative && !short.terms.some((term) => /^(than|exce|over|beyond)/.test(term));
  return isAlike && !isBanOnThing && (next === undefined || ADDS_DETAIL.has(next)) && saysEnough(short, long, start);
}

function clashOfClaims(a: Claim, b: Claim): Opposition | null {
  if (!shareTopic(a, b)) return null;
  if (forbids(a, b) || forbids(b, a)) return 'reverse';
  return differsInNumber(a, b) || differsInNumber(b, a) ? 'number' : null;
}

/** The ban in the condition that covers the command. One that holds only in some place, or until asked, is left alone. */
function banOn(command: string, { never_run, instead, except, from, unless_asked }: Condition): string | undefined {
  const run = wordsOf(command) ?? [];
  // `uv pip install` is not the `pip install` that was meant, and `pip install uv` is how one gets what replaces it.
  const covers = (known: string): boolean =>
    known.split(' ')[0] === run[0] && runsCommand(run, wordsOf(known) ?? [known]);
  const isWayOut = [...listOf(instead), ...listOf(except)].some((known) => covers(known) || run.includes(known));
  return from !== undefined || unless_asked || isWayOut ? undefined : listOf(never_run).find(covers);
}

function bannedCommand({ commands }: Reading, other: Reading): [command: string, ban: string] | undefined {
  const check = commands.length > 0 && other.check();
  const conditions = check ? conditionsOf(check) : [];
  return commands.flatMap((command) =>
    conditions.flatMap((condition): [string, string][] => {
      const ban = banOn(command, condition);
      return ban === undefined ? [] : [[command, ban]];
    }),
  )[0];
}

/** Null unless the wording leaves no doubt that the two rules contradict each other. */
export function clashBetween(a: Reading, b: Reading): Clash | null {
  // A rule that itself makes both claims is listing cases, and a copy of it does the same.
  const isListed = (claim: Claim, { claims }: Reading): boolean => claims.some((each) => clashOfClaims(claim, each));
  for (const own of a.claims) {
    for (const theirs of b.claims) {
      const kind = clashOfClaims(own, theirs);
      if (kind && !isListed(own, a) && !isListed(theirs, b)) return { kind, words: [own.sentence, theirs.sentence] };
    }
  }
  const [ordered, banned] = [bannedCommand(a, b), bannedCommand(b, a)];
  if (ordered && !bannedCommand(a, a)) return { kind: 'command', words: ordered };
  return banned && !bannedCommand(b, b) ? { kind: 'command', words: [banned[1], banned[0]] } : null;
}
