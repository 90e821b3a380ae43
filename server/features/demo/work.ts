import type { Workspace } from '#memory/workspace';

export async function playWork(_workspace: Workspace): Promise<void> {}
