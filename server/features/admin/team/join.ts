import { ownSessions } from '#memory/ledger/team/own';
import type { Workspace } from '#memory/workspace';
import { readMembership, saveMembership } from '#memory/workspace/membership';
import { CtxkitError, toCtxkitError } from '#platform/errors';
import { newId } from '#platform/ids';
import type { JoinTerms, SyncResult } from '#shared/team';
import type { Attendance } from './network';
import { findRemote, remoteNames, shownUrl, type Remote } from './remote';
import { inTurn, sharerOf, syncNow } from './sync';

const TERMS = {
  shared: [
    'Your name in git, and each session’s id, agent, branches, commit ids, times, and numbers of prompts and tool calls',
    'Which facts each session was given, by key, with their evidence and whether their checks held',
    'The text that your waiting proposals would write and replace, and your decisions on proposals, with the note of a rejection',
  ],
  never_shared: [
    'Prompts, answers, command lines, output, and the names of the files that an agent read or edited',
    'A proposal’s title and reason, which may quote a prompt',
    'Anything from or for a file that git does not track, such as CLAUDE.local.md',
  ],
  when: 'Now, when a session ends, and every minute while the dashboard is open. `ctxkit team leave` removes it again.',
};

/** The remote that a clone has joined, if no other is named. It may have moved since. */
async function remoteToJoin({ repository }: Workspace, written: string | undefined): Promise<Remote> {
  const joined = readMembership(repository);
  const remote = await findRemote(repository, written ?? (joined?.isLeaving ? undefined : joined?.remote), 'push');
  if (!joined?.mayHavePushed || joined.isLeaving || joined.remote === remote.name || joined.url === remote.url)
    return remote;
  throw new CtxkitError('conflict', `This clone has joined the team at ${shownUrl(joined.url)}.`, {
    hint: 'Run `ctxkit team leave` first.',
  });
}

/** It contacts nobody. */
export async function termsOfJoining(workspace: Workspace, written: string | undefined): Promise<JoinTerms> {
  const [{ name, url }, sharer] = [await remoteToJoin(workspace, written), sharerOf(workspace)];
  return {
    remote: shownUrl(name),
    url: shownUrl(url),
    person: sharer.person,
    sessions: ownSessions(workspace.ledger, sharer).length,
    readers: `Everyone who can read ${shownUrl(url)}. If that repository is public, so is what you share.`,
    ...TERMS,
  };
}

/** For a request, which may choose among the clone's remotes but not bring an address of its own. */
export async function requireOwnRemote({ repository }: Workspace, name: string | undefined): Promise<void> {
  if (name !== undefined && !(await remoteNames(repository)).includes(name))
    throw new CtxkitError('not_found', `There is no remote ${name}.`, { code: 'NO_REMOTE' });
}

/** `url` is the one that the person was shown. */
export function joinTeam(
  workspace: Workspace,
  { remote: written, url }: { remote?: string; url: string },
  attendance: Attendance,
): Promise<SyncResult> {
  const { repository } = workspace;
  return inTurn(repository, async () => {
    const remote = await remoteToJoin(workspace, written);
    if (shownUrl(remote.url) !== url)
      throw new CtxkitError('conflict', `The remote is at ${shownUrl(remote.url)}, which is not what you agreed to.`);
    const joined = readMembership(repository);
    const { member = newId('member').slice('member_'.length), mayHavePushed = false } = joined ?? {};
    const unfinished = joined?.isLeaving && mayHavePushed ? [{ name: joined.remote, url: joined.url }] : [];
    const leftBehind = [...(joined?.leftBehind ?? []), ...unfinished].filter((old) => shownUrl(old.url) !== url);
    saveMembership(repository, {
      member,
      remote: remote.name,
      url: remote.url,
      mayHavePushed,
      isLeaving: false,
      leftBehind,
    });
    return syncNow(workspace, { attendance }).catch((thrown: unknown) => {
      const { kind, code, message, hint } = toCtxkitError(thrown);
      const stays = 'You have joined, so a later sync will share your sessions unless you run `ctxkit team leave`.';
      throw new CtxkitError(kind, message, { code, hint: `${hint ?? ''} ${stays}`.trim(), cause: thrown });
    });
  });
}
