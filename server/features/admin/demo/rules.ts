import type { Workspace } from '#memory/workspace';
import { playSession } from './activity';
import { commit, edit } from './files';
import { AFTER_REWORDING, BEFORE_REWORDING, CHECKLIST } from './sample/rules';

/** Four weeks of commits, some of which break CLAUDE.md, with its checklist reworded half way. */
export async function playRules(workspace: Workspace): Promise<void> {
  const { root } = workspace.repository;
  for (const session of BEFORE_REWORDING) await playSession(workspace, session);
  edit(root, 'CLAUDE.md', CHECKLIST.before, CHECKLIST.after);
  await commit(root, 15, 'Say when the checklist is due', ['CLAUDE.md']);
  workspace.invalidate();
  for (const session of AFTER_REWORDING) await playSession(workspace, session);
}
