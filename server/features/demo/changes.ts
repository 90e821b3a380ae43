import type { Workspace } from '#memory/workspace';

export async function playChanges(_workspace: Workspace): Promise<void> {}
