import { logEvent } from '#features/observe/agents/log-event';
import { endSession, startSession } from '#features/observe/sessions/sessions';
import { servePack } from '#features/packs/serve-pack';
import { reviewProposal } from '#features/review/changes/proposals/apply';
import { decideProposal } from '#features/review/changes/proposals/decide';
import { propose } from '#features/review/changes/proposals/propose';
import { listSessions } from '#memory/ledger/reports/sessions';
import type { Workspace } from '#memory/workspace';
import { HOUR_MS, withClock } from '#platform/time';
import type { ProposeInput } from '#shared/proposals';
import { APPLIED, REFRESH_LOCK, REJECTED, RIVALS, WAITING } from './sample/changes';

function hoursAgo(hours: number, work: () => Promise<unknown>): Promise<void> {
  let time = Date.now() - hours * HOUR_MS;
  return withClock(() => (time += 1000), work);
}

async function proposeNew(workspace: Workspace, input: ProposeInput): Promise<string> {
  return (await propose(workspace, input)).id ?? '';
}

/** Proposes as the session that began with these words, at the time that it ended. */
async function proposeFrom(workspace: Workspace, opening: string, input: ProposeInput): Promise<void> {
  const [session] = listSessions(workspace.ledger, { text: opening, limit: 1, offset: 0 }).sessions;
  const hours = session ? (Date.now() - Date.parse(session.last_seen_at)) / HOUR_MS : 0;
  await hoursAgo(hours, () => propose(workspace, { ...input, session: session?.id }));
}

/** A past, a queue and a conflict, made by calling the same features that agents and reviewers do. */
export async function playChanges(workspace: Workspace): Promise<void> {
  for (const { hours, proposal } of APPLIED) {
    await hoursAgo(hours, async () => reviewProposal(workspace, await proposeNew(workspace, proposal), {}));
  }
  await hoursAgo(30, async () =>
    decideProposal(workspace, await proposeNew(workspace, REJECTED.proposal), {
      status: 'rejected',
      reason: REJECTED.reason,
    }),
  );
  await hoursAgo(20, () => propose(workspace, WAITING));
  for (const { hours, agent, branch, prompt, edit, proposal } of RIVALS) {
    await hoursAgo(hours, async () => {
      const { id: session } = startSession(workspace, { agent_id: agent, branch });
      await servePack(workspace, { request: prompt, files: [edit], session, preview: false }, 'cli');
      await logEvent(workspace, session, {
        event_type: 'tool_success',
        tool_name: 'Edit',
        tool_input: { file_path: edit },
      });
      await propose(workspace, { ...proposal, session, branch });
      endSession(workspace, session);
    });
  }
  await proposeFrom(workspace, 'Refresh fails', REFRESH_LOCK);
}
