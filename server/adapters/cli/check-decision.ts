import { decideCheck } from '#features/review/proposed-checks/decide';
import type { Workspace } from '#memory/workspace';
import type { CheckDecision } from '#shared/check-proposals';
import type { Outcome } from './output';

export async function decidedCheck(workspace: Workspace, id: string, decision: CheckDecision): Promise<Outcome> {
  const proposal = await decideCheck(workspace, id, decision);
  const where = proposal.status === 'applied' ? ' It is in .ctxl/checks.yaml.' : '';
  return { json: proposal, text: `${proposal.id} is now ${proposal.status}.${where}` };
}
