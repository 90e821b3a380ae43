import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { isLargeRefresh } from '#memory/catalog/deadline';
import { catalogExists } from '#memory/catalog/open';
import { findSession } from '#memory/ledger/sessions';
import { Workspace } from '#memory/workspace';
import { ensureStateFolder, type Repository } from '#memory/workspace/repository';
import { packagePath } from '#platform/package';
import { waitForLock } from '#platform/process-lock';
import { isBusy } from '#platform/sqlite';
import type { AgentEvent } from '../agents/events';
import { logHookProblem } from '../agents/hook-log';

const HOOK_WAIT_MS = 100;
const TURN_WAIT_MS = 30_000;
const SWEEP_REUSE_MS = 5000;

/** The folder that this event's proposals may go to. Null when the settings want none, or there can be none. */
export async function upkeepScope(
  workspace: Workspace,
  { host, session, happening }: AgentEvent,
): Promise<string | null> {
  const config = (await workspace.config()).for(host);
  const isEnd = happening.type === 'end';
  const isWanted = config.get(isEnd ? 'hooks.sessionEnd.propose_final_update' : 'auto_update.proposal_on_complete');
  if (!isWanted || !config.get('auto_update.enabled')) return null;
  const { ledger } = workspace;
  const worked = "SELECT 1 FROM events WHERE session_id = ? AND kind IN ('edit', 'run') LIMIT 1";
  const isAdrift = async (): Promise<boolean> =>
    (await workspace.memory()).catalog.number("SELECT 1 FROM links WHERE kind = 'gone' LIMIT 1") === 1;
  if (!findSession(ledger, session) || !(ledger.number(worked, session) || (await isAdrift()))) return null;
  const staysInFolder = isEnd && config.get('hooks.sessionEnd.propose_scope') === 'cwd';
  return staysInFolder ? (findSession(ledger, session)?.working_dir ?? '') : '';
}

/** Hands the work to a detached process, so that the agent does not wait for it. */
export async function startUpkeep(repository: Repository, event: AgentEvent, deadline: number): Promise<void> {
  if (!catalogExists(repository)) return;
  const workspace = new Workspace(repository, { reach: 'known', lockTimeoutMs: HOOK_WAIT_MS, deadline });
  const scope = await upkeepScope(workspace, event)
    .catch((error: unknown) => {
      // The next turn tries again.
      if (isLargeRefresh(error) || isBusy(error)) return null;
      throw error;
    })
    .finally(() => workspace.close());
  if (scope === null) return;
  const args = [packagePath('dist', 'hook.cjs'), 'upkeep', event.session, scope];
  spawn(process.execPath, args, { cwd: repository.root, detached: true, stdio: 'ignore', windowsHide: true }).unref();
}

/** The detached process. They take turns, so that two cannot each open a proposal for one file. */
export async function runUpkeep(repository: Repository, session: string, scope: string): Promise<void> {
  const lock = await waitForLock(join(ensureStateFolder(repository, 'worktree'), 'upkeep.lock'), TURN_WAIT_MS);
  if (!lock) return;
  const workspace = new Workspace(repository, { reuseMs: SWEEP_REUSE_MS });
  try {
    const { proposeAfterWork } = await import('./auto-update');
    for (const problem of await proposeAfterWork(workspace, session, scope))
      logHookProblem(repository, `upkeep: ${problem}`);
  } finally {
    workspace.close();
    lock.release();
  }
}
