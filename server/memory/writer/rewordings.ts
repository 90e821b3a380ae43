import { compareText, likeness } from '#platform/collections';
import { termsOf } from '#platform/words';
import { entryName } from '../sources/ctx/reader';
import type { CtxText, Entry } from './ctx-text';
import { wordingOf } from './fields';

// An entry with no name is known by its text, so editing it by hand looks like one removal and one addition. Were two
// branches to do that to one entry, a merge by key would keep both wordings and see no clash.

const LEAST_LIKENESS = 0.5;

/** For each of `side`'s entries that rewords one which `other` changed too: the key that it had in `base`. */
export function rewordedKeys(section: string, base: CtxText, side: CtxText, other: CtxText): Map<string, string> {
  const byKey = ({ entries }: CtxText): Map<string, Entry> =>
    new Map(entries.filter((entry) => entry.section === section).map((entry) => [entry.key, entry]));
  const [before, own, others] = [byKey(base), byKey(side), byKey(other)];
  const textOf = (entry: Entry): string => wordingOf(entry.section, entry.fields);
  const isNameless = (entry: Entry): boolean =>
    (entry.section === 'gotchas' || entry.section === 'decisions') && entryName(entry.section, entry.fields) === null;
  const isKeptByOther = (entry: Entry): boolean =>
    JSON.stringify(others.get(entry.key)?.fields) === JSON.stringify(entry.fields);
  const withTerms = (entry: Entry): { key: string; terms: Set<string> } => ({
    key: entry.key,
    terms: termsOf(textOf(entry)),
  });
  const gone = [...before.values()]
    .filter((entry) => isNameless(entry) && !own.has(entry.key) && !isKeptByOther(entry))
    .map(withTerms);
  const added =
    gone.length === 0 ? [] : [...own.values()].filter((entry) => isNameless(entry) && !before.has(entry.key));
  const pairs = added
    .map(withTerms)
    .flatMap((now) => gone.map((was) => ({ now: now.key, was: was.key, score: likeness(now.terms, was.terms) })))
    .filter(({ score }) => score >= LEAST_LIKENESS)
    .sort((a, b) => b.score - a.score || compareText(a.now + a.was, b.now + b.was));
  const keys = new Map<string, string>();
  const paired = new Set<string>();
  for (const { now, was } of pairs) {
    if (paired.has(now) || paired.has(was)) continue;
    paired.add(now).add(was);
    // Both sides have this wording, so its own key already unites them.
    if (!others.has(now)) keys.set(now, was);
  }
  return keys;
}
