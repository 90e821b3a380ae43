import type { Workspace } from '#memory/workspace';

export async function playDrift(_workspace: Workspace): Promise<void> {}
