import { memoized } from '#platform/collections';
import { splitWords } from '#platform/words';
import type { FactSummary } from '#shared/packs';
import { NEGATION } from '../suggestions/finding';

/** A text with many more words is about something else, even if it happens to hold all of the other's. */
const MOST_TERMS_RATIO = 1.5;
const QUALIFIER = /\d+|\b(?:before|after|above|below)\b/g;

function claimOf(text: string): { terms: Set<string>; qualifiers: string } {
  const qualifiers = [text.split(NEGATION).length, ...(text.toLowerCase().match(QUALIFIER) ?? [])].join(' ');
  return { terms: new Set(splitWords(text).map(({ term }) => term)), qualifiers };
}

function textOf({ section, entry_id, content }: FactSummary): string {
  return section === 'contracts' ? content.slice(entry_id.length + 2) : content;
}

/** Commands, and entries for two files, differ however alike their words are. */
function areApart(kept: FactSummary, other: FactSummary): boolean {
  const areOfFiles = kept.section === 'key_files' && other.section === 'key_files';
  return other.section === 'commands' || (areOfFiles && kept.entry_id !== other.entry_id);
}

/** Returns a test of whether `kept` has every word of `other` and few more, with the same numbers and negations. */
export function twinMatcher(): (kept: FactSummary, other: FactSummary) => boolean {
  const read = memoized(claimOf);
  return (kept, other) => {
    const [fuller, lesser] = [read(textOf(kept)), read(textOf(other))];
    return (
      !areApart(kept, other) &&
      lesser.terms.size > 0 &&
      fuller.qualifiers === lesser.qualifiers &&
      fuller.terms.size <= lesser.terms.size * MOST_TERMS_RATIO &&
      [...lesser.terms].every((term) => fuller.terms.has(term))
    );
  };
}
