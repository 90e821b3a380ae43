import { findHost } from '#hosts/registry';
import type { Part, Reading } from '#hosts/transcripts/reader';
import { eventsOfSession, newReading } from '#hosts/transcripts/session';
import type { Survey } from '#memory/catalog/meta';
import type { Repository } from '#memory/workspace/repository';
import { memoized } from '#platform/collections';
import { messageOf } from '#platform/errors';
import { turnTimer } from '#platform/turns';
import { IMPORT_LIMITS } from '#shared/limits/import';
import { entryFor, locateEvent, type Entry } from '../agents/entry';
import { pathAfter, type Move } from './moved';
import { pastProject, projectBefore } from './project';

// The half of an import that needs neither database. What goes in and comes out is plain data, so a thread can do it.

export interface ReadingJob {
  repository: Repository;
  survey: Survey;
  sessions: { host: string; parts: Part[]; root: string; move?: Move }[];
}

export interface KeyedEntry {
  key: string;
  entry: Entry;
}

/** What was read in one turn. Sessions come in the job's order. Each has at least one batch, and only its last has an `end`. */
export interface Batch {
  entries: KeyedEntry[];
  end?: Reading & { error?: string };
}

export async function* readEntries({ repository, survey, sessions }: ReadingJob): AsyncGenerator<Batch, void> {
  // A project heeds the ignore lists of every worktree that it has met, so those of each checkout are kept apart.
  const projectFor = memoized(() => pastProject(repository), 4);
  const isTurnUp = turnTimer(IMPORT_LIMITS.turnMs);
  for (const { host, parts, root, move } of sessions) {
    const [format, reading] = [await findHost(host)?.transcripts(), newReading()];
    const project = move ? projectBefore(move, projectFor(root)) : projectFor(root);
    const entries: KeyedEntry[] = [];
    let error: string | undefined;
    try {
      for (const event of format ? eventsOfSession(host, format, parts, reading) : []) {
        if (event) {
          if (move) event.cwd = pathAfter(move, event.cwd);
          const entry = await entryFor(locateEvent(project, event), survey);
          entry.root = root;
          entries.push({ key: event.key, entry });
        }
        if (isTurnUp()) yield { entries: entries.splice(0) };
      }
    } catch (thrown) {
      error = messageOf(thrown);
    }
    yield { entries, end: { ...reading, error } };
  }
}
