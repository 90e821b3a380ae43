import { blanked, codeLinesOf, type Markdown } from '#platform/markdown/document';
import { lineAt } from '#platform/text';
import { LIMITS } from '#shared/limits';
import type { Link, Problem } from '../source';
import { generatedBlocks, otherToolsBlocks } from './generated';

/** The lines between an XML-like tag and its closing tag. */
export interface TagSpan {
  /** With its attributes, which may be what marks an example as wrong. */
  name: string;
  from: number;
  to: number;
  isInnermost: boolean;
}

export interface PreparedMarkdown {
  /** Offset for offset with the original. */
  text: string;
  /** The same with the tags left in. */
  withTags: string;
  /** The same with nothing blanked but comments and front matter. */
  visible: string;
  tags: TagSpan[];
  imports: Link[];
  problems: Problem[];
}

const LONE_TAG = /^\s*<(\/?)([A-Za-z][\w-]*)(\s[^<>]*)?>\s*$/;
/** It opens a tag with no name, since its summary says what is in it. */
const DETAILS_WITH_SUMMARY = /^\s*<()(details)(?:\s[^<>]*)?>\s*<summary\b(?!.*<\/details>)/;
const CODE_SPAN = /`[^`]*`/g;
/** In a sentence with no spaces, a name ends at its file ending. `@/routes` is an alias of a bundler's. */
export const IMPORT =
  /(?<![\w@/.[-])@((?:[\p{L}\p{M}\p{N}_~./-]|\\ ){1,300}?\.(?:md[cx]?|markdown|txt)(?![\w/-]|\.\w)|[\w~.][\w./-]*)/giu;
const IMPORT_LINE = /^@(?!\/)(?:[\p{L}\p{M}\p{N}_~./-]|\\ )+$/u;

function importsIn(line: string, number: number): Link[] {
  return [...line.replaceAll(CODE_SPAN, ' ').matchAll(IMPORT)].map(({ 0: whole, 1: written = '', index, input }) => {
    const target = written.replace(/\.{1,3}$/, '');
    const around = `${input[index - 1] ?? ''}${written.slice(target.length)}${input[index + whole.length] ?? ''}`;
    return { target: target.replaceAll('\\ ', ' '), line: number, isDoubtful: /[^\s*#]/.test(around) || undefined };
  });
}

/** Pairs the lone tags, which are given by line. One that is never closed covers nothing. */
function tagSpans(lone: [line: number, tag: RegExpExecArray][]): TagSpan[] {
  const spans: TagSpan[] = [];
  let open: { written: string; name: string; from: number }[] = [];
  for (const [line, [whole, closes, written = '', attributes = '']] of lone) {
    const name = whole.endsWith('<summary') ? '' : `${written.replaceAll(/[_-]/g, ' ')}${attributes}`;
    const at = closes ? open.findLastIndex((tag) => tag.written === written) : -1;
    const opener = open[at];
    if (!closes) open = [...open.slice(-LIMITS.markdownDepth), { written, name, from: line }];
    if (!opener) continue;
    spans.push({ name: opener.name, from: opener.from, to: line, isInnermost: (spans.at(-1)?.to ?? 0) < opener.from });
    open = open.slice(0, at);
  }
  return spans.sort((a, b) => a.from - b.from);
}

function unclosed(text: string, offset: number, problem: string): Problem {
  const message = `${problem}, so the rest is not served`;
  return { severity: 'warning', code: 'UNCLOSED_BLOCK', line: lineAt(text, offset), message };
}

/** Blanks what is not the team's prose: generated blocks, lone tags and import lines. */
export function prepareMarkdown(markdown: Markdown, hasImports: boolean, readsToolsBlocks = false): PreparedMarkdown {
  const { text, visible, comments } = markdown;
  const [imports, lone, code]: [Link[], [number, RegExpExecArray][], Set<number>] = [[], [], codeLinesOf(markdown)];
  const generated = generatedBlocks(markdown);
  const withTags = blanked(blanked(visible, generated), readsToolsBlocks ? [] : otherToolsBlocks(markdown, code));
  const lines = withTags.split('\n').map((line, index) => {
    if (code.has(index + 1)) return line;
    if (hasImports) imports.push(...importsIn(line, index + 1));
    const tag = LONE_TAG.exec(line);
    const marker = tag ?? DETAILS_WITH_SUMMARY.exec(line);
    if (marker) lone.push([index + 1, marker]);
    return tag || (hasImports && IMPORT_LINE.test(line.trim())) ? ' '.repeat(line.length) : line;
  });
  const [block, comment] = [generated, comments].map((spans) => spans.find(({ isClosed }) => !isClosed));
  const problems = block
    ? [unclosed(text, block.start, 'CTXKIT:BEGIN has no CTXKIT:END')]
    : [comment ?? []].flat().map(({ start }) => unclosed(text, start, 'this comment is never closed'));
  return { text: lines.join('\n'), withTags, visible, tags: tagSpans(lone), imports, problems };
}
