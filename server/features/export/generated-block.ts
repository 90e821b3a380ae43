import type { Fact } from '#memory/fact';
import { bodyText } from '#memory/fact-text';
import { prepareMarkdown } from '#memory/sources/markdown/prepare';
import { lineEndOf, untouched } from '#platform/file-edits';
import { CTX_SECTIONS, type CtxSection } from '#shared/vocabulary';

export const BEGIN = '<!-- CTXKIT:BEGIN - made from .ctx by `ctxkit codex sync-agents`; edits here are replaced -->\n';
export const END = '<!-- CTXKIT:END -->\n';

const MARKER = /^\s*<!--\s*CTXKIT:(BEGIN|END)/;

const TITLES: Record<CtxSection, string> = {
  summary: 'Summary',
  contracts: 'Contracts',
  key_files: 'Key files',
  decisions: 'Decisions',
  gotchas: 'Gotchas',
  commands: 'Commands',
};

export function titleLine(section: CtxSection): string {
  return `## ${TITLES[section]}\n`;
}

/** A pack holds a scoped fact only when it applies. Here it must say so itself. */
export function factLine({ content, globs, scopeTags }: Fact): string {
  const subjects = [...globs, ...scopeTags.map((tag) => `work on ${tag}`)];
  const scope = subjects.length > 0 ? ` (applies to ${subjects.join(', ')})` : '';
  return `-${bodyText(`${content}${scope}`.replaceAll(/<!--(?=\s*CTXKIT:)/g, '&lt;!--'))}`;
}

export function renderBlock(facts: Fact[]): string {
  const sections = CTX_SECTIONS.flatMap((section) => {
    const inSection = facts.filter((fact) => fact.section === section).sort((a, b) => a.line - b.line);
    return inSection.length > 0 ? [titleLine(section), ...inSection.map(factLine)] : [];
  });
  return sections.length > 0 ? [BEGIN, ...sections, END].join('') : '';
}

/** The range of the block's lines. A marker in a code fence is only an example, as it is for the reader. */
function findBlock(name: string, text: string): { start: number; end: number } | null {
  const lines = text.split(/(?<=\n)/);
  const read = prepareMarkdown(text.replaceAll('\r\n', '\n'), false).text.split('\n');
  const markers = lines.flatMap((line, index) => {
    const kind = MARKER.test(read[index] ?? '') ? undefined : MARKER.exec(line)?.[1];
    return kind ? { kind, line, index } : [];
  });
  const misplaced = markers.find(({ kind }, position) => kind !== ['BEGIN', 'END'][position]);
  const [begin, end] = markers;
  if (!begin) return null;
  if (misplaced || !end) {
    const { kind, index } = misplaced ?? begin;
    const problem = misplaced ? `a CTXKIT:${kind} out of place` : 'a CTXKIT:BEGIN with no CTXKIT:END';
    const hint = `Leave one CTXKIT:BEGIN line, and ${END.trim()} where the generated text ends.`;
    throw untouched(`${name}:${index + 1}`, `has ${problem}`, 'BROKEN_MARKER', hint);
  }
  const offsetOf = (index: number): number => lines.slice(0, index).join('').length;
  const closing = /^.*?-->([ \t]*\r?\n)?/.exec(end.line)?.[0] ?? end.line;
  return {
    start: offsetOf(begin.index) + Number(begin.line.startsWith('\uFEFF')),
    end: offsetOf(end.index) + closing.length,
  };
}

/** The text with this block in place of the one that it had. An empty block removes it. */
export function withBlock(name: string, text: string, block: string): string {
  const lineEnd = lineEndOf(text);
  const written = block.replaceAll('\n', lineEnd);
  const range = findBlock(name, text);
  if (range) {
    const [before, after] = [text.slice(0, range.start), text.slice(range.end)];
    return `${block === '' && after === '' ? before.replace(/(?<=\n)\r?\n$/, '') : before}${written}${after}`;
  }
  if (block === '') return text;
  const extended = `${text}${text === '' ? '' : lineEnd.repeat(text.endsWith('\n') ? 1 : 2)}${written}`;
  if (!MARKER.test(prepareMarkdown(extended, false).text.split('\n').at(-2) ?? '')) return extended;
  throw untouched(name, 'ends inside a code fence', 'BROKEN_MARKER', 'Close the fence, so that a block can follow it.');
}
