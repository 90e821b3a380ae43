import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { importSpecs } from '#features/integrations/speckit/sync';
import type { Workspace } from '#memory/workspace';
import { WORKSPACE_CONFIG } from '#memory/workspace/config';
import { daysAgo, withClock } from '#platform/time';
import { commit, commitNew, write } from './files';
import { LATER_TASK, SPEC_FILES, TASKS_PATH } from './sample/specs';

const IMPORTED_DAYS_AGO = 14;

/** A constitution and one feature are imported. The feature then gains a file, which leaves a sync to do. */
export async function playSpeckit(workspace: Workspace): Promise<void> {
  const { root } = workspace.repository;
  write(root, SPEC_FILES);
  appendFileSync(join(root, WORKSPACE_CONFIG), '\nspeckit:\n  enabled: true\n');
  workspace.invalidate();
  let time = Date.parse(daysAgo(IMPORTED_DAYS_AGO));
  await withClock(
    () => (time += 1000),
    () => importSpecs(workspace, { dry_run: false, unlock: false }),
  );
  const paths = ['.ctx', '.specify', 'specs', '.ctxl/speckit', '.ctxl/history', WORKSPACE_CONFIG];
  await commitNew(root, IMPORTED_DAYS_AGO, 'Specify task search', paths);

  appendFileSync(join(root, TASKS_PATH), LATER_TASK);
  await commit(root, IMPORTED_DAYS_AGO - 1, 'Plan rebuilding the search index', [TASKS_PATH]);
  workspace.invalidate();
}
