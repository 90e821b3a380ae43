import { unique } from '#platform/collections';
import { closestRewording } from '../../identity';
import type { Change, RuleMark } from '../../ledger/proposals';
import { textId } from '../../sources/ctx/reader';
import type { RuleEntry } from './entries';
import { CHECKBOX, marksOf } from './layout';
import type { RuleText } from './rule-text';

// A rule's key is a hash of its words, so a rewording takes the key away. A mark holds enough to find the rule anyway.

function wordsOf({ fields }: Pick<RuleEntry, 'fields'>): string {
  return fields.title ?? fields.content ?? '';
}

export function hashOf(entry: Pick<RuleEntry, 'fields'>): string {
  return textId(wordsOf(entry));
}

/** A step can become a fact, and a fact a step, as the list around it changes. */
function peersOf({ entries }: RuleText, { kind }: Pick<RuleMark, 'kind'>): RuleEntry[] {
  return entries.filter((entry) => entry.kind !== 'file' && (entry.kind === 'section') === (kind === 'section'));
}

function neighboursOf({ entries }: RuleText, entry: RuleEntry): Pick<RuleMark, 'previous' | 'next'> {
  const peers = entries.filter(({ kind }) => kind === entry.kind).sort((a, b) => a.line - b.line);
  const [previous, next] = [-1, 1].map((step) => peers[peers.indexOf(entry) + step]);
  return { previous: previous ? hashOf(previous) : null, next: next ? hashOf(next) : null };
}

function asWording(entry: RuleEntry): { entry: RuleEntry; content: string; context: string } {
  return { entry, content: wordsOf(entry), context: entry.context };
}

export function markOf(file: RuleText, entry: RuleEntry): RuleMark {
  const { kind, key, context, headings } = entry;
  const [peers, content] = [peersOf(file, entry), kind === 'file' ? '' : wordsOf(entry)];
  const couldPass = (other: RuleEntry): boolean =>
    other.headings.at(-1) === headings.at(-1) || closestRewording({ content, context }, [asWording(other)]) !== null;
  return {
    kind,
    key,
    content,
    context,
    heading: headings.at(-1) ?? null,
    ...neighboursOf(file, entry),
    twins: peers.filter((other) => hashOf(other) === hashOf(entry)).length,
    others: kind === 'file' ? [] : unique(peers.filter(couldPass).map(hashOf)),
  };
}

/** Keys of equal rules count up from the top of the file, so they name other rules once one of them comes or goes. */
function withSameWords(file: RuleText, mark: RuleMark): RuleEntry | undefined {
  const twins = peersOf(file, mark).filter((entry) => hashOf(entry) === textId(mark.content));
  if (twins.length === mark.twins) return twins.find(({ key }) => key === mark.key) ?? twins[0];
  const inPlace = twins.find((entry) => {
    const { previous, next } = neighboursOf(file, entry);
    return entry.context === mark.context && (previous === mark.previous || next === mark.next);
  });
  return inPlace ?? (mark.twins === 1 ? twins[0] : undefined);
}

/** The entry as it is now. With `isSure`, one that only stands in its place will not do. */
export function findMarked(file: RuleText, mark: RuleMark, isSure = false): RuleEntry | undefined {
  if (mark.kind === 'file') return file.entries.find(({ kind }) => kind === 'file');
  const same = withSameWords(file, mark);
  if (same) return same;
  const fresh = peersOf(file, mark).filter((entry) => !mark.others.includes(hashOf(entry)));
  const inPlace = fresh.find((entry) => {
    if (isSure || entry.kind !== mark.kind || (entry.headings.at(-1) ?? null) !== mark.heading) return false;
    const { previous, next } = neighboursOf(file, entry);
    return previous === mark.previous && next === mark.next;
  });
  return closestRewording(mark, fresh.map(asWording))?.entry ?? inPlace;
}

export type Subject = Pick<Change, 'section' | 'key' | 'rule'> & Partial<Pick<Change, 'after'>>;

/** The entry that a change is about, whether it is as the change found it, as the change leaves it, or neither. */
export function findRule(file: RuleText, { key, rule, after }: Subject): RuleEntry | undefined {
  const mark = rule?.mark;
  if (!mark) return file.entries.find((entry) => entry.key === key && isWhereAdded(entry, rule));
  if (mark.kind === 'file') return findMarked(file, mark);
  const isResult = (entry: RuleEntry): boolean => !!after && hashOf(entry) === hashOf({ fields: after });
  const results = peersOf(file, mark).filter((entry) => isResult(entry) && !mark.others.includes(hashOf(entry)));
  return withSameWords(file, mark) ?? results[0] ?? findMarked(file, mark, rule.to !== undefined);
}

/** Two sections may have one title, under different headings. */
function isWhereAdded({ kind, headings }: RuleEntry, rule: Subject['rule']): boolean {
  const heading = rule?.place?.heading;
  return kind !== 'section' || heading === undefined || headings.at(-1) === heading;
}

function bare(line: string): string {
  return line.slice(marksOf(line).join('').length).replace(CHECKBOX, '').replaceAll(/[\s|]/g, '');
}

/** Whether whole lines of the file are this text. It may be read as several facts, and so be no one entry. */
export function says({ layout }: RuleText, content: string): boolean {
  const wanted = content.split('\n').map(bare).join('');
  const lines = layout.prepared.text.split('\n').map(bare).filter(Boolean);
  return lines.some((_, start) => {
    let length = 0;
    for (let at = start; at < lines.length && wanted.startsWith(lines[at] ?? '', length); at++)
      length += lines[at]?.length ?? 0;
    return length > 0 && length === wanted.length;
  });
}

/** Whether a rule's new words stand where its old ones did. */
export function holdsRule(file: RuleText, change: Change): boolean {
  const { after, rule } = change;
  const entry = findRule(file, change);
  if (after?.content === undefined || after.title !== undefined || rule?.mark?.kind === 'file') return false;
  if (entry && hashOf(entry) === hashOf({ fields: after })) return true;
  const isAsBefore = entry !== undefined && rule?.mark !== undefined && hashOf(entry) === textId(rule.mark.content);
  return !isAsBefore && says(file, after.content);
}
