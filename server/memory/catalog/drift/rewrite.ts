import { folderOfGlob } from '#platform/path-pattern';
import { isWithin, joinInside } from '#platform/repo-path';
import type { GonePath } from '../../fact';

export function escapePattern(text: string): string {
  return text.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** The new path in the manner of the old one: from the source's folder where it can be, or else from the root. */
export function newWording(
  folder: string,
  { written, path }: Pick<GonePath, 'written' | 'path'>,
  newPath: string,
): string {
  const start = (path.endsWith('/') ? folderOfGlob(written) : null) ?? written;
  const wasFromRoot = joinInside('', start.replace(/^\//, '')) === path.replace(/\/$/, '');
  const isNearby = folder !== '' && !wasFromRoot && isWithin(newPath, folder) && newPath !== `${folder}/`;
  const worded = isNearby ? newPath.slice(folder.length + 1) : newPath;
  // A command such as `./run.sh` needs its dot.
  const dot = start.startsWith('./') ? './' : '';
  return dot + (start.endsWith('/') ? worded + written.slice(start.length) : worded.replace(/\/$/, ''));
}

/** What to write in place of each renamed path. */
export function newWordings(folder: string, gone: GonePath[]): Map<string, string> {
  return new Map(
    gone.flatMap((each) => (each.newPath === null ? [] : [[each.written, newWording(folder, each, each.newPath)]])),
  );
}

/** The text with each key of `wordings` replaced by its value, wherever it stands whole. */
export function replacePaths(text: string, wordings: Map<string, string>): string {
  if (wordings.size === 0) return text;
  const whole = new RegExp(
    `(?<![\\w./-])(?:${[...wordings.keys()].map(escapePattern).join('|')})(?![\\w/-]|\\.\\w)`,
    'g',
  );
  return text.replaceAll(whole, (written) => wordings.get(written) ?? written);
}
