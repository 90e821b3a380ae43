import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ruleRecord } from '#features/observe/rules/record';
import { readLedgerMeta, writeLedgerMeta } from '#memory/ledger/meta';
import { ownerOf, personAt } from '#memory/ledger/person';
import { applyRetentionIfDue } from '#memory/ledger/retention';
import { teamMembers } from '#memory/ledger/team/members';
import { nameOwnSessions, type Sharer } from '#memory/ledger/team/own';
import { updateSyncState } from '#memory/ledger/team/state';
import type { Workspace } from '#memory/workspace';
import { listCheckouts } from '#memory/workspace/checkouts';
import { readMembership, saveMembership, syncInBackground, type Membership } from '#memory/workspace/membership';
import { ensureStateFolder, type Repository } from '#memory/workspace/repository';
import { CtxkitError, toCtxkitError } from '#platform/errors';
import { tryLock, withLock } from '#platform/process-lock';
import { now, uptime } from '#platform/time';
import { inTurns } from '#platform/turns';
import { TEAM_LIMITS } from '#shared/limits/team';
import type { SyncResult } from '#shared/team';
import { cleanName } from './names';
import { REMOTE_SILENT, type Attendance } from './network';
import { dropMembers, receive } from './receive';
import { findRemote, shownUrl, type Remote } from './remote';
import { dropTeammatesProposals, exchangeReviews } from './review/exchange';
import { buildSnapshot } from './snapshot';
import { teamStatusOf } from './status';
import { discardStore, isStoreSound, Store } from './store';

export interface SyncOptions {
  attendance: Attendance;
  isReadOnly?: boolean;
  /** Only for a clone that has not joined. */
  remote?: string;
}

type Done = Pick<SyncResult, 'pushed' | 'fetched'>;

const NOTHING: Done = { pushed: false, fetched: 0 };
const LOOK_AGAIN_MS = 1000;
const READ_FROM = 'team_remote';

function lockFile(repository: Repository, name = 'team.lock'): string {
  return join(ensureStateFolder(repository, 'shared'), name);
}

/** Joining, syncing and leaving take turns. */
export function inTurn<Result>(repository: Repository, work: () => Promise<Result>): Promise<Result> {
  const timeoutMs = TEAM_LIMITS.gitSeconds * 1000;
  return withLock({ path: lockFile(repository), timeoutMs, busy: 'Another sync is still running.' }, work);
}

export function sharerOf({ ledger, repository }: Workspace): Sharer {
  const { clone } = ledger.write(() => ownerOf(ledger, repository.root));
  const person = cleanName(personAt(repository.root) ?? `Unnamed ${clone.slice(-4)}`);
  return { clone, person, roots: listCheckouts(repository).map(({ root }) => root) };
}

/** Where it is now, with any new credentials. A person agreed to one address, so nothing goes to another. */
async function agreedRemote(repository: Repository, { remote: name, url, isLeaving }: Membership): Promise<Remote> {
  const remote = await findRemote(repository, name, 'push').catch(() => null);
  if (remote && shownUrl(remote.url) === shownUrl(url)) return remote;
  if (isLeaving) return { name, url };
  throw new CtxkitError('conflict', `You joined at ${shownUrl(url)}, and ${shownUrl(name)} no longer leads there.`, {
    code: 'REMOTE_CHANGED',
    hint: '`ctxkit team join` shares with the new address, and `ctxkit team leave` removes your data from the old one.',
  });
}

/** The store is a cache, so one that git cannot read is made again. */
async function withStore<Result>(
  { repository }: Workspace,
  remote: Remote,
  attendance: Attendance,
  work: (store: Store) => Promise<Result>,
): Promise<Result> {
  const attempt = async (): Promise<Result> => work(await Store.open(repository, remote, attendance));
  try {
    return await attempt();
  } catch (error) {
    if (!/^(GIT|REMOTE)_FAILED$/.test(toCtxkitError(error).code) || (await isStoreSound(repository))) throw error;
    discardStore(repository);
    return attempt();
  }
}

async function push(
  repository: Repository,
  store: Store,
  membership: Membership,
  commit: string,
  isFirst: boolean,
): Promise<void> {
  const tried = { ...membership, mayHavePushed: true };
  saveMembership(repository, { ...tried, firstPushAt: isFirst ? now() : undefined });
  try {
    await store.push(membership.member, commit);
  } catch (error) {
    if (toCtxkitError(error).code !== REMOTE_SILENT) saveMembership(repository, tried);
    throw error;
  }
  if (isFirst) saveMembership(repository, { ...tried, firstPushAt: undefined });
}

async function exchange(workspace: Workspace, membership: Membership | null, options: SyncOptions): Promise<Done> {
  const { ledger, repository } = workspace;
  const remote = membership
    ? await agreedRemote(repository, membership)
    : await findRemote(
        repository,
        options.remote ?? readLedgerMeta<string | null>(ledger, READ_FROM) ?? undefined,
        'fetch',
      );
  return withStore(workspace, remote, options.attendance, async (store) => {
    const refs = await store.listRemote();
    const fetched = await receive(workspace, store, refs, membership?.member);
    const sharer = sharerOf(workspace);
    nameOwnSessions(ledger, sharer);
    updateSyncState(ledger, { remote: shownUrl(remote.url), person: sharer.person, synced_at: now() });
    // An address may hold a token, which the ledger must not.
    if (!membership) writeLedgerMeta(ledger, READ_FROM, shownUrl(remote.name));
    applyRetentionIfDue(ledger, await workspace.config());
    const record = await ruleRecord(workspace);
    const { file, heldBack } = await exchangeReviews(workspace, record, sharer, membership?.member ?? null);
    updateSyncState(ledger, { held_back: heldBack });
    const commit = membership && !options.isReadOnly && (await buildSnapshot(store, record, sharer, file));
    const pushed = typeof commit === 'string' && membership !== null && commit !== refs.get(membership.member);
    if (pushed) await push(repository, store, membership, commit, !refs.has(membership.member));
    else if (membership?.firstPushAt && refs.has(membership.member))
      saveMembership(repository, { ...membership, firstPushAt: undefined });
    if (pushed || fetched > 0) await store.tidy();
    return { pushed, fetched };
  });
}

/**
 * A remote goes on with a push whose sender was killed. It refuses to change a ref that has been removed meanwhile, but
 * makes a new one, so a first push is waited for. False if it has not come and still may.
 */
async function removeRef(workspace: Workspace, membership: Membership, attendance: Attendance): Promise<boolean> {
  const { member, firstPushAt = '' } = membership;
  const beganWithin = (seconds: number): boolean =>
    Math.abs(Date.parse(now()) - Date.parse(firstPushAt)) < seconds * 1000;
  return withStore(workspace, await agreedRemote(workspace.repository, membership), attendance, async (store) => {
    while (!(await store.listRemote()).has(member)) {
      if (!beganWithin(TEAM_LIMITS.silentSeconds)) return !beganWithin(TEAM_LIMITS.gitSeconds);
      await sleep(LOOK_AGAIN_MS);
    }
    await store.push(member, null);
    return true;
  });
}

/** Tries each team that was left for another, and returns why one could not be reached. */
async function removeLeftBehind(workspace: Workspace, attendance: Attendance): Promise<CtxkitError | null> {
  const membership = readMembership(workspace.repository);
  if (!membership?.leftBehind?.length) return null;
  const failures = new Map<Remote, CtxkitError>();
  for (const old of membership.leftBehind) {
    const left = { ...membership, remote: old.name, url: old.url, isLeaving: true, firstPushAt: undefined };
    await removeRef(workspace, left, attendance).catch((thrown: unknown) => failures.set(old, toCtxkitError(thrown)));
  }
  saveMembership(workspace.repository, { ...membership, leftBehind: [...failures.keys()] });
  return [...failures.values()][0] ?? null;
}

/** Removes this clone's ref, and then all that it has fetched. */
async function finishLeaving(
  workspace: Workspace,
  membership: Membership | null,
  attendance: Attendance,
): Promise<Done> {
  const { ledger, repository } = workspace;
  const failure = await removeLeftBehind(workspace, attendance);
  const isGone = !membership?.mayHavePushed || (await removeRef(workspace, membership, attendance));
  if (failure) throw failure;
  await forgetTeam(workspace);
  writeLedgerMeta(ledger, READ_FROM, null);
  if (isGone) saveMembership(repository, null);
  return NOTHING;
}

async function forgetTeam(workspace: Workspace): Promise<void> {
  const { ledger, repository } = workspace;
  await dropTeammatesProposals(workspace);
  const members = teamMembers(ledger).map(({ id }) => id);
  await inTurns(dropMembers(ledger, members), true);
  discardStore(repository);
  updateSyncState(ledger, null);
}

/** Keeps why it failed, since nobody watches a sync that runs by itself. */
async function noting(workspace: Workspace, work: () => Promise<Done>): Promise<SyncResult> {
  const note = (error: string | null): void => {
    if (teamStatusOf(workspace).state !== 'alone') updateSyncState(workspace.ledger, { error });
  };
  try {
    const done = await work();
    const [old] = readMembership(workspace.repository)?.leftBehind ?? [];
    note(old ? `Your data is still at ${shownUrl(old.url)}, which you left. Each sync tries to remove it.` : null);
    return { ...teamStatusOf(workspace), ...done };
  } catch (thrown) {
    const { message, hint } = toCtxkitError(thrown);
    note(hint === null ? message : `${message} ${hint}`);
    throw thrown;
  }
}

/** Call it in turn. */
export function syncNow(workspace: Workspace, options: SyncOptions): Promise<SyncResult> {
  const membership = readMembership(workspace.repository);
  if (membership && options.remote !== undefined && options.remote !== membership.remote)
    throw new CtxkitError(
      'conflict',
      `This clone has joined the team at ${shownUrl(membership.url)}, and reads only that.`,
    );
  if (!membership && !options.isReadOnly) {
    throw new CtxkitError('invalid', 'This clone has not joined a team.', {
      code: 'NOT_JOINED',
      hint: '`ctxkit team join` shows what would be shared. `ctxkit team sync --read-only` only fetches.',
    });
  }
  return noting(workspace, async () => {
    if (membership?.isLeaving && !options.isReadOnly) return finishLeaving(workspace, membership, options.attendance);
    const done = await exchange(workspace, membership, options);
    if (!options.isReadOnly) await removeLeftBehind(workspace, options.attendance);
    return done;
  });
}

/** Fetches what teammates have changed, and then pushes what has changed here. */
export async function syncTeam(workspace: Workspace, options: SyncOptions): Promise<SyncResult> {
  const { repository } = workspace;
  if (options.attendance !== 'unattended') return inTurn(repository, () => syncNow(workspace, options));
  // One that waits will share all that the others would have.
  const place = tryLock(lockFile(repository, 'team-next.lock'));
  if (!place) return { ...teamStatusOf(workspace), ...NOTHING };
  return inTurn(repository, () => {
    place.release();
    return syncNow(workspace, options);
  }).finally(place.release);
}

/** Nothing more is shared from the moment that it is called, even if the remote cannot be reached. */
export function leaveTeam(workspace: Workspace, attendance: Attendance): Promise<SyncResult> {
  const { repository } = workspace;
  return inTurn(repository, () => {
    const joined = readMembership(repository);
    const membership = joined && { ...joined, isLeaving: true };
    if (membership) saveMembership(repository, membership);
    return noting(workspace, () => finishLeaving(workspace, membership, attendance));
  });
}

const startedAt = new Map<string, number>();

/** For a dashboard that is open. */
export function syncIfDue({ repository }: Workspace): void {
  if (uptime() - (startedAt.get(repository.id) ?? -Infinity) < TEAM_LIMITS.everySeconds * 1000) return;
  startedAt.set(repository.id, uptime());
  syncInBackground(repository);
}
