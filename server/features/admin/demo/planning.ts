import { join } from 'node:path';
import type { Workspace } from '#memory/workspace';
import { commitNew, write } from './files';
import { PLANNING_FILES } from './sample/planning';

/** A GSD tree of six phases, with the last plan of the last one still to do. */
export async function playPlanning(workspace: Workspace): Promise<void> {
  const { root } = workspace.repository;
  write(join(root, '.planning'), PLANNING_FILES);
  await commitNew(root, 13, 'Keep the roadmap, plans and summaries with the code', ['.planning']);
  workspace.invalidate();
}
