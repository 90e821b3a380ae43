import * as z from 'zod/mini';
import { REVIEW_FILE } from '#memory/ledger/team/review';
import { withoutSecrets } from '#memory/writer/fields';
import { memoized, sumBy } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { clip } from '#platform/text';
import { now } from '#platform/time';
import { TEAM_LIMITS } from '#shared/limits/team';
import { reviewFile, type ReviewFile } from '#shared/team-review';
import {
  anyFormat,
  memberFile,
  sessionsFile,
  SNAPSHOT_FORMAT,
  type MemberFile,
  type SessionsFile,
  type SharedSession,
} from '#shared/team-snapshot';
import { cleanKey, cleanName } from './names';
import { isTooLong } from './review/offers';
import { MEMBER_FILE, SESSIONS_FILE } from './snapshot';
import type { Entry, Store } from './store';

// Anyone who can push can write a snapshot, so nothing in one is taken on trust.

export const BAD_SNAPSHOT = 'BAD_SNAPSHOT';
const LISTED_BYTES_A_FILE = 400;

export interface Snapshot {
  member: MemberFile;
  /** All of its files, and those of them that are new. */
  names: Set<string>;
  changed: (Entry & { content: SessionsFile | ReviewFile })[];
}

function refusal(message: string): CtxkitError {
  return new CtxkitError('invalid', message, { code: BAD_SNAPSHOT });
}

function parsed<Schema extends z.ZodMiniType>(
  schema: Schema,
  name: string,
  bytes: Buffer | undefined,
): z.output<Schema> {
  let data: unknown;
  try {
    data = JSON.parse(bytes?.toString() ?? '');
  } catch {
    throw refusal(`It is damaged: ${name} is not JSON.`);
  }
  const result = z.safeParse(schema, data);
  if (result.success) return result.data;
  const place = result.error.issues[0]?.path.join('.');
  throw refusal(`It is damaged: ${name} is not as it should be${place ? ` at ${clip(place, 100)}` : ''}.`);
}

function requireWithinLimits(entries: Entry[]): void {
  const { files, fileBytes, snapshotBytes } = TEAM_LIMITS;
  const large = entries.find(({ bytes }) => (bytes ?? 0) > fileBytes);
  if (entries.length > files) throw refusal(`It is too large: it has over ${files} files.`);
  if (large) throw refusal(`It is too large: ${clip(large.name, 100)} has over ${fileBytes / 2 ** 20} MiB.`);
  if (sumBy(entries, ({ bytes }) => bytes ?? 0) > snapshotBytes)
    throw refusal(`It is too large: it has over ${snapshotBytes / 2 ** 20} MiB.`);
}

const keyOf = memoized(cleanKey, 50_000);

/** Its text is redacted again, and no time lies in the future or outside the session. */
function cleanSession(session: SharedSession, present: string): SharedSession {
  const past = (time: string): string => (time < present ? time : present);
  const uses = session.uses.map(([fact, at]): [number, string] => [fact, past(at)]);
  const outcomes = session.outcomes.map((outcome) => ({
    ...outcome,
    event: cleanName(outcome.event),
    call: outcome.call && cleanName(outcome.call),
    step: outcome.step && cleanName(outcome.step),
    at: past(outcome.at),
  }));
  const ends = [session.started_at, session.last_seen_at].map(past);
  const times = [...ends, ...uses.map(([, at]) => at), ...outcomes.map(({ at }) => at)].sort();
  return {
    ...session,
    id: cleanName(session.id),
    agent: session.agent && cleanName(session.agent),
    branches: session.branches.map(cleanName),
    started_at: times[0] ?? present,
    last_seen_at: times.at(-1) ?? present,
    uses,
    outcomes,
    loads: session.loads.map(([source, status, tokens]) => [source && keyOf(source), status, tokens]),
    commits: session.commits.map((commit) => ({ ...commit, branch: commit.branch && cleanName(commit.branch) })),
  };
}

function cleanSessions({ facts, lists, sessions }: SessionsFile): SessionsFile {
  const present = now();
  return {
    facts: facts.map((fact) => ({ ...fact, key: keyOf(fact.key) })),
    lists,
    sessions: sessions.map((session) => cleanSession(session, present)),
  };
}

function cleanReview(review: ReviewFile): ReviewFile {
  const { offers, decisions } = withoutSecrets(review);
  return {
    offers: offers.map((offer) => ({
      ...offer,
      author: cleanName(offer.author),
      ...(offer.kind === 'changes' && { branch: offer.branch && cleanName(offer.branch) }),
    })),
    decisions: decisions.map((each) => (isTooLong(each.wrote) ? { ...each, wrote: null } : each)),
  };
}

/** Of two successors of one key the later counts, so one from the future would outrank every other for good. */
function cleanMember({ format, person, successors }: MemberFile): MemberFile {
  const present = now();
  return {
    format,
    person: cleanName(person),
    successors: successors.map(({ key, successor, at }) => ({
      key: keyOf(key),
      successor: successor && keyOf(successor),
      at: at !== null && at > present ? present : at,
    })),
  };
}

/**
 * Reads the files that differ from `known`, all of them before any is used. It throws `BAD_SNAPSHOT`, after telling
 * `onName` whose it is if that can be told.
 */
export async function readSnapshot(
  store: Store,
  commit: string,
  known: Map<string, string | null>,
  onName: (person: string) => void,
): Promise<Snapshot> {
  const entries = await store.entries(commit, 10 * TEAM_LIMITS.files * LISTED_BYTES_A_FILE);
  const isFile = ({ bytes }: Entry): boolean => bytes !== null && bytes <= TEAM_LIMITS.fileBytes;
  const head = entries.find((entry) => entry.name === MEMBER_FILE && isFile(entry));
  const bytes = head && (await store.read([head.blob])).get(head.blob);
  const { format, person } = bytes ? parsed(anyFormat, MEMBER_FILE, bytes) : { format: 0, person: undefined };
  if (typeof person === 'string') onName(cleanName(person));
  if (format > SNAPSHOT_FORMAT) throw refusal('It comes from a newer ctxkit. Upgrade ctxkit to read it.');
  requireWithinLimits(entries);
  if (!bytes) throw refusal(`It is damaged: it has no ${MEMBER_FILE}.`);
  const member = cleanMember(parsed(memberFile, MEMBER_FILE, bytes));
  const others = entries.filter((entry) => entry !== head);
  const stray = others.find(
    (entry) => !isFile(entry) || !(entry.name === REVIEW_FILE || SESSIONS_FILE.test(entry.name)),
  );
  if (stray) throw refusal(`It is damaged: it holds ${clip(stray.name, 100)}, which no snapshot has.`);
  const fresh = others.filter(({ name, blob }) => known.get(name) !== blob);
  const blobs = await store.read(fresh.map(({ blob }) => blob));
  const changed = fresh.map((entry) => ({
    ...entry,
    content:
      entry.name === REVIEW_FILE
        ? cleanReview(parsed(reviewFile, entry.name, blobs.get(entry.blob)))
        : cleanSessions(parsed(sessionsFile, entry.name, blobs.get(entry.blob))),
  }));
  return { member, names: new Set(others.map(({ name }) => name)), changed };
}
