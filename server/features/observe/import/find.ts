import { isAbsolute, resolve } from 'node:path';
import type { Host } from '#hosts/host';
import { findHost, HOST_CHOICES, HOSTS } from '#hosts/registry';
import { filesUnder, withoutUnpacked } from '#hosts/transcripts/files';
import type { Candidate } from '#hosts/transcripts/reader';
import { isStored, placeIn, storedAt } from '#hosts/transcripts/stored';
import { followedHosts, knownTranscripts, wasRemoved, type KnownTranscript } from '#memory/ledger/transcripts';
import type { Workspace } from '#memory/workspace';
import { compareText, groupBy, memoized, unique } from '#platform/collections';
import { CtxkitError, messageOf } from '#platform/errors';
import { realPath, statOrNull } from '#platform/files';
import { relativeInside } from '#platform/repo-path';
import { gathered, inTurns, type Steps } from '#platform/turns';
import { name } from '#shared/fields';
import type { ImportResult, WaitingSessions } from '#shared/import';
import { IMPORT_LIMITS } from '#shared/limits/import';
import { findMoves } from './find-moves';
import { firstCommitAt, moveAfter, movesOf, pathAfter, type Move } from './moved';
import { pastFile, stampOf, type PastFile, type Reader } from './past-file';
import { checkoutOf, rootsOf } from './project';

export interface PastSession extends Reader {
  /** The main agent's file comes first. */
  parts: [PastFile, ...PastFile[]];
  /** The checkout that it began in. */
  root: string;
  /** Set when that has moved since. */
  move?: Move;
}

export interface Search {
  hosts: Host[];
  /** Files or folders to read, in place of the hosts' own. */
  paths?: string[];
  /** Whether to read again a file that has not changed. */
  isWanted?: (known: KnownTranscript) => boolean;
  /** Whether to read a host's sessions in folders that are gone, to learn whether one of those was this repository. */
  mayHaveMoved?: (host: Host) => boolean;
}

export interface Found {
  /** Oldest first, and a fork after the session that it repeats. */
  sessions: PastSession[];
  skipped: ImportResult['skipped'];
}

const MOST_REMEMBERED = 50_000;
/** The files that were last found to be of no use to a checkout. A daemon would otherwise open them at every look. */
const passedOver = new Map<string, string>();

export function hostsNamed(host: string | undefined): Host[] {
  const found = findHost(host);
  if (host === undefined || found) return found ? [found] : HOSTS;
  throw new CtxkitError('invalid', `"${host}" is not a host.`, { hint: `Give ${HOST_CHOICES}.` });
}

function filesNamed(written: string, readers: Reader[], roots: string[]): Candidate[] {
  const { file, id } = storedAt(written);
  const path = realPath(resolve(file));
  const stats = statOrNull(path);
  if (!stats) throw new CtxkitError('not_found', `${written} does not exist.`);
  if (id !== '') return [{ path: placeIn(path, id), isExpected: true }];
  const database = isStored(path) && readers.find(({ format }) => format.database)?.format.database;
  if (database && stats.isFile()) return database.candidatesIn(path, roots);
  if (stats.isFile()) return [{ path, isExpected: true }];
  if (!stats.isDirectory()) throw new CtxkitError('invalid', `${written} is neither a file nor a folder.`);
  const files = withoutUnpacked(filesUnder(path, /\.json(l|l\.zst)?$/));
  return files.map((each) => ({ path: each, isExpected: !each.endsWith('.json') }));
}

function inOrder({ parts: [a] }: PastSession, { parts: [b] }: PastSession): number {
  return compareText(a.startedAt, b.startedAt) || Number(a.isFork) - Number(b.isFork) || a.changedMs - b.changedMs;
}

class Finder {
  readonly found: Found = { sessions: [], skipped: [] };
  private readonly moves: Move[];
  /** With the folders that checkouts have left. */
  private readonly roots: string[];
  private readonly known: Map<string, KnownTranscript>;
  private readonly knownBySession: Map<string, KnownTranscript[]>;
  private readonly checkoutOf: (cwd: string) => string | null;
  private readonly firstCommitAt: (root: string) => number;
  private readonly taken = new Set<string>();

  constructor(workspace: Workspace) {
    const present = rootsOf(workspace.repository);
    this.moves = movesOf(workspace);
    this.roots = unique([...present, ...this.moves.map(({ from }) => from)]);
    const known = knownTranscripts(workspace.ledger);
    this.known = new Map(known.map((each) => [each.path, each]));
    this.knownBySession = groupBy(known, ({ session }) => session);
    this.checkoutOf = memoized((cwd) => checkoutOf(workspace.repository, present, cwd));
    this.firstCommitAt = memoized((root) => firstCommitAt({ ...workspace.repository, root }));
  }

  private skip(path: string, reason: string): void {
    this.found.skipped.push({ path, reason });
  }

  /** Null for a session that did not run in this repository. */
  private placeOf(file: PastFile): Pick<PastSession, 'root' | 'move'> | null {
    const [cwd, move] = [file.cwd ?? '', moveAfter(this.moves, file)];
    const root = this.checkoutOf(cwd);
    if (!move || (root !== null && root.length >= move.from.length)) return root === null ? null : { root };
    const now = this.checkoutOf(pathAfter(move, cwd));
    return now === null ? null : { root: now, move };
  }

  private otherFile(reader: Reader, path: string): PastFile[] {
    try {
      return statOrNull(storedAt(path).file) ? [pastFile(reader.format, path, this.roots) ?? []].flat() : [];
    } catch (error) {
      this.skip(path, messageOf(error));
      return [];
    }
  }

  private whyNot(file: PastFile): string | null {
    const { cwd, session, subagent } = file;
    if (![session, subagent ?? session].every((id) => name.safeParse(id).success))
      return 'Its id is not one plain line.';
    if (cwd === null || !isAbsolute(cwd)) return 'It does not say which folder it ran in.';
    return this.placeOf(file) === null ? `It ran in ${cwd}, which is not part of this repository.` : null;
  }

  /** A session from before its folder was made may be of an earlier clone, but not from before the first commit too. */
  private isOfEarlierProject(file: PastFile): boolean {
    const place = this.placeOf(file);
    if (!place || place.move) return false;
    // Unlike the times that a transcript gives, this one is the disk's own.
    const writtenMs = statOrNull(storedAt(file.path).file)?.ctimeMs ?? Infinity;
    return writtenMs < (statOrNull(place.root)?.birthtimeMs ?? 0) && writtenMs < this.firstCommitAt(place.root);
  }

  /** The first reader to know the file has it. */
  private identify(readers: Reader[], { path, isExpected }: Candidate, isNamed: boolean): [Reader, PastFile] | null {
    try {
      for (const reader of readers) {
        const file = pastFile(reader.format, path, this.roots);
        if (!file) continue;
        if (!isNamed && this.isOfEarlierProject(file)) return null;
        const reason = this.whyNot(file);
        if (reason === null) return [reader, file];
        // A folder that the repository has left is expected to hold other projects' sessions.
        const wasLeft = !isNamed && this.moves.some(({ from }) => relativeInside(from, file.cwd ?? '') !== null);
        if ((isExpected && !wasLeft) || file.cwd === null) this.skip(path, reason);
        return null;
      }
      const hosts = readers.map(({ host }) => host.title).join(' or ');
      if (isExpected && isNamed) this.skip(path, `It holds no conversation of ${hosts}.`);
    } catch (error) {
      if (isExpected) this.skip(path, messageOf(error));
    }
    return null;
  }

  /** A session is read with all of its files, when any of them has changed. */
  private add(reader: Reader, files: PastFile[]): void {
    const session = files[0]?.session ?? '';
    const earlier = (this.knownBySession.get(session) ?? []).map(({ path }) => path);
    const others = unique([...earlier, ...files.flatMap(reader.format.beside)])
      .filter((path) => files.every((file) => file.path !== path))
      .flatMap((path) => this.otherFile(reader, path))
      .filter((file) => file.session === session);
    const rank = ({ subagent, startedAt }: PastFile): string => `${Number(subagent !== null)} ${startedAt}`;
    const [main, ...rest] = [...files, ...others].sort((a, b) => compareText(rank(a), rank(b)));
    const place = main?.cwd ? this.placeOf(main) : null;
    if (main && place) this.found.sessions.push({ ...reader, parts: [main, ...rest], ...place });
  }

  *search(readers: Reader[], candidates: Candidate[], { paths, isWanted }: Omit<Search, 'hosts'>): Steps {
    const files: [Reader, PastFile][] = [];
    for (const candidate of candidates) {
      const { path, isExpected } = candidate;
      const [known, { signature }] = [this.known.get(path), candidate.stamp ?? stampOf(path)];
      const [label, isNamed] = [`${this.roots.join()} ${this.moves.length} ${path}`, paths !== undefined];
      const isRead = known ? known.signature === signature && !isWanted?.(known) : passedOver.get(label) === signature;
      if (this.taken.has(path) || (isRead && !isNamed)) continue;
      this.taken.add(path);
      const [named, identified] = [this.found.skipped.length, this.identify(readers, candidate, isNamed)];
      if (passedOver.size >= MOST_REMEMBERED) passedOver.clear();
      if (identified) files.push(identified);
      else if (!isExpected && this.found.skipped.length === named) passedOver.set(label, signature);
      yield;
    }
    for (const group of groupBy(files, ([{ host }, { session }]) => `${host.name} ${session}`).values()) {
      if (group[0])
        yield this.add(
          group[0][0],
          group.map(([, file]) => file),
        );
    }
  }

  async find(readers: Reader[], search: Search): Promise<Found> {
    const named = search.paths?.flatMap((path) => filesNamed(path, readers, this.roots));
    if (named) await inTurns(this.search(readers, named, search));
    else for (const reader of readers) await inTurns(this.search([reader], reader.format.find(this.roots), search));
    this.found.sessions.sort(inOrder);
    return this.found;
  }
}

/** The sessions whose transcripts are new or have changed. Of those it reads the first rows, and of the others nothing. */
export async function findSessions(workspace: Workspace, search: Search): Promise<Found> {
  const readers = await Promise.all(search.hosts.map(async (host) => ({ host, format: await host.transcripts() })));
  for (const reader of readers.filter(({ host }) => search.mayHaveMoved?.(host))) {
    const named = search.paths?.flatMap((path) => filesNamed(path, readers, rootsOf(workspace.repository)));
    await inTurns(gathered(findMoves(workspace, reader, named), IMPORT_LIMITS.turnMs));
  }
  return new Finder(workspace).find(readers, search);
}

export async function countWaiting(workspace: Workspace): Promise<WaitingSessions> {
  const { sessions } = await findSessions(workspace, { hosts: HOSTS });
  const { ledger } = workspace;
  const waiting = sessions.filter(({ parts: [{ session }] }) => !wasRemoved(ledger, session));
  const hosts = [...groupBy(waiting, ({ host }) => host)].map(([host, { length }]) => ({
    name: host.name,
    title: host.title,
    sessions: length,
  }));
  return { sessions: waiting.length, hosts, following: Object.keys(followedHosts(ledger)).length > 0 };
}
