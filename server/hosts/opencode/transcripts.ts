import { join, resolve } from 'node:path';
import { memoized, unique } from '#platform/collections';
import { listOrEmpty, realPath, statOrNull } from '#platform/files';
import { relativeInside } from '#platform/repo-path';
import { folderFrom } from '../host';
import type { Candidate, Head, Part, Stamp, TranscriptFormat } from '../transcripts/reader';
import { placeIn, storedAt } from '../transcripts/stored';
import { familyOf, firstMessageMs, lineageOf, messagesOf, sessionsIn, type StoredSession } from './database';
import { rowReader, timeAt } from './transcript-rows';

function stampOf({ updatedMs }: StoredSession): Stamp {
  return { signature: String(updatedMs), changedMs: updatedMs };
}

/** A file that cannot be read stands for itself, so that `head` names what is wrong with it. */
function candidatesIn(file: string, roots: string[]): Candidate[] {
  const isOurs = memoized((folder) => roots.some((root) => relativeInside(root, realPath(folder)) !== null));
  try {
    return sessionsIn(file)
      .filter(({ directory }) => isOurs(directory))
      .map((session) => ({ path: placeIn(file, session.id), isExpected: false, stamp: stampOf(session) }));
  } catch {
    return [{ path: file, isExpected: true }];
  }
}

/** Each release channel has a database of its own. */
function databases(): string[] {
  const folder = join(folderFrom('XDG_DATA_HOME', '.local', 'share'), 'opencode');
  const names = listOrEmpty(folder).filter((name) => /^opencode(-.+)?\.db$/.test(name));
  return unique([...names, process.env.OPENCODE_DB ?? ''].map((name) => realPath(resolve(folder, name)))).filter(
    (file) => statOrNull(file)?.isFile(),
  );
}

function folders(): string[] {
  return databases().flatMap((file) => {
    try {
      return sessionsIn(file).map(({ directory }) => directory);
    } catch {
      // The search for this project's sessions names it.
      return [];
    }
  });
}

/** A subagent has a session of its own, under that of the agent which started it. */
function head(path: string): Head | null {
  const { file, id } = storedAt(path);
  const lineage = lineageOf(file, id);
  const [own, root, firstMs] = [lineage[0], lineage.at(-1), firstMessageMs(file, id)];
  const startedAt = timeAt(own?.createdMs);
  if (!own || !root || firstMs === null || startedAt === null) return null;
  const subagent = own === root ? null : own.id;
  // A fork's copies of messages keep their times.
  const isFork = firstMs < own.createdMs;
  return { session: root.id, subagent, cwd: own.directory, startedAt, isFork, stamp: stampOf(own) };
}

function beside({ path, session }: Part): string[] {
  const { file } = storedAt(path);
  return familyOf(file, session).map((id) => placeIn(file, id));
}

export const transcripts: TranscriptFormat = {
  find: (roots) => databases().flatMap((file) => candidatesIn(file, roots)),
  folders,
  beside,
  head,
  database: { candidatesIn, rowsOf: (path) => messagesOf(storedAt(path).file, storedAt(path).id) },
  rowReader,
};
