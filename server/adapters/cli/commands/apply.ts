import type { Command } from 'commander';
import { reviewProposal } from '#features/review/changes/proposals/apply';
import { decideProposal } from '#features/review/changes/proposals/decide';
import { isProposedCheck } from '#memory/ledger/check-proposals';
import { expandId } from '#memory/ledger/short-ids';
import { decidedCheck } from '../check-decision';
import { addCommand, daemonOption, textOption, type Call } from '../command';
import type { Outcome } from '../output';
import { appliedOutcome } from '../proposal-output';

async function run(call: Call): Promise<Outcome> {
  const { args, options } = call;
  const workspace = call.workspace();
  const id = expandId(workspace.ledger, ['proposals', 'check_proposals'], args[0] ?? '');
  if (isProposedCheck(workspace.ledger, id))
    return decidedCheck(workspace, id, options.reject === true ? 'reject' : 'apply');
  const version = textOption(call, 'reviewed');
  if (options.reject !== true)
    return appliedOutcome(
      await reviewProposal(workspace, id, {
        version,
        unlock: options.unlock === true,
        copies: options.copies === true || undefined,
      }),
    );
  const { status, ctx_path } = await decideProposal(workspace, id, {
    status: 'rejected',
    version,
    reason: textOption(call, 'reason'),
  });
  return { json: { id, status, ctx_path, conflicts: [], revision: null, audit_id: null }, text: `Rejected ${id}.` };
}

export function register(program: Command): void {
  const description = {
    usage: 'apply <id>',
    summary: 'Approve and apply a proposal; exit 1 unless the file then holds it',
    example: 'ctxkit apply prop_5f2c9a41d07be386',
  };
  addCommand(program, description, run)
    .option('--reject', 'reject it instead')
    .option('--reason <text>', 'why it is rejected; whoever proposes it again is told')
    .option('--copies', 'also change other hosts’ rule files that have the same line')
    .option('--unlock', 'allow changes to locked entries')
    .option('--reviewed <version>', 'refuse unless it is still the version that `proposals show` printed')
    .addOption(daemonOption());
}
