import type { Fact, FactCheck } from '#memory/fact';
import { conditionsOf } from '#memory/sources/checks/compiled-check';
import { tinyItemsOf } from '#memory/sources/markdown/tiny-lists';
import { clip, oneLine } from '#platform/text';
import { lastLabelOf } from '#shared/headings';
import { quoted } from '../checks/wording';

const QUOTED_CHARACTERS = 300;
/** Of a long rule whose opening is not what was broken. It may be what forbids all that follows. */
const OPENING_CHARACTERS = 100;
const FENCE_LINE = /^\s*(```|~~~).*$/gm;
const BETWEEN_SENTENCES = /\n|(?<=[.!?] |[。；])/;

function holds(text: string, name: string): boolean {
  const [first = '', ...rest] = text.toLowerCase().split(name.toLowerCase());
  return rest.some((after, at) => !/\w$/.test(rest[at - 1] ?? first) && !/^\w/.test(after));
}

/** The command, path or code that was at fault, as the text has it. The reason names it best, and else the check. */
function subjectIn(text: string, check: FactCheck, condition: number, reason: string): string | undefined {
  const listed = Object.values(conditionsOf(check.definition)[condition] ?? {}).flat();
  return [/`([^`]+)`/.exec(reason)?.[1], ...listed]
    .filter((name) => typeof name === 'string')
    .map((name) => name.replaceAll(/^[*/]+|[*/(]+$/g, ''))
    .find((name) => name !== '' && holds(text, name));
}

/** A text that is too long to quote keeps the sentence about the subject. */
function shortened(text: string, subject: string | undefined): string {
  const start = clip(oneLine(text), QUOTED_CHARACTERS);
  if (subject === undefined || holds(start, subject)) return start;
  const sentence = oneLine(text.split(BETWEEN_SENTENCES).find((each) => holds(each, subject)) ?? '');
  if (sentence === '' || start.includes(sentence.slice(0, OPENING_CHARACTERS))) return start;
  return `${clip(start, OPENING_CHARACTERS)} ${clip(sentence, QUOTED_CHARACTERS - OPENING_CHARACTERS)}`;
}

/** Of a list that is one fact, only the item that failed. */
function brokenPart(fact: Fact, check: FactCheck, condition: number, reason: string): { line: number; text: string } {
  const step = check.steps?.[condition];
  const span = step && fact.pieces?.find(({ entryId }) => entryId === step.entryId)?.span;
  const text = fact.content.slice(...(span ?? [])).replaceAll(FENCE_LINE, '');
  const [subject, items] = [subjectIn(text, check, condition, reason), tinyItemsOf(fact)];
  const [item, ...others] = items.filter((each) => subject !== undefined && holds(each, subject));
  if (item === undefined || others.length > 0) return { line: (step ?? fact).line, text: shortened(text, subject) };
  const linesForEach = (fact.endLine - fact.line) / (items.length - 1);
  return { line: fact.line + Math.round(items.indexOf(item) * linesForEach), text: item };
}

/** A rule's place and words, and what is missing, on one line. */
export function citation(fact: Fact, check: FactCheck, condition: number, reason: string): string {
  const { line, text } = brokenPart(fact, check, condition, reason);
  // An item under "Never" says the opposite without its heading.
  const quote = [clip(lastLabelOf(fact.context), QUOTED_CHARACTERS / 2), text].filter(Boolean).join(' › ');
  const failed = check.compiled.conditions[condition];
  const others = failed?.kind === 'command' ? failed.instead.map((each) => each.text) : [];
  const wayOut = others.length > 0 ? ` Use ${quoted(others, 'or')}.` : '';
  return oneLine(`${fact.source}:${line}, "${quote}" ${clip(reason + wayOut, 2 * QUOTED_CHARACTERS)}`);
}
