import { stemmer } from 'stemmer';
import { givesLeeway, isGeneralTopic, isOccasion } from '#memory/sources/checks/doubt';
import type { RuleText } from '#memory/sources/checks/read-check';
import { S, Spans, words } from '#memory/sources/checks/spans';
import { segmentsOf, statementsOf, type Statement } from '#memory/sources/checks/statements';
import { announcesBan } from '#memory/sources/stance';
import { CHECK_LIMITS } from '#shared/limits/checks';

// What a rule says, clause by clause, in a form that can be compared. Every word that could limit a clause is kept, and
// a clause in doubt gives no claim. So wording that is not understood here can hide a contradiction, but not invent one.

export interface Claim {
  /** The stems of its words and its code, in order, without those that only say yes or no. `NUMBER` stands for each amount. */
  terms: string[];
  numbers: string[];
  isNegative: boolean;
  /** It chooses something, as "use tabs" does, so that one term says enough. */
  isChoice: boolean;
  /** Its rule allows exceptions, so a narrower rule that says otherwise may be one of them. */
  hasExceptions: boolean;
  /** The labels and headings that say what it is about, or when it holds. */
  topics: string[];
  isOnOccasion: boolean;
  /** Its sentence's words, by which to find that sentence again. */
  sentence: string;
}

export const NUMBER = '#';

const NUMERALS = ['two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten', 'eleven', 'twelve'];
const TOKEN = new RegExp(
  String.raw`${S}|\d{4}-\d\d-\d\d|\d+(?:[.,]\d+)*|[\p{L}_](?:[\p{L}\p{N}_'+#]|\.\d)*|[<>≤≥%:=]`,
  'gu',
);
// A number is often a name, as in "worker 3", and two names do not disagree. These words show that it is an amount.
const BEFORE_AMOUNT =
  /^(?:[<>≤≥:=]|is|are|be|to|with|of|at|than|under|over|after|within|every|max|maximum|min|minimum|least|most|exactly|only|has|have|needs?|allows?|keep|port|version)$/;
const UNIT =
  /^(?:%|m?s|[kmg]i?b|px|(?:time|attempt|(?:milli)?second|minute|hour|day|week|month|year|byte|char(?:acter)?|column|space|line|word|token|level|digit|percent|approval|reviewer)s?|retries)$/;
const NEGATION = /^(?:never|not|no|cannot|avoid|forbidden|prohibited|banned|disallowed|\w+n't)$/;
const CHOICE = /^(?:use[sd]?|using|prefer(?:red|s)?|requires?)$/;
const FILLER =
  /^(?:[:=]|a|an|the|any|all|always|ever|must|should|shall|may|can|will|do|does|is|are|be|please|you|we|our|your|allowed|permitted)$/;
/** These may point outside the clause, so a short one could be about anything. */
const POINTER = /\b(?:it|its|this|these|those|them|they|here|there|such|above|below|following)\b/i;
const FEWEST_TERMS_WITH_POINTER = 5;
/** These make it less than a yes or a no. */
const HEDGE = /\b(?:not (?:always|only|just|all|every|yet)|need not|no need|sometimes|usually|e\.g)\b|\?/i;
const EMPHASIS = /^\W*(?:important|critical|note|warning|rule|remember|tip|caution)\W*$/i;
const LIMITER = '(?:for|in|inside|on|at|when|while|if|before|after|during|from|to|with)';
const CONTRAST = /,? \(?(?:(?:and|but) )?(?:not|never)(?= )|,? \(?(?:instead of|rather than)|(?<=\bprefer .+) over/i;
const NEW_CLAUSE =
  /,(?: and| but| so)? (?=(?:always|use|do not|don't|never use)\b)| (?:and|but) (?=always|do not|don't)/i;
const MOST_WORDS_IN_LABEL = 5;

/** "Use a, not b" says "use a" and "not use b". What limits one half, such as "in tests", limits both. */
function halvesOf(clause: string): string[] {
  const contrast = CONTRAST.exec(clause);
  const first = clause.slice(0, contrast?.index);
  const choice = /^(.*?\b(?:use|prefer|run)) (.+)$/i.exec(first);
  if (!contrast || !choice) return [clause];
  const limit = words(`,? ${LIMITER} .*$`);
  const [chosen, other] = [choice[2] ?? '', clause.slice(contrast.index + contrast[0].length)];
  const limits = [chosen, other].map((half) => limit.exec(half)?.[0] ?? '').join('');
  return [`${choice[1]} ${chosen.replace(limit, '')}${limits}`, `not ${choice[1]}${other.replace(limit, '')}${limits}`];
}

function clausesOf(segment: string): string[] {
  // "Before committing, run it" is "run it before committing".
  const [, opening = '', rest = segment] = words(`^(${LIMITER} [^,]+), (.+)$`).exec(segment) ?? [];
  return rest
    .replace(/,? (?:because|since|so that) .*$/i, '')
    .split(NEW_CLAUSE)
    .flatMap((clause) => halvesOf(`${clause} ${opening}`.trim()));
}

type Reading = Pick<Claim, 'terms' | 'numbers' | 'isChoice'> & { negations: number };

function read(clause: string, spans: Spans): Reading {
  const reading: Reading = { terms: [], numbers: [], isChoice: false, negations: 0 };
  const tokens = clause.toLowerCase().match(TOKEN) ?? [];
  for (const [at, token] of tokens.entries()) {
    const [code] = spans.within(token);
    const word = NUMERALS.includes(token) ? String(NUMERALS.indexOf(token) + 2) : (code ?? token);
    const [before = '', earlier = ''] = [tokens[at - 1], tokens[at - 2]];
    // "Use Node 20" chooses a version.
    const isAmount =
      BEFORE_AMOUNT.test(before) ||
      UNIT.test(tokens[at + 1] ?? '') ||
      [before, earlier].some((each) => CHOICE.test(each));
    if (isAmount && /^\d[\d.,]*$/.test(word)) {
      reading.terms.push(NUMBER);
      reading.numbers.push(word.replaceAll(/,(?=\d{3})|(\.0)+$/g, ''));
    } else if (code !== undefined) reading.terms.push(/^[a-z]+$/i.test(code) ? stemmer(code) : code);
    else if (NEGATION.test(word)) reading.negations++;
    else if (CHOICE.test(word)) reading.isChoice = true;
    else if (!FILLER.test(word)) reading.terms.push(stemmer(word));
  }
  return reading;
}

function claimsIn({ text, labels, earlier, later }: Statement, spans: Spans): Claim[] {
  // A row of a table and the lead-in of a list are not whole sentences.
  if (/\||[:：]\s*$/.test(text)) return [];
  const [first = '', ...others] = segmentsOf(text).filter((segment) => !EMPHASIS.test(segment));
  const isLabel = others.length > 0 && /^[^:]*: /.test(text) && first.split(' ').length <= MOST_WORDS_IN_LABEL;
  // "Line length: 100" says nothing without its label.
  const isValue = isLabel && /^\W*\d/.test(others[0] ?? '');
  const above = [...labels, ...(isLabel && !isValue ? [first] : [])];
  const topics = above.filter((label) => isOccasion(label) || !isGeneralTopic(label) || words(S).test(label));
  const isUnderBan = above.slice(-1).some(announcesBan);
  const clauses = clausesOf(isValue ? `${first}: ${others[0]}` : isLabel ? (others[0] ?? '') : first);
  return clauses.flatMap((clause): Claim[] => {
    const { negations, ...reading } = read(clause, spans);
    // Under "Never", a line may be what is forbidden, or the advice that goes with it.
    const isInDoubt =
      isUnderBan && negations === 0 && (clauses.length > 1 || earlier.length + others.length > Number(isLabel));
    const isVague = HEDGE.test(clause) || (POINTER.test(clause) && reading.terms.length < FEWEST_TERMS_WITH_POINTER);
    if (negations > 1 || isInDoubt || isVague) return [];
    return [
      {
        ...reading,
        isNegative: negations === 1 || isUnderBan,
        hasExceptions: givesLeeway(`${text}. ${later}`),
        topics: topics.map((topic) => read(topic, spans).terms.join(' ')),
        isOnOccasion: [...above, ...earlier].some(isOccasion),
        sentence: `${text} ${spans.within(text).join(' ')}`,
      },
    ];
  });
}

export function claimsOf({ context, content }: RuleText): Claim[] {
  if (context.length + content.length > CHECK_LIMITS.ruleCharacters) return [];
  const spans = new Spans();
  return statementsOf(context, content, spans).flatMap((statement) => claimsIn(statement, spans));
}
