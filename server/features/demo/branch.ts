import type { Workspace } from '#memory/workspace';

export async function playBranch(_workspace: Workspace): Promise<void> {}
