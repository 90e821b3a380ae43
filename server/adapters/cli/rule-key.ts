import { requireFact } from '#features/packs/why';
import type { Workspace } from '#memory/workspace';

/** Reports name a rule as FILE:LINE, so a command takes that in place of its key. */
export async function ruleKey(workspace: Workspace, written: string | undefined): Promise<string | undefined> {
  return written !== undefined && /:\d+$/.test(written) ? requireFact(await workspace.memory(), written).key : written;
}
