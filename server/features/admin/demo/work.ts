import type { Workspace } from '#memory/workspace';
import { daysAgo } from '#platform/time';
import { commitNew, write } from './files';
import { pmFiles } from './pm-files';
import { ITEMS } from './sample/tracker';

/** A pm tracker with an epic under way, in which one item is blocked and has been handed off. */
export async function playWork(workspace: Workspace): Promise<void> {
  const { root } = workspace.repository;
  write(root, { '.agents/pm/settings.json': '{ "id_prefix": "tf-", "item_format": "toon" }\n' });
  for (const [id, steps] of Object.entries(ITEMS)) {
    const dated = steps.map((step) => ({ ...step, ts: daysAgo(step.days) }));
    write(root, pmFiles(id, dated));
  }
  await commitNew(root, 14, 'Track the work beside the code', ['.agents/pm']);
  workspace.invalidate();
}
