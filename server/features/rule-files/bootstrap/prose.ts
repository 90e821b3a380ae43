import { parseMarkdown, proseOf } from '#platform/markdown/document';
import { nameOf } from '#platform/repo-path';
import { oneLine, stripControls } from '#platform/text';
import { listed } from '#shared/listed';
import type { Tree } from './tree';

const BOILERPLATE =
  /copyright|licen[sc]e|spdx|all rights reserved|\b(todo|fixme)\b|eslint|oxlint|@ts-|@jsx|prettier-|bootstrapped with|(created|generated) (using|with|by) \W?(\w+ init|create-)|getting started|this template|sponsor/i;
const POINTS_ELSEWHERE = /\b(following|below|above|see)\b/i;
const NOT_PROSE = /^(\s{4}|\s*([#>|<:*+=~-]|\d+\.\s|\.\. |\[!|!\[|\[[^\]]*\]:))/;

function withoutMarkup(text: string): string {
  const plain = text
    .replaceAll(/!\[[^\]]{0,300}\]\([^)]{0,500}\)/g, '')
    .replaceAll(/\[([^\]]{0,300})\](\([^)]{0,500}\)|\[[^\]]{0,300}\])?/g, '$1')
    .replaceAll(/:\w+:`~?(?:\w+\.)*([^`]*)`/g, '$1')
    .replaceAll(/ ?<https?:[^>]{0,500}>|<\/?(a|b|i|em|strong|code|br|sup)\b[^>]{0,500}>|`_+|`|\*\*/g, '')
    .replaceAll(/(?<=^|\s)[*_]([^*_]{1,80})[*_](?=[\s.,:]|$)/g, '$1');
  return oneLine(stripControls(plain)).replace(/, (please )?see https?:.*/, '.');
}

export function sentencesOf(text: string): string[] {
  return text.split(/(?<=[.!?。])(?<!\b(?:e\.g|i\.e|vs|etc)\.) /);
}

/** As many whole sentences of a paragraph as fit. One that only leads into a list or a sample is left out. */
export function opening(paragraph: string, limit: number): string | undefined {
  let kept = '';
  for (const sentence of sentencesOf(withoutMarkup(paragraph.slice(0, 3000)))) {
    if (kept.length + sentence.length > limit || /[:,]$/.test(sentence) || (kept && POINTS_ELSEWHERE.test(sentence)))
      break;
    kept = `${kept} ${sentence}`.trim();
  }
  // In bytes, since a few Chinese characters can make a whole sentence.
  if (Buffer.byteLength(kept) < 12) return undefined;
  // Any other first word may be a name, whose case matters.
  const text = kept.replace(/^(a|an|the) /, (article) => article.charAt(0).toUpperCase() + article.slice(1));
  return /[.!?。]$/.test(text) ? text : `${text}.`;
}

/** The paragraphs of Markdown or reStructuredText that are running text. */
export function paragraphsOf(text: string): string[] {
  return proseOf(parseMarkdown(text.slice(0, 20_000)))
    .replaceAll(/^ +$/gm, '')
    .replaceAll(/^#+ .*$|^.+\n[=~^-]{3,}$/gm, '')
    .split(/\n\s*\n/)
    .map((paragraph) => paragraph.replace(/^\n+/, '').replace(/^\*\*([^*]+)\*\*/, '$1'))
    .filter((paragraph) => paragraph.trim() !== '' && !NOT_PROSE.test(paragraph));
}

/** What a folder's README says first, above any section on installing or using it. */
export function readmeSummary(tree: Tree, folder: string): string | undefined {
  const readme = tree.filesIn(folder).find((path) => /^readme(\.(md|markdown|rst|txt))?$/i.test(nameOf(path)));
  const [introduction = ''] = tree
    .read(readme ?? '')
    .split(
      /^(?:#+ |(?=.+\n[=~-]{3}))(?:install|usage|getting started|quick ?start|set ?up|licen[sc]e|contribut|\W*sponsor)/im,
    );
  return paragraphsOf(introduction)
    .slice(0, 3)
    .filter((paragraph) => !BOILERPLATE.test(paragraph) && !/^\[|^(see|please|note|visit|click)\b/i.test(paragraph))
    .map((paragraph) => opening(paragraph, 280))
    .find((summary) => summary !== undefined && summary.length >= 20);
}

/** The first sentence or two of a comment whose markers are gone. */
export function commentSummary(comment: string | undefined): string | undefined {
  const text = (comment ?? '').replaceAll(/^[ \t]+/gm, '').trim();
  // Without its indent, the body of a reStructuredText directive would pass for prose.
  const [paragraph = ''] = paragraphsOf(text.replace(/^\.\. [^]*/m, ''));
  return BOILERPLATE.test(paragraph) || paragraph.startsWith('@') ? undefined : opening(paragraph, 170);
}

export function code(text: string): string {
  return `\`${text}\``;
}

/** At most `most` items, of which the last is then `rest`. */
export function abridged(items: string[], most: number, rest: string): string {
  return listed(items.length > most ? [...items.slice(0, most - 1), rest] : items);
}
