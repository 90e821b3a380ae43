import { escapePattern, replacePaths } from '#memory/catalog/drift/rewrite';
import type { Change } from '#memory/ledger/proposals';
import { depthOfRow } from '#memory/sources/markdown/code-blocks';
import { asLabel } from '#memory/sources/markdown/wording';
import type { RuleEntry } from '#memory/writer/rules/entries';
import { isRuleText, type RuleText } from '#memory/writer/rules/rule-text';
import { groupBy } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { oneLine, withNewlines } from '#platform/text';
import { partsOf, withoutFencedCode } from '#shared/fenced';
import type { Operation } from '#shared/proposals';
import type { Viewpoint } from '../changes/proposals/bases';
import { changesFromText } from '../changes/proposals/from-text';
import { changesFromOperations } from '../changes/proposals/operations';
import type { Correction } from './corrections';
import { wordsOf, type Finding } from './finding';

const FENCE = /^\s*(```|~~~)/;

/** The least that can be edited alone and holds the finding: a list item, else its fact, else the lead-in above that. */
function entryIn(file: RuleText, finding: Finding): RuleEntry | undefined {
  const { fact, line } = finding;
  if (!fact) return undefined;
  const [said, words] = [oneLine(fact.content), wordsOf(finding)];
  const isItem = (entry: RuleEntry): boolean =>
    file.layout.items.some((item) => item.line === entry.line && item.endLine === entry.endLine);
  const rankOf = (entry: RuleEntry): number => {
    const own = oneLine(entry.fields.content ?? '');
    if (!own.includes(words) || (entry.kind !== 'fact' && entry.kind !== 'part')) return 0;
    if (entry.kind === 'fact') return own === said ? 2 : 0;
    return isItem(entry) && said.includes(own) ? 3 : Number(fact.context.includes(asLabel(own)));
  };
  // Lines only tell equal wordings apart: a generated file's edit goes to its source, where they differ.
  const distance = (entry: RuleEntry): number => Math.abs(entry.line - line);
  return file.entries
    .map((entry) => ({ entry, rank: rankOf(entry) }))
    .filter(({ rank }) => rank > 0)
    .sort((a, b) => b.rank - a.rank || distance(a.entry) - distance(b.entry))[0]?.entry;
}

function byHand({ line, source }: Finding): CtxkitError {
  return new CtxkitError('conflict', `Line ${line} of ${source} has to be edited by hand.`);
}

export function entryOf({ file }: Viewpoint, finding: Finding): RuleEntry {
  const entry = isRuleText(file) ? entryIn(file, finding) : undefined;
  if (entry) return entry;
  throw byHand(finding);
}

/** The text without the finding's line of code or row of a tree. Null when all of it has to go. */
function withoutLine(content: string, finding: Finding): string | null {
  const [lines, words] = [content.split('\n'), wordsOf(finding)];
  const isRunOfRows = finding.row !== undefined && lines.every((line) => !line.includes(' '));
  if (!isRunOfRows && withoutFencedCode(content).includes(words)) return null;
  const exact = lines.findIndex((line) => line.trim() === (isRunOfRows ? words : finding.row?.trim()));
  let start = exact === -1 ? lines.findIndex((line) => line.includes(words)) : exact;
  let end = start + 1;
  const isBelow = (line = ''): boolean =>
    finding.row !== undefined && !FENCE.test(line) && depthOfRow(line) > depthOfRow(lines[start] ?? '');
  // A command goes with the lines that it runs over, and a branch with its rows.
  while (lines[start - 1]?.endsWith('\\')) start--;
  while (lines[end - 1]?.endsWith('\\') || isBelow(lines[end])) end++;
  const endsGroup = (line = ''): boolean => line.trim() === '' || FENCE.test(line) || line.startsWith('#');
  if (lines[start - 1]?.startsWith('#') && endsGroup(lines[end])) start--;
  const kept = lines.toSpliced(start, end - start).join('\n');
  const hasMore = partsOf(kept).some(
    ({ language, text }) => (isRunOfRows || language !== undefined) && text.trim() !== '',
  );
  return hasMore ? kept : null;
}

/** A link gives its path twice: from its own file, and in its text from the root. */
function renamesOf({ written, rewritten, path, newPath }: Finding): [string, string][] {
  if (written === undefined || rewritten === undefined) return [];
  const fromRoot: [string, string][] = path && newPath && written.startsWith('../') ? [[path, newPath]] : [];
  return [...fromRoot, [written, rewritten]];
}

/** An import is no rule, so its mend is a change to the whole file. One inside a sentence is not removed. */
function mendImports(view: Viewpoint, findings: Finding[]): Change[] {
  const text = findings.reduce((left, finding) => {
    const { written = '', rewritten } = finding;
    if (rewritten !== undefined) return replacePaths(left, new Map([[`@${written}`, `@${rewritten}`]]));
    const ownLine = new RegExp(`^[ \\t]*([-*+] +)?@${escapePattern(written)}[ \\t]*(\\n|$)`, 'm');
    if (ownLine.test(left)) return left.replace(ownLine, '');
    throw byHand(finding);
  }, withNewlines(view.file.text));
  return changesFromText(view, text).changes;
}

/**
 * The edits that mend findings in one rule file, one for each rule. They are all imports, or none is. `text` is the new
 * wording, for `reword`.
 */
export function mendsFor(view: Viewpoint, findings: Finding[], action: Correction, text = ''): Change[] {
  if (findings.every(({ fact }) => !fact)) return mendImports(view, findings);
  return [...groupBy(findings, (finding) => entryOf(view, finding))].flatMap(([{ key, fields }, own]) => {
    const before = fields.content ?? '';
    const renames = action === 'follow' ? own.flatMap(renamesOf) : undefined;
    const drop = (left: string | null, finding: Finding): string | null =>
      left?.includes(wordsOf(finding)) ? withoutLine(left, finding) : left;
    const reworded = renames ? replacePaths(before, new Map(renames)) : text;
    const content = action === 'retire' ? own.reduce(drop, before) : reworded;
    const operation: Operation = content === null ? { op: 'remove', key } : { op: 'update', key, value: { content } };
    return changesFromOperations(view, [operation]).map((change) => ({ ...change, renames }));
  });
}
