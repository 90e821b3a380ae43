import type { Link, Problem } from '../source';

/** The lines between an XML-like tag and its closing tag. */
export interface TagSpan {
  name: string;
  from: number;
  to: number;
}

export interface PreparedMarkdown {
  /** Line for line with the original. */
  text: string;
  tags: TagSpan[];
  imports: Link[];
  problems: Problem[];
}

const FENCE = /^\s*(?:[-*+] +|\d+[.)] +)?(`{3,}|~{3,})(.*)$/;
const GENERATED_START = /^\s*<!--\s*CTXKIT:BEGIN/;
const GENERATED_END = /^\s*<!--\s*CTXKIT:END/;
const LONE_TAG = /^\s*<(\/?)([A-Za-z][\w-]*)(?:\s[^<>]*)?>\s*$/;
const MOST_TAGS = 500;
const CODE_SPAN = /`[^`]*`/g;
const IMPORT = /(?<![\w@/.[-])@([\w~./][\w./-]*)/g;

/** Follows fenced code, inside which nothing is markup. */
export class FenceTracker {
  private open = '';

  /** True for the fence lines too. */
  isCode(line: string): boolean {
    const [, marks = '', rest = ''] = FENCE.exec(line) ?? [];
    if (this.open === '') {
      if (!rest.includes('`')) this.open = marks;
      return this.open !== '';
    }
    if (marks.startsWith(this.open) && rest.trim() === '') this.open = '';
    return true;
  }
}

function maskCodeSpans(line: string): string {
  return line.replaceAll(CODE_SPAN, (span) => ' '.repeat(span.length));
}

/** The line without its comments, and whether one is still open at its end. */
function stripComments(line: string, startsInComment: boolean): [kept: string, endsInComment: boolean] {
  const masked = maskCodeSpans(line);
  let kept = '';
  let position = 0;
  for (let inComment = startsInComment; ; inComment = !inComment) {
    const next = inComment ? line.indexOf('-->', position) : masked.indexOf('<!--', position);
    // In the middle of a sentence, an opener that its line does not close is only a mention.
    const isMention = !inComment && masked.slice(0, next).trim() !== '' && !line.includes('-->', next);
    if (isMention) return [kept + line.slice(position), false];
    if (!inComment) kept += line.slice(position, next === -1 ? undefined : next);
    if (next === -1) return [kept, inComment];
    position = next + (inComment ? 3 : 2);
  }
}

function importsIn(line: string, number: number): Link[] {
  const targets = [...maskCodeSpans(line).matchAll(IMPORT)].map(([, target = '']) => target.replace(/\.{1,3}$/, ''));
  return targets.map((target) => ({ target, line: number }));
}

/** True when the line is a lone tag. One that is never closed covers nothing. */
function noteTag(tags: TagSpan[], text: string, line: number): boolean {
  const [, closes, written] = LONE_TAG.exec(text) ?? [];
  if (written === undefined) return false;
  const name = written.replaceAll(/[_-]/g, ' ');
  const open = closes ? tags.findLast((tag) => tag.name === name && tag.to === 0) : undefined;
  if (open) open.to = line;
  else if (!closes && tags.length < MOST_TAGS) tags.push({ name, from: line, to: 0 });
  return true;
}

/** Blanks what is not the team's prose: comments, ctxkit's own generated block, lone tags and import lines. */
export function prepareMarkdown(text: string, hasImports: boolean): PreparedMarkdown {
  const imports: Link[] = [];
  const tags: TagSpan[] = [];
  const fences = new FenceTracker();
  let generatedSince = 0;
  let commentSince = 0;

  const lines = text.split('\n').map((line, index) => {
    if (generatedSince > 0) {
      if (GENERATED_END.test(line)) generatedSince = 0;
      return '';
    }
    if (commentSince === 0 && fences.isCode(line)) return line;
    if (commentSince === 0 && GENERATED_START.test(line)) {
      generatedSince = index + 1;
      return '';
    }
    const [kept, inComment] = stripComments(line, commentSince > 0);
    commentSince = inComment ? commentSince || index + 1 : 0;
    if (hasImports) imports.push(...importsIn(kept, index + 1));
    const isImportLine = hasImports && /^@[\w~./-]+$/.test(kept.trim());
    return isImportLine || noteTag(tags, kept, index + 1) ? '' : kept;
  });

  const line = generatedSince || commentSince;
  const opener = generatedSince ? 'CTXKIT:BEGIN has no CTXKIT:END' : 'this comment is never closed';
  const unclosed: Problem = {
    severity: 'warning',
    code: 'UNCLOSED_BLOCK',
    line,
    message: `${opener}, so the rest is not served`,
  };
  return { text: lines.join('\n'), tags, imports, problems: line > 0 ? [unclosed] : [] };
}
