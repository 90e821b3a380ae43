import { join } from 'node:path';
import type * as z from 'zod/mini';
import { identitiesIn } from '#features/observe/rules/identities';
import type { RuleRecord } from '#features/observe/rules/record';
import { sourceOfKey } from '#memory/fact-keys';
import { successions } from '#memory/ledger/successors';
import { ownKeysWithRecord, ownSessions, ownWordings, type OwnSession, type Sharer } from '#memory/ledger/team/own';
import { REVIEW_FILE } from '#memory/ledger/team/review';
import { groupBy, sumBy, unique } from '#platform/collections';
import { readTextOrNull, writeAtomically } from '#platform/files';
import { shortHash } from '#platform/ids';
import { parseInput } from '#platform/input';
import { VERSION } from '#platform/package';
import { fromStored } from '#platform/sqlite';
import { mondayOf } from '#platform/time';
import { giveWay } from '#platform/turns';
import { TEAM_LIMITS } from '#shared/limits/team';
import { reviewFile, type ReviewFile } from '#shared/team-review';
import { memberFile, sessionsFile, SNAPSHOT_FORMAT, type MemberFile } from '#shared/team-snapshot';
import { cleanKey } from './names';
import { sessionsFileOf, type Scope } from './own-sessions';
import type { Store } from './store';
import { teamSources } from './tracked';

export const MEMBER_FILE = 'member.json';
export const SESSIONS_FILE = /^sessions-[\w-]+\.json$/;

interface SnapshotFile {
  name: string;
  blob: string;
  bytes: number;
  /** What it was made from. While that stays the same, it is not made again. */
  mark: string;
  text?: string;
}

/** What the last snapshot held. It is kept in the store, so that the two go together. */
interface Built {
  commit: string;
  files: SnapshotFile[];
}

/** By the week in which they began, so that new work changes only the latest file. The latest comes first. */
function inFiles(sessions: OwnSession[]): [name: string, sessions: OwnSession[]][] {
  const weeks = [...groupBy(sessions, ({ started_at }) => mondayOf(started_at))];
  const files = weeks.flatMap(([week, own]) => [
    ...groupBy(own.entries(), ([index]) => `sessions-${week}-${Math.floor(index / TEAM_LIMITS.fileSessions)}.json`),
  ]);
  return files.reverse().map(([name, entries]) => [name, entries.map(([, session]) => session)]);
}

/** Only what this clone found out itself, and only between sources that the team has. */
function successorsOf({ record: { ledger, memory }, shared }: Scope, keys: string[]): MemberFile['successors'] {
  const factOf = identitiesIn(ledger, memory, 'own');
  const lastHad = new Map(successions(ledger).map(({ key, at }) => [key, at]));
  return unique([...lastHad.keys(), ...keys]).flatMap((key) => {
    const fact = factOf(key);
    if (fact?.key === key || !shared.has(sourceOfKey(key))) return [];
    const successor = fact && shared.has(fact.source) ? cleanKey(fact.key) : null;
    return { key: cleanKey(key), successor, at: lastHad.get(key) ?? null };
  });
}

async function scopeOf(record: RuleRecord, keys: string[]): Promise<Scope> {
  const wordings = ownWordings(record.ledger);
  const sources = unique([
    ...wordings.map(({ source }) => source),
    ...[...keys, ...successions(record.ledger).map(({ key }) => key)].flatMap((key) => [
      sourceOfKey(key),
      record.factOf(key)?.source ?? '',
    ]),
  ]);
  const shared = await teamSources(record.ledger, record.memory, sources);
  const withheld = sources.filter((source) => !shared.has(source)).sort();
  return { record, wordings: new Map(wordings.map((wording) => [wording.id, wording])), shared, withheld };
}

/** Brings this clone's snapshot up to date, and returns its commit. That stays the same while nothing shared changes. */
export async function buildSnapshot(
  store: Store,
  record: RuleRecord,
  sharer: Sharer,
  review: ReviewFile,
): Promise<string> {
  const cache = join(store.folder, 'built.json');
  const stored = fromStored<Built | null>(readTextOrNull(cache) ?? 'null');
  const built = stored && stored.commit === (await store.tips()).own ? stored : null;
  const before = new Map(built?.files.map((file) => [file.name, file]));
  const fileOf = <Schema extends z.ZodMiniType>(name: string, schema: Schema, content: z.input<Schema>, mark = '') => {
    const text = JSON.stringify(parseInput(schema, content));
    return { name, text, blob: store.blobOf(text), bytes: Buffer.byteLength(text), mark } satisfies SnapshotFile;
  };

  const keys = ownKeysWithRecord(record.ledger);
  const scope = await scopeOf(record, keys);
  const member: MemberFile = { format: SNAPSHOT_FORMAT, person: sharer.person, successors: successorsOf(scope, keys) };
  const files: SnapshotFile[] = [fileOf(MEMBER_FILE, memberFile, member), fileOf(REVIEW_FILE, reviewFile, review)];
  const renamed = keys.filter((key) => (record.factOf(key)?.key ?? key) !== key);
  const checks = [...record.memory.checks].map(([key, { isOff, own }]) => [key, isOff, own?.id]);
  const setting = JSON.stringify([VERSION, scope.withheld, renamed, checks]);
  for (const [name, sessions] of inFiles(ownSessions(record.ledger, sharer))) {
    const [mark, known] = [shortHash(16, setting, JSON.stringify(sessions)), before.get(name)];
    const file = known?.mark === mark ? known : fileOf(name, sessionsFile, sessionsFileOf(scope, sessions), mark);
    // Readers skip a snapshot that is too large, so the oldest sessions stay behind.
    const bytes = file.bytes + sumBy(files, (each) => each.bytes);
    if (files.length === TEAM_LIMITS.files || bytes > TEAM_LIMITS.snapshotBytes) break;
    files.push(file);
    await giveWay();
  }

  const isSame = files.length === before.size && files.every(({ name, blob }) => before.get(name)?.blob === blob);
  const commit = built && isSame ? built.commit : await store.commit(files);
  writeAtomically(cache, JSON.stringify({ commit, files: files.map((file) => ({ ...file, text: undefined })) }));
  return commit;
}
