import { workingFolder } from '#features/packs/serve-pack';
import { closeSession, openSession, requireSession } from '#memory/ledger/sessions';
import type { Workspace } from '#memory/workspace';
import { currentBranch } from '#memory/workspace/checkouts';
import { syncInBackground } from '#memory/workspace/membership';
import { CtxkitError } from '#platform/errors';
import { newId } from '#platform/ids';
import type { Session, StartSessionInput } from '#shared/sessions';

export function startSession({ ledger, repository }: Workspace, input: StartSessionInput): Session {
  const id = newId('sess');
  const folder = workingFolder(repository, input.working_dir);
  const branch = input.branch ?? currentBranch(repository);
  ledger.write(() =>
    openSession(ledger, {
      id,
      root: repository.root,
      folder,
      branch,
      agent: input.agent_id ?? null,
      agentConfig: input.agent_config,
    }),
  );
  return requireSession(ledger, id);
}

export function endSession({ ledger, repository }: Workspace, id: string): Session {
  ledger.write(() => {
    if (requireSession(ledger, id).status !== 'active')
      throw new CtxkitError('conflict', `Session ${id} has already ended.`);
    closeSession(ledger, id);
  });
  syncInBackground(repository);
  return requireSession(ledger, id);
}
