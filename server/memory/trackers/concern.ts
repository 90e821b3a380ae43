import { unique } from '#platform/collections';
import { isUnchanged, signatureOf, statOrNull } from '#platform/files';
import { lineageOf } from '#platform/repo-path';
import { LIST } from '#platform/sqlite';
import type { Deadline } from '../catalog/deadline';
import type { Vocabulary } from './format';
import { HANDLES, handlesOf, orderedWith, readItemFiles, sweepItemFiles } from './item-files';
import type { Shelf } from './item-files';
import { ItemIndex, type Holdings } from './item-index';

/** What one request is about. A hook cannot afford to load a whole tracker for it. */
export interface Concern {
  /** Words that may be ids. */
  ids: string[];
  files: string[];
  /** Otherwise the item files are looked at only when their folders have changed. */
  isThorough: boolean;
  /** Files that are still unparsed by then wait for the next request. */
  deadline: Deadline;
}

/** Parsing one file cannot be interrupted, so under a deadline a larger one waits for a command. */
const MOST_BYTES_IN_TIME = 8 * 2 ** 20;

function sweepIfDue(
  shelf: Shelf,
  vocabulary: Vocabulary,
  concern: Concern,
  isReadable: (path: string) => boolean,
): boolean {
  const { cache, base, location, format } = shelf;
  const watched = format.watched(base, location, vocabulary).map((path) => `${base}/${path}`);
  const signatures = watched.map(signatureOf);
  const saved = cache.column<string>('SELECT mark FROM sweeps WHERE root = ?', location.root)[0]?.split(' ') ?? [];
  const isCurrent = signatures.every((signature, index) => isUnchanged(saved[index], signature));
  if (isCurrent && !concern.isThorough) return true;
  const isTooLarge = (path: string): boolean => (statOrNull(path)?.size ?? 0) > MOST_BYTES_IN_TIME;
  if (concern.deadline !== undefined && watched.some(isTooLarge)) return false;

  // pm names a file after its item, so the named ones are parsed however little time is left.
  const named = new Set(concern.ids.map((id) => id.toLowerCase()));
  const isNamed = (path: string): boolean => named.has(path.slice(path.lastIndexOf('/') + 1, path.lastIndexOf('.')));
  const paths = format.itemFiles(base, location, vocabulary).filter(isReadable);
  if (concern.deadline !== undefined) readItemFiles(shelf, paths.filter(isNamed));
  const isComplete = sweepItemFiles(shelf, paths, concern.deadline);
  if (isComplete && !isCurrent)
    cache.run('INSERT OR REPLACE INTO sweeps VALUES (?, ?)', location.root, signatures.join(' '));
  return true;
}

/** The files of the named items, of the open items that link the files, and of whatever those wait for. */
export function readConcerned(
  shelf: Shelf,
  vocabulary: Vocabulary,
  concern: Concern,
  isReadable: (path: string) => boolean,
): Holdings {
  if (!sweepIfDue(shelf, vocabulary, concern, isReadable))
    return { outlines: [], packed: Buffer.alloc(0), problems: [] };
  const isOpen = (status: string): boolean => vocabulary.phase(vocabulary.status(status)) !== 'closed';
  const pathsWith = (handles: string[], accepts: (status: string) => boolean = () => true): string[] =>
    shelf.cache
      .all<{ path: string; status: string }>(
        `SELECT path, status FROM handles WHERE root = ? AND handle IN ${LIST}`,
        shelf.location.root,
        JSON.stringify(handles),
      )
      .filter(({ path, status }) => accepts(status) && isReadable(path))
      .map(({ path }) => path);

  const [ids, links] = [concern.ids.map(HANDLES.id), unique(concern.files.flatMap(lineageOf)).map(HANDLES.link)];
  const first = unique([...pathsWith(ids), ...pathsWith(links, isOpen)]);
  const wanted = new Set([...ids, ...links]);
  const around = new ItemIndex(readItemFiles(shelf, first), vocabulary)
    .values()
    .filter((item) => handlesOf(item).some((handle) => wanted.has(handle)))
    .flatMap((item) => [HANDLES.order(item.id), ...orderedWith(item).map(HANDLES.id)]);
  return readItemFiles(shelf, unique([...first, ...pathsWith(around)]));
}
