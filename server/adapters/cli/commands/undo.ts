import type { Command } from 'commander';
import { undo } from '#features/review/changes/history/undo';
import { isProposedCheck } from '#memory/ledger/check-proposals';
import { expandId } from '#memory/ledger/short-ids';
import { decidedCheck } from '../check-decision';
import { addCommand, type Call } from '../command';
import type { Outcome } from '../output';

async function run({ args: [written], options, workspace: open }: Call): Promise<Outcome> {
  const workspace = open();
  const id = written && expandId(workspace.ledger, ['proposals', 'conflicts', 'check_proposals'], written);
  if (id && isProposedCheck(workspace.ledger, id)) return decidedCheck(workspace, id, 'undo');
  const result = await undo(workspace, id, { unlock: options.unlock === true });
  return {
    json: result,
    text: `Took it back in revision ${result.revision} of ${result.ctx_path}. ${result.id} is now ${result.status}.`,
  };
}

export function register(program: Command): void {
  const description = {
    usage: 'undo [id]',
    summary: 'Take back the last write, or that of a proposal, conflict or revision',
    example: 'ctxkit undo',
  };
  addCommand(program, description, run).option('--unlock', 'allow changes to locked entries');
}
