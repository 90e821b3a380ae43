import { join } from 'node:path';
import { CtxkitError } from '#platform/errors';
import { resolveInside, statOrNull } from '#platform/files';
import { childOf, folderOf, lineageOf } from '#platform/repo-path';
import { pathInRepository, requirePathInRepository, type Repository } from '../workspace/repository';
import type { TrackerLocation } from './format';

const USUAL_ROOTS = ['.agents/pm', '.beads'];
const USUAL_END = /(^|\/)(\.agents\/pm|\.beads)$/;

function trackerAt(base: string, root: string): TrackerLocation | null {
  const has = (name: string): boolean => statOrNull(join(base, root, name)) !== null;
  const isPm = root.endsWith('.agents/pm')
    ? has('')
    : has('settings.json') && (has('history') || has('schema') || has('tasks'));
  if ((!isPm && !has('issues.jsonl')) || resolveInside(base, root) === null) return null;
  return { kind: isPm ? 'pm' : 'beads', root, project: USUAL_END.test(root) ? root.replace(USUAL_END, '') : '' };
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
      const location = trackerAt(repository.root, root);
      if (location) return location;
    }
  }
  return null;
}

/** The tracker that an item's file lies in, wherever that is. */
export function trackerHolding({ root }: Repository, source: string): TrackerLocation | null {
  const folders = lineageOf(folderOf(source)).filter((folder) => folder !== '');
  return folders.reduce<TrackerLocation | null>((found, folder) => found ?? trackerAt(root, folder), null);
}

export function requireTracker(repository: Repository, written?: string): TrackerLocation {
  const location = findTracker(repository, written);
  if (location) return location;
  throw new CtxkitError('not_found', `There is no tracker in ${written ?? repository.root}.`, {
    code: 'NO_TRACKER',
    hint: "ctxkit reads pm's .agents/pm and Beads' .beads/issues.jsonl. Start one with `pm init` or `bd init`, or name its folder with --tracker.",
  });
}
