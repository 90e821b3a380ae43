import { folderOf, joinInside, nameOf } from '#platform/repo-path';
import type { Database } from '#platform/sqlite';
import { oneLine } from '#platform/text';
import { termsOf } from '#platform/words';
import { factsSaying, factsWith, linkedFacts } from './catalog/queries';
import type { Fact } from './fact';
import { hostOf } from './sources/formats';

// A rule in Markdown is known only by its text, so a rewording looks like one rule removed and another added.

const LEAST_LIKENESS = 0.6;
/** Under the same heading, fewer shared words will do. */
const LEAST_LIKENESS_IN_PLACE = 0.5;
const MOST_ABOUT_A_FILE = 200;

export type Wording = Pick<Fact, 'source' | 'context' | 'content'>;

function headingOf({ context }: Pick<Fact, 'context'>): string {
  return context.split(' › ').at(-1) ?? '';
}

/** The candidate that has most of the old wording's words, if it has enough of them. */
export function closestRewording<Each extends Pick<Fact, 'context' | 'content'>>(
  old: Pick<Fact, 'context' | 'content'>,
  candidates: Each[],
): Each | null {
  const before = termsOf(old.content);
  let best: { candidate: Each; share: number } | null = null;
  for (const candidate of candidates) {
    const after = termsOf(candidate.content);
    const share = (2 * [...after].filter((term) => before.has(term)).length) / (before.size + after.size);
    const isInPlace = old.context !== '' && headingOf(old) === headingOf(candidate);
    if (share >= (isInPlace ? LEAST_LIKENESS_IN_PLACE : LEAST_LIKENESS) && share > (best?.share ?? 0))
      best = { candidate, share };
  }
  return best?.candidate ?? null;
}

/** A key file's entry starts with its path from the `.ctx`, so in another folder's it is written otherwise. */
function sameKeyFile(catalog: Database, { source, content }: Wording): Fact[] {
  const [written = '', ...why] = content.split(': ');
  const paths = nameOf(source) === '.ctx' ? [joinInside(folderOf(source), written) ?? written, written] : [];
  return linkedFacts(catalog, 'file', paths, MOST_ABOUT_A_FILE).filter(
    (fact) => fact.section === 'key_files' && fact.content === [fact.entryId, ...why].join(': '),
  );
}

/**
 * What a wording that is gone has become: reworded in its file, or moved to another as it was. A fact that already
 * stood beside it is another rule, however alike.
 */
export function successorOf(catalog: Database, old: Wording, stoodBeside: (fact: Fact) => boolean): Fact | null {
  const isNew = (fact: Fact): boolean => !stoodBeside(fact);
  const inFile = factsWith(catalog, 'source', [old.source]).filter(isNew);
  const isSame = ({ content }: Fact): boolean => oneLine(content) === oneLine(old.content);
  // Another host's file with the same line is a copy that has fallen behind, and not where the rule went.
  const isMove = (fact: Fact): boolean => isNew(fact) && [undefined, hostOf(old.source)].includes(hostOf(fact.source));
  const moved = (): Fact | undefined =>
    [...factsSaying(catalog, [old.content]), ...sameKeyFile(catalog, old)].find(isMove);
  return inFile.find(isSame) ?? closestRewording(old, inFile) ?? moved() ?? null;
}
