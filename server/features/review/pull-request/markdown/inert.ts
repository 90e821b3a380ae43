import { clip, oneLine } from '#platform/text';
import { fenced } from '#shared/fenced';
import { PULL_REQUEST_LIMITS } from '#shared/limits/pull-request';

// GitHub finds mentions, issue references, links and emoji after it has rendered the Markdown, so escaping does not
// stop them. It leaves code alone, so a word that it would act on is set as code. So is one that Markdown would act
// on, which reads better than backslashes do.

const CODE_SPAN = /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/g;
const WORD = new RegExp(`(?:${CODE_SPAN.source}|\\S)+`, 'g');
const FOR_GITHUB = /[@$]|#\d|GH-\d|:\/\/|www\.|:[\w+-]+:/i;
const FOR_MARKDOWN = /[`\\*[\]~]|<[a-z/!?]|&#?\w+;|(?<![\p{L}\d])_|_(?![\p{L}\d])|\|:?-|-:?\|/iu;
const STARTS_BLOCK = /^([#+=>|:-]|\d+[.)]$)/;
const AROUND = /^([("“']*)(.*?)([.,;:!?"”']*(?:\)(?<!\(.*)[.,;:!?]*)?)$/;

const LIST_MARKER = /^([*+-]|\d{1,2}[.)]) (?=\S)/;
const FENCED = /^ *(```+|~~~+)[\w-]*\n(.*?)\n *\1 *$/gms;
const STRESSED = /(?<=^|[\s(])(?<stars>\*\*?)(?<words>[\p{L}\d`](?:[^*]*[^\s*/])?)\k<stars>(?=$|[\s.,:;!?)])/u;
const LINK = /(?<=^|[\s(])\[(?<label>[^[\]]+)\]\((?<target>[^\s()]+)\)/u;
const MARKED = new RegExp(`${CODE_SPAN.source}|${STRESSED.source}|${LINK.source}`, 'gu');

export function code(text: string): string {
  const line = clip(oneLine(text), PULL_REQUEST_LIMITS.pullRequestFactCharacters) || ' ';
  const fence = '`'.repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return fence.length > 1 ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

export function codeBlock(text: string): string {
  return fenced('text', text.trimEnd());
}

function isActive(text: string): boolean {
  return FOR_GITHUB.test(text) || FOR_MARKDOWN.test(text);
}

function inertWord(word: string, isFirst: boolean): string {
  const startsBlock = isFirst && STARTS_BLOCK.test(word);
  if (!startsBlock && !isActive(word.replaceAll(CODE_SPAN, ' '))) return word;
  const bare = word.replaceAll(CODE_SPAN, '$2');
  const [, opening, middle = '', closing] = AROUND.exec(bare) ?? [];
  return !startsBlock && isActive(middle) ? `${opening}${code(middle)}${closing}` : code(bare);
}

/** The words of a text that was written as Markdown: stress and a list's marker go, a link shows its target, and a block becomes a span. */
function unmarked(text: string): string {
  const asSpan = (lines: string): string => code(lines.trim().replaceAll(/\n+/g, '; '));
  const unfenced = text.replaceAll(FENCED, (_, _fence, lines: string) => asSpan(lines));
  const line = oneLine(unfenced).replace(LIST_MARKER, '');
  const parts: string[] = [];
  let end = 0;
  for (const { 0: whole, index, groups = {} } of line.matchAll(MARKED)) {
    const { words, label, target } = groups;
    parts.push(line.slice(end, index), words ?? (label === undefined ? whole : `${label} (${target})`));
    end = index + whole.length;
  }
  return [...parts, line.slice(end)].join('');
}

/** Other people's text on one line, cut between words. Its code spans stay code, and nothing else in it has any effect. */
export function prose(text: string, most: number = PULL_REQUEST_LIMITS.pullRequestFactCharacters): string {
  const kept: string[] = [];
  let left = most;
  for (const [word] of unmarked(clip(text, 3 * most)).matchAll(WORD)) {
    if (word.length > left) {
      // A language that is written without spaces has long words.
      const start = left > most / 2 ? clip(word.replaceAll(CODE_SPAN, '$2'), left) : '…';
      return [...kept, word.startsWith('`') && start !== '…' ? code(start) : inertWord(start, kept.length === 0)].join(
        ' ',
      );
    }
    kept.push(inertWord(word, kept.length === 0));
    left -= word.length + 1;
  }
  return kept.join(' ');
}
