import { join } from 'node:path';
import { CtxkitError } from '#platform/errors';
import { resolveInside, statOrNull } from '#platform/files';
import { childOf, folderOf, lineageOf, relativeInside } from '#platform/repo-path';
import { listCheckouts } from '../workspace/checkouts';
import { pathInRepository, requirePathInRepository, type Repository } from '../workspace/repository';
import { exportPath, howToExport, redirectOf } from './beads-settings';
import type { TrackerLocation } from './format';

const USUAL_ROOTS = ['.agents/pm', '.beads'];
const USUAL_END = /(^|\/)(\.agents\/pm|\.beads)$/;

type Place = Pick<TrackerLocation, 'base' | 'root'>;

/** Follows a Beads redirect. Null for one that leads out of every checkout of the repository. */
function placeOf(repository: Repository, root: string): Place | null {
  const target = root.endsWith('.beads') ? redirectOf(repository.root, root) : null;
  if (target === null) return { base: repository.root, root };
  // One worktree may lie inside another.
  const bases = listCheckouts(repository).map((checkout) => checkout.root);
  const base = bases.sort((a, b) => b.length - a.length).find((each) => relativeInside(each, target) !== null);
  return base === undefined ? null : { base, root: relativeInside(base, target) ?? '' };
}

function trackerAt(repository: Repository, folder: string): TrackerLocation | null {
  const place = statOrNull(join(repository.root, folder)) && placeOf(repository, folder);
  if (!place || resolveInside(place.base, place.root) === null) return null;
  const { base, root } = place;
  const has = (name: string): boolean => statOrNull(join(base, root, name)) !== null;
  const isPm = root.endsWith('.agents/pm') || (has('settings.json') && ['history', 'schema', 'tasks'].some(has));
  const exported = isPm ? null : exportPath(base, root);
  if (!isPm && (exported === null || !statOrNull(join(base, exported)))) return null;
  return {
    kind: isPm ? 'pm' : 'beads',
    ...place,
    project: USUAL_END.test(folder) ? folder.replace(USUAL_END, '') : '',
  };
}

/** `written` is the tracker's folder, or the project that has it. Without it `PM_PATH` is tried, then the root. */
export function findTracker(repository: Repository, written?: string): TrackerLocation | null {
  const { PM_PATH } = process.env;
  const named =
    written === undefined
      ? PM_PATH && pathInRepository(repository, PM_PATH)
      : requirePathInRepository(repository, written);
  const folders = written === undefined ? [named || '', ''] : [named ?? ''];
  for (const folder of new Set(folders)) {
    const roots = [...USUAL_ROOTS.map((root) => childOf(folder, root)), ...(folder === '' ? [] : [folder])];
    for (const root of roots) {
      const location = trackerAt(repository, root);
      if (location) return location;
    }
  }
  return null;
}

/** The tracker that an item's file lies in, wherever that is. */
export function trackerHolding(repository: Repository, source: string): TrackerLocation | null {
  // A Beads export need not lie in its tracker's folder.
  const folders = lineageOf(folderOf(source)).flatMap((folder) => [folder, childOf(folder, '.beads')]);
  const holds = (location: TrackerLocation | null): boolean =>
    location !== null && (location.kind === 'pm' || exportPath(location.base, location.root) === source);
  return (
    folders
      .filter((folder) => folder !== '')
      .map((folder) => trackerAt(repository, folder))
      .find(holds) ?? null
  );
}

/** Why a Beads folder that is there has no issues to read. */
function unreadBeads(repository: Repository, folder: string): [message: string, hint: string] {
  const place = placeOf(repository, folder);
  if (!place)
    return [
      `${folder}/redirect leads out of this repository, to ${redirectOf(repository.root, folder)}.`,
      'Run the command in the project that holds that folder.',
    ];
  const path = exportPath(place.base, place.root);
  if (path === null) return [`The export.path of ${folder} leads out of this repository.`, 'Set it to a file inside.'];
  const shown = place.base === repository.root ? path : join(place.base, path);
  return [
    `Beads keeps its issues in a database, such as Dolt, and has not exported them to ${shown}.`,
    howToExport(shown),
  ];
}

export function requireTracker(repository: Repository, written?: string): TrackerLocation {
  const location = findTracker(repository, written);
  if (location) return location;
  const named = written === undefined ? '' : requirePathInRepository(repository, written);
  const beads = named.endsWith('.beads') ? named : childOf(named, '.beads');
  if (statOrNull(join(repository.root, beads))?.isDirectory()) {
    const [message, hint] = unreadBeads(repository, beads);
    throw new CtxkitError('not_found', message, { code: 'NO_TRACKER', hint });
  }
  throw new CtxkitError('not_found', `There is no tracker in ${written ?? repository.root}.`, {
    code: 'NO_TRACKER',
    hint: "ctxkit reads pm's .agents/pm and Beads' .beads/issues.jsonl. Start one with `pm init` or `bd init`, or name its folder with --tracker.",
  });
}
