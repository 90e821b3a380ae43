import { memoized } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { folderOf } from '#platform/repo-path';
import { withNewlines } from '#platform/text';
import type { Fact } from '../../fact';
import { formatNamed, IMPORT_FORMAT, sourceAt } from '../../sources/formats';
import { readSource } from '../../sources/read-source';
import type { SourceTraits } from '../../sources/source';
import type { CtxText } from '../ctx-text';
import { entriesOf, type RuleEntry, type Section } from './entries';
import { layoutOf, type Layout } from './layout';

export interface Line {
  text: string;
  /** Left out for a new line, which takes that of its neighbours. */
  end?: string;
  /** Where it stood before any edit. This is how a rule is known again after it is reworded or moved. */
  origin?: string;
}

/** A rule file that is sound enough to edit. Its entries are in the section `rules`, and it has no data. */
export interface RuleText extends CtxText {
  entries: RuleEntry[];
  sections: Section[];
  facts: Fact[];
  traits: SourceTraits;
  layout: Layout;
  lines: Line[];
}

/** Each reading of the queue parses the files that proposals wait for, and most have not changed. */
const MOST_REMEMBERED = 16;

const read = memoized((both): Omit<RuleText, 'lines'> => {
  const [path = ''] = both.split('\0', 1);
  const text = both.slice(path.length + 1);
  const source = sourceAt(path) ?? { path, format: IMPORT_FORMAT, folder: folderOf(path) };
  const { traits, facts: indexed } = readSource(source, Buffer.from(text));
  const error = traits.problems.find(({ severity, code }) => severity === 'error' && code !== 'INVALID_GLOB');
  if (error) {
    throw new CtxkitError('conflict', `${path}:${error.line}: ${error.message}.`, {
      code: 'BROKEN_FILE',
      hint: 'Mend the file and try again. Nothing was changed.',
    });
  }
  const layout = layoutOf(withNewlines(text), formatNamed(source.format).imports === true);
  const facts = indexed.map(({ fact }) => fact);
  return { path, text, data: {}, facts, traits, layout, ...entriesOf(layout, facts) };
}, MOST_REMEMBERED);

export function isRuleText(file: CtxText): file is RuleText {
  return 'layout' in file;
}

export function originOf(path: string, line: number): string {
  return `${path}:${line}`;
}

export function splitLines(text: string): Line[] {
  return [...text.matchAll(/([^\r\n]*)(\r\n?|\n|$)/g)]
    .filter(([whole]) => whole !== '')
    .map(([, own = '', end]) => ({ text: own, end }));
}

export function fromLines(path: string, lines: Line[]): RuleText {
  return { ...read(`${path}\0${lines.map(({ text, end = '' }) => `${text}${end}`).join('')}`), lines };
}

export function parseRuleText(path: string, text: string): RuleText {
  return fromLines(
    path,
    splitLines(text).map((line, index) => ({ ...line, origin: originOf(path, index + 1) })),
  );
}
