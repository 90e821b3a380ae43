import { dirname, isAbsolute, join, resolve } from 'node:path';
import type { Candidate } from '#hosts/transcripts/reader';
import { eventsOfSession, newReading } from '#hosts/transcripts/session';
import { addFormerRoot, movedBy } from '#memory/ledger/former-roots';
import type { Workspace } from '#memory/workspace';
import { worktreeId } from '#memory/workspace/checkouts';
import type { Repository } from '#memory/workspace/repository';
import { groupBy, memoized, unique } from '#platform/collections';
import { readTextOrNull, realPath, statOrNull } from '#platform/files';
import { gitNow } from '#platform/git';
import { relativeInside } from '#platform/repo-path';
import { shellSteps } from '#platform/shell/line';
import type { Steps } from '#platform/turns';
import { bornAt, moveAfter, movesOf, takenAt } from './moved';
import { pastFile, stampOf, type PastFile, type Reader } from './past-file';
import { rootsOf } from './project';
import { readMoves, type RefMove } from './reflog';

// The ledger knows of no move from before it was made. A session shows one by a trace that it left in this very
// checkout. A name, a branch or a file's content would not do, since another repository may have the same.

const MOST_SESSIONS_OF_FOLDER = 30;
const CLOCK_MS = 2000;
const SHORTEST_TEXT = 12;
/** The last sessions before a move may have left no trace. */
const AFTER_TRACE_MS = 24 * 3_600_000;

/** A call ran between the event before it and its result. */
interface Timed {
  fromMs: number;
  untilMs: number;
}

interface Deeds {
  edits: (Timed & { path: string; added: string })[];
  /** `folder` is null where that is unknown. */
  commits: (Timed & { command: string; folder: string | null })[];
}

function isDuring(timeMs: number, { fromMs, untilMs }: Timed): boolean {
  return timeMs >= fromMs - CLOCK_MS && timeMs <= untilMs + CLOCK_MS;
}

function* deedsOf({ host, format }: Reader, file: PastFile): Steps<Deeds> {
  const deeds: Deeds = { edits: [], commits: [] };
  let untilMs = Date.parse(file.startedAt);
  for (const event of eventsOfSession(host.name, format, [file], newReading())) {
    yield;
    if (!event) continue;
    const timed = { fromMs: untilMs, untilMs: (untilMs = Date.parse(event.at)) };
    if (event.type !== 'after_tool' || event.result.outcome === 'refused') continue;
    const { written = [], command = '', folder = '' } = event.call.use;
    const start = resolve(event.cwd, folder);
    for (const { path, added } of written)
      if (added.trim().length >= SHORTEST_TEXT)
        deeds.edits.push({ ...timed, path: realPath(resolve(start, path)), added });
    for (const step of command.includes('commit') ? shellSteps(command) : [])
      if (step.words.includes('commit'))
        deeds.commits.push({
          ...timed,
          command,
          folder: step.folder === null ? null : realPath(resolve(start, step.folder)),
        });
  }
  return deeds;
}

function textInCommit({ root }: Repository, commit: string, path: string): string {
  try {
    return gitNow(root, ['cat-file', 'blob', `${commit}:${path}`]);
  } catch {
    return '';
  }
}

/** Whether what the session wrote under `from` is here: in a file that bears the time of that edit, or in a commit that it made. */
function hasTrace(repository: Repository, log: RefMove[], { edits, commits }: Deeds, from: string): boolean {
  const isInside = (path: string | null): boolean => path !== null && relativeInside(from, path) !== null;
  // A session that edited the same file in two repositories does not tell which is which.
  const own = edits
    .map((edit) => ({ ...edit, inside: relativeInside(from, edit.path) ?? '' }))
    .filter(
      ({ path, inside }) =>
        inside !== '' && edits.every((each) => each.path === path || !each.path.endsWith(`/${inside}`)),
    );
  const isStillThere = (edit: (typeof own)[number]): boolean => {
    const path = join(repository.root, edit.inside);
    return isDuring(statOrNull(path)?.mtimeMs ?? 0, edit) && !!readTextOrNull(path)?.includes(edit.added);
  };
  const isItsCommit = ({ message, timeMs, to }: RefMove): boolean => {
    const subject = /^commit[^:]*: (.+)/.exec(message)?.[1];
    const calls = subject === undefined ? [] : commits.filter(({ command }) => command.includes(subject));
    if (!calls.some((call) => isDuring(timeMs, call)) || !calls.every(({ folder }) => isInside(folder))) return false;
    const latest = own.filter(({ untilMs }) => untilMs <= timeMs + CLOCK_MS).slice(-3);
    return latest.some(({ inside, added }) => textInCommit(repository, to, inside).includes(added));
  };
  return own.some(isStillThere) || log.some(isItsCommit);
}

function foldersUpFrom(folder: string): string[] {
  return dirname(folder) === folder ? [] : [folder, ...foldersUpFrom(dirname(folder))];
}

/** The sessions that ran while this clone existed, in a folder that has since been removed or replaced. */
function* straysOf(workspace: Workspace, reader: Reader, named: Candidate[] | undefined): Steps<PastFile[]> {
  const [roots, moves, sinceMs] = [rootsOf(workspace.repository), movesOf(workspace), bornAt(workspace.repository)];
  const leftAt = memoized((folder) =>
    !isAbsolute(folder) || roots.some((root) => relativeInside(root, realPath(folder)) !== null) ? 0 : takenAt(folder),
  );
  const { format } = reader;
  const changedMs = ({ path, stamp }: Candidate): number => (stamp ?? stampOf(path)).changedMs;
  const inFolder = (folder: string): Candidate[] =>
    leftAt(folder) > sinceMs ? format.find([folder]).filter((each) => changedMs(each) < leftAt(folder)) : [];
  const candidates = named ?? (format.folders ? unique(format.folders()).flatMap(inFolder) : format.find([]));
  const strays: PastFile[] = [];
  for (const path of unique(candidates.filter((each) => changedMs(each) >= sinceMs).map((each) => each.path))) {
    try {
      const file = pastFile(format, path, roots);
      if (file?.cwd && file.subagent === null && file.changedMs < leftAt(file.cwd) && !moveAfter(moves, file))
        strays.push(file);
    } catch {
      // Nothing says that it is this repository's.
    }
    yield;
  }
  return strays;
}

/** Notes each folder that the repository is shown to have left. */
export function* findMoves(workspace: Workspace, reader: Reader, named?: Candidate[]): Steps {
  const { repository, ledger } = workspace;
  for (const [cwd, files] of groupBy(yield* straysOf(workspace, reader, named), (file) => file.cwd ?? '')) {
    const log = repository.git ? readMoves(repository.git.dir, 'HEAD') : [];
    for (const file of files.sort((a, b) => b.changedMs - a.changedMs).slice(0, MOST_SESSIONS_OF_FOLDER)) {
      let deeds: Deeds;
      try {
        deeds = yield* deedsOf(reader, file);
      } catch {
        continue;
      }
      const [from, ...others] = foldersUpFrom(realPath(cwd)).filter((each) => hasTrace(repository, log, deeds, each));
      if (from === undefined || others.length > 0) continue;
      const untilMs = Math.min(movedBy(from, repository.root), file.changedMs + AFTER_TRACE_MS);
      addFormerRoot(ledger, {
        from,
        worktree: worktreeId(repository),
        untilMs: Math.max(untilMs, Date.parse(file.startedAt)),
      });
      break;
    }
  }
}
