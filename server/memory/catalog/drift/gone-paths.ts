import { isWithin, joinInside } from '#platform/repo-path';
import type { Database } from '#platform/sqlite';
import { partsOf } from '#shared/fenced';
import { scopeFolders, type Fact, type GonePath } from '../../fact';
import type { IndexedFact } from '../../sources/build-facts';
import { pathsIn } from '../../sources/mentions';
import { lastName, pathsEndingIn, resolveMention, resolveSubject } from '../paths';
import { fateOf } from './moves';
import { tellsOfThePast } from './past-tense';

const LEADS_TO_ASIDE = /\b(see|e\.g|example|as in|like|such as)\b[^.;\n]{0,30}$/i;
const LEADS_TO_REFUSAL = /\b(instead of|rather than|replaces|the old|the former)\b[^.,;\n]{0,25}$/i;
/** A fact names what it is about near its start. */
const OPENING_CHARACTERS = 160;
/** As in `state/{name}.json`, which is a pattern for files that are made later. */
const PLACEHOLDER = /^[{<]/;

const TREE_ROW = /[├└]─|[|`+]-- /;

/** Whether a path comes after other words in a code span or on a line of code, as what a command is given does. */
function isArgument(before: string): boolean {
  const parts = partsOf(before);
  const line = parts.at(-1)?.text.split('\n').at(-1) ?? '';
  const spans = line.split('`');
  const code = parts.at(-1)?.language === undefined ? (spans.length % 2 === 0 ? spans.at(-1) : '') : line;
  return /\w\S* /.test(code ?? '');
}

type Fate = ReturnType<typeof fateOf>;

function fateOfSubject(catalog: Database, root: string, folder: string, written: string): Fate {
  const [nearby, meant] = [joinInside(folder, written), resolveSubject(catalog, folder, written)];
  const atNearby = nearby ? fateOf(catalog, root, nearby) : null;
  if (atNearby || meant === null) return atNearby;
  const rooted = joinInside('', written);
  const isThere = catalog.number('SELECT 1 FROM known_paths WHERE id = ?', meant) === 1;
  return rooted && !isThere ? fateOf(catalog, root, rooted) : null;
}

/** The name of the folder that a heading, a tree's branch or an outer item puts a bare name in. */
function placeOf({ content, context }: Fact, written: string): string | undefined {
  const [opening = ''] = content.split('\n', 1);
  return [context, opening.includes(written) ? '' : opening]
    .flatMap((label) => pathsIn(label).filter((path) => path.endsWith('/')))
    .map(lastName)
    .at(-1);
}

function fateOfMention(catalog: Database, root: string, fact: Fact, written: string): Fate {
  const { folder, content } = fact;
  if (resolveMention(catalog, folder, written) !== null || pathsEndingIn(catalog, written, 1).length > 0) return null;
  const ending = written.replace(/\/$/, '');
  const isBare = !ending.includes('/');
  // A row of a tree means nothing without its branch.
  if (isBare && content.split('\n').some((line) => TREE_ROW.test(line) && line.includes(written))) return null;
  const place = isBare ? placeOf(fact, written) : undefined;
  const fits = (path: string): boolean => place === undefined || `/${path}`.includes(`/${place}/`);
  // In a folder's own file, `src/` is more likely that folder's than the repository's.
  const exact = [
    joinInside(folder, written),
    isBare && folder !== '' ? null : joinInside('', written.replace(/^\//, '')),
  ]
    .map((path) => (path && fits(path) ? fateOf(catalog, root, path) : null))
    .find((fate) => fate !== null);
  if (exact) return exact;
  // Folders have common names, such as `actions/`, so one alone says too little.
  if (isBare && place === undefined && !/\.\w+$/.test(written)) return null;
  const [only, ...others] = catalog
    .column<string>('SELECT DISTINCT path FROM moves WHERE name = ?', lastName(written))
    .filter((path) => path.replace(/\/$/, '').endsWith(`/${ending}`) && isWithin(path, folder) && fits(path));
  return only !== undefined && others.length === 0 ? fateOf(catalog, root, only) : null;
}

/** The paths that a fact names, which git once had and which are not there now. */
export function gonePathsOf(
  catalog: Database,
  root: string,
  fact: Fact,
  { subjects, others }: IndexedFact['mentions'],
): GonePath[] {
  const { folder, content } = fact;
  const ofSubjects = subjects.flatMap((written): GonePath[] => {
    const fate = fateOfSubject(catalog, root, folder, written);
    return fate ? [{ ...fate, written, role: 'subject' }] : [];
  });
  const ofScope = scopeFolders(fact).flatMap(({ written, folder: start, excludes }): GonePath[] => {
    const fate = subjects.includes(written) ? null : fateOfSubject(catalog, root, folder, start);
    // An exclusion has to move with its folder, but does no harm once that is deleted.
    return fate && (fate.newPath !== null || !excludes) ? [{ ...fate, written, role: 'subject' }] : [];
  });
  const inProse = others.filter((written) => !subjects.includes(written));
  const ofProse = inProse.flatMap((written): GonePath[] => {
    const fate = fateOfMention(catalog, root, fact, written);
    const start = Math.max(0, content.indexOf(written));
    const [before, after] = [content.slice(0, start), content.slice(start + written.length)];
    if (!fate || LEADS_TO_REFUSAL.test(before) || PLACEHOLDER.test(after) || tellsOfThePast(fact, written)) return [];
    const namesBoth = others.some(
      (other) => other !== written && resolveMention(catalog, folder, other) === fate.newPath,
    );
    if (fate.newPath !== null && namesBoth) return [];
    const isAside = start > OPENING_CHARACTERS || LEADS_TO_ASIDE.test(before) || isArgument(before);
    return [{ ...fate, written, role: isAside ? 'aside' : 'mention' }];
  });
  return [...ofSubjects, ...ofScope, ...ofProse];
}
