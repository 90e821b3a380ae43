import type { Workspace } from '#memory/workspace';

export async function playDuplicates(_workspace: Workspace): Promise<void> {}
