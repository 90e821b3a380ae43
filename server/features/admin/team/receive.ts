import { filesOfMember, forgetFilesWithLostTwins, removeFile, storeFile } from '#memory/ledger/team/files';
import { removeMember, setSuccessors, teamMembers, updateMember } from '#memory/ledger/team/members';
import { writeTeam } from '#memory/ledger/team/state';
import type { Workspace } from '#memory/workspace';
import { CtxkitError, toCtxkitError } from '#platform/errors';
import { VERSION } from '#platform/package';
import type { Database } from '#platform/sqlite';
import { daysAgo } from '#platform/time';
import { inTurns, type Steps } from '#platform/turns';
import { TEAM_LIMITS } from '#shared/limits/team';
import { REMOTE_SILENT } from './network';
import { BAD_SNAPSHOT, readSnapshot, type Snapshot } from './read-snapshot';
import { isStoreSound, type Store, type Tip } from './store';

/** A snapshot that was skipped is tried again by another version of ctxkit. */
function seenAs(commit: string, isSkipped: boolean): string {
  return isSkipped ? `${commit} ${VERSION}` : commit;
}

/** A file at a time, so that an agent's hook never waits long for the ledger. */
function* removeFiles(ledger: Database, member: string, except = new Set<string>()): Steps {
  for (const name of filesOfMember(ledger, member).keys())
    if (!except.has(name)) yield writeTeam(ledger, () => removeFile(ledger, member, name));
}

export function* dropMembers(ledger: Database, members: string[]): Steps {
  for (const member of members) {
    updateMember(ledger, member, { seen: null });
    yield* removeFiles(ledger, member);
    writeTeam(ledger, () => removeMember(ledger, member));
  }
}

/** The snapshot counts as read only at the end, so that the next sync goes on where a killed one stopped. */
function* keep(ledger: Database, id: string, tip: Tip, { member, names, changed }: Snapshot): Steps {
  writeTeam(ledger, () => {
    updateMember(ledger, id, { person: member.person, shared_at: tip.at, seen: null, problem: null });
    setSuccessors(ledger, id, member.successors);
  });
  yield* removeFiles(ledger, id, names);
  for (const { name, blob, content } of changed)
    yield writeTeam(ledger, () => storeFile(ledger, id, name, blob, content));
  updateMember(ledger, id, { seen: seenAs(tip.id, false) });
}

/** Those that cannot be fetched, with the reason. One bad snapshot fails a whole fetch, so that is then tried in halves. */
async function fetchAll(store: Store, members: string[]): Promise<[member: string, problem: string][]> {
  try {
    if (members.length > 0) await store.fetch(members);
    return [];
  } catch (thrown) {
    const { code, message } = toCtxkitError(thrown);
    if (code === REMOTE_SILENT) throw thrown;
    // It throws if the remote itself is what failed.
    const present = await store.listRemote();
    const left = members.filter((member) => present.has(member));
    if (members.length === 1) return left.map((member) => [member, message]);
    const half = Math.ceil(left.length / 2);
    return [...(await fetchAll(store, left.slice(0, half))), ...(await fetchAll(store, left.slice(half)))];
  }
}

async function requireSoundStore({ repository }: Workspace): Promise<void> {
  if (!(await isStoreSound(repository)))
    throw new CtxkitError('unavailable', 'The copy of the team’s snapshots is damaged.', { code: 'GIT_FAILED' });
}

/** False when it was skipped. What the member shared before then stays. */
async function takeIn(workspace: Workspace, store: Store, id: string, tip: Tip): Promise<boolean> {
  const { ledger } = workspace;
  if (tip.isCommit && tip.at < daysAgo((await workspace.config()).get('retention.history'))) {
    // It is looked at again each time, as the clock or the setting may have been wrong.
    updateMember(ledger, id, { seen: null, problem: 'It has not changed for longer than retention.history.' });
    await inTurns(removeFiles(ledger, id), true);
    return false;
  }
  const about: { person?: string } = {};
  let problem = 'It is damaged: its ref is not a commit.';
  try {
    if (tip.isCommit) {
      const snapshot = await readSnapshot(store, tip.id, filesOfMember(ledger, id), (name) => (about.person = name));
      await inTurns(keep(ledger, id, tip, snapshot), true);
      return true;
    }
  } catch (thrown) {
    const { code, message } = toCtxkitError(thrown);
    if (code !== BAD_SNAPSHOT && code !== 'GIT_FAILED') throw thrown;
    await requireSoundStore(workspace);
    problem = code === BAD_SNAPSHOT ? message : `It is damaged: ${message}`;
  }
  const named = filesOfMember(ledger, id).size > 0 ? {} : about;
  updateMember(ledger, id, { ...named, seen: seenAs(tip.id, true), problem });
  await store.forget([id]);
  return false;
}

async function takeChanged(workspace: Workspace, store: Store, others: Map<string, string>): Promise<number> {
  const { ledger } = workspace;
  const oldest = daysAgo((await workspace.config()).get('retention.history'));
  const known = new Map(teamMembers(ledger).map((member) => [member.id, member]));
  const changed = [...others].filter(([id, commit]) => {
    const { seen, problem = null, shared_at = null } = known.get(id) ?? {};
    return seen !== seenAs(commit, problem !== null) || (problem === null && (shared_at ?? '') < oldest);
  });
  if (changed.length === 0) return 0;
  const before = (await store.tips()).members;
  const absent = changed.flatMap(([id, commit]) => (before.get(id)?.id === commit ? [] : id));
  const failed = new Map(await fetchAll(store, absent));
  if (failed.size > 0) await requireSoundStore(workspace);
  const { members: tips } = await store.tips();
  let taken = 0;
  for (const [id] of changed) {
    const [tip, problem] = [tips.get(id), failed.get(id)];
    if (problem !== undefined) updateMember(ledger, id, { seen: null, problem });
    else if (tip && (await takeIn(workspace, store, id, tip))) taken++;
  }
  return taken;
}

/** Makes the ledger hold what the other members on the remote share. Returns how many of them had changed. */
export async function receive(
  workspace: Workspace,
  store: Store,
  remote: Map<string, string>,
  own: string | undefined,
): Promise<number> {
  const { ledger } = workspace;
  const known = new Set(teamMembers(ledger).map(({ id }) => id));
  const others = new Map([...remote].filter(([id]) => id !== own));
  if (others.size > TEAM_LIMITS.members) {
    throw new CtxkitError(
      'too_large',
      `The remote has ${others.size} members, over the limit of ${TEAM_LIMITS.members}.`,
      {
        hint: 'Remove the refs of clones that are gone, with `git push REMOTE --delete refs/ctxkit/team/ID`.',
      },
    );
  }
  await store.forget([...(await store.tips()).members.keys()].filter((id) => !remote.has(id)));
  await store.markShallow();
  await inTurns(
    dropMembers(
      ledger,
      [...known].filter((id) => !others.has(id)),
    ),
    true,
  );
  const fetched = await takeChanged(workspace, store, others);
  if (forgetFilesWithLostTwins(ledger)) await takeChanged(workspace, store, others);
  return fetched;
}
