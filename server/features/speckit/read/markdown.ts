import type { Nodes } from 'mdast';
import { parseBlocks } from '#memory/sources/markdown/parse';
import type { Problem } from '#memory/sources/source';
import { collapse, excerptOf, type Excerpt, type Span } from './excerpt';

/** A Markdown document. Its three forms have the same offsets. */
export interface Markdown {
  text: string;
  /** With NUL in place of each character of a comment or of front matter. */
  masked: string;
  /** With spaces there, as the parser saw it. */
  visible: string;
  blocks: Nodes[];
  problems: Problem[];
  lineAt: (offset: number) => number;
}

const FENCED = /^[ \t]*(?<fence>`{3,}(?!.*`)|~{3,})[^]*?(?:^[ \t]*\k<fence>|(?![^]))/;
const CODE_SPAN = /(?<!`)(?<ticks>`{1,3})(?!`)(?:.|\r?\n(?![ \t]*(?:[\r\n]|[-*+] |<!--))){1,500}?\k<ticks>/;
const COMMENT = /^[ \t]*<!--[^]*?(?:-->|(?![^]))|<!--[^]{0,2000}?-->/;
// Code comes first, since a spec may quote a comment.
const CODE_OR_COMMENT = new RegExp(`${FENCED.source}|${CODE_SPAN.source}|${COMMENT.source}`, 'gm');
const FRONT_MATTER = /^---\r?\n(?=[\w-]+:)[^]*?\n---(?=\s)/;

function hide(text: string): string {
  return text.replaceAll(/[^\r\n]/g, '\0');
}

export function parseMarkdown(text: string): Markdown {
  const lineStarts = [...text.matchAll(/\r\n?|\n/g)].map(({ index }) => index);
  const lineAt = (offset: number): number => lineStarts.findLastIndex((index) => index < offset) + 2;
  const problems: Problem[] = [];
  const masked = text
    .replaceAll('\u00A0', ' ')
    .replace(FRONT_MATTER, hide)
    .replaceAll(CODE_OR_COMMENT, (match: string, _fence: unknown, _ticks: unknown, offset: number) => {
      if (!match.trimStart().startsWith('<!--')) return match;
      if (!match.endsWith('-->')) {
        const message = 'has a comment that is never closed, which hides the rest of the file';
        problems.push({ severity: 'error', code: 'OPEN_COMMENT', line: lineAt(offset), message });
      }
      return hide(match);
    });
  const visible = masked.replaceAll('\0', ' ');
  const parsed = problems.length > 0 ? [] : parseBlocks(visible);
  if ('code' in parsed) problems.push(parsed);
  return { text, masked, visible, blocks: 'code' in parsed ? [] : parsed, problems, lineAt };
}

export function spanOf({ position }: Nodes): Span {
  return { start: position?.start.offset ?? 0, end: position?.end.offset ?? 0 };
}

/** The text in a span, without comments or the space around it. */
export function proseIn({ masked }: Markdown, span: Span): Excerpt {
  const lines = collapse(excerptOf(masked, span), /\r\n?/g, '\n');
  // oxlint-disable-next-line no-control-regex -- NUL marks a comment
  const uncommented = collapse(lines, /^ *\0+ *(?:\n|$)|(?<! ) *\0+/gm, '');
  return collapse(uncommented, /^\s+|(?<!\s)\s+$|(?<![ \t])[ \t]+(?=\n)/g, '');
}

/** The same for a list item, whose wrapped lines are joined. Nested lists and code keep theirs. */
export function itemIn(markdown: Markdown, span: Span, indent: number): Excerpt {
  const text = collapse(proseIn(markdown, span), new RegExp(`(?<=\\n)(?: {1,${Math.max(1, indent)}}|\\t)`, 'g'), '');
  if (/^[ \t]*(```|~~~)/m.test(text.text)) return text;
  return collapse(text, /(?<=\S)\n[ \t]*(?=\S)(?![-*+] |\d+[.)] |[|>])/g, ' ');
}

export function withoutCode(text: string): string {
  return text.replaceAll(/`[^`\n]*`/g, 'code');
}
