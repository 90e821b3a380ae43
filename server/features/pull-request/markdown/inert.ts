import { clip, oneLine } from '#platform/text';
import { PULL_REQUEST_LIMITS } from '#shared/limits/pull-request';

// GitHub finds mentions, issue references, links and emoji after it has rendered the Markdown, so escaping does not
// stop them. It leaves code alone, so a word that it would act on is set as code.

const CODE_SPAN = /((?<!`)`[^`]+`(?!`))/;
const WORD = new RegExp(`(?:${CODE_SPAN.source}|\\S)+`, 'g');
const ACTIVE = /[@`$]|#\d|GH-\d|:\/\/|www\.|:[\w+-]+:/i;
const AROUND = /^([("“']*)(.*?)([.,;:!?)"”']*)$/;
const ENTITIES: Record<string, string> = { '<': '&lt;', '>': '&gt;', '&': '&amp;' };

function fenceFor(text: string, shortest: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(shortest, longest + 1));
}

function shortLine(text: string): string {
  return clip(oneLine(text), PULL_REQUEST_LIMITS.pullRequestFactCharacters);
}

export function code(text: string): string {
  const line = shortLine(text) || ' ';
  const fence = fenceFor(line, 1);
  return fence.length > 1 ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

export function codeBlock(text: string): string {
  const fence = fenceFor(text, 3);
  return `${fence}text\n${text.trimEnd()}\n${fence}`;
}

function escaped(text: string): string {
  return text.replaceAll(/[\\*_[\]|~]/g, '\\$&').replaceAll(/[<>&]/g, (character) => ENTITIES[character] ?? '');
}

function inertWord(word: string): string {
  const parts = word.split(CODE_SPAN);
  if (!parts.some((part, index) => index % 2 === 0 && ACTIVE.test(part)))
    return parts.map((part, index) => (index % 2 === 0 ? escaped(part) : part)).join('');
  const [, opening, middle = '', closing] = AROUND.exec(word) ?? [];
  return ACTIVE.test(middle) ? `${opening}${code(middle)}${closing}` : code(word);
}

/** Other people's text on one line. Its code spans stay code, and nothing else in it has any effect. */
export function prose(text: string): string {
  return shortLine(text)
    .replaceAll(WORD, inertWord)
    .replace(/^[#+=-]/, '\\$&')
    .replace(/^(\d+)([.)])(?= |$)/, '$1\\$2');
}
