import type { Workspace } from '#memory/workspace';

export async function playPlanning(_workspace: Workspace): Promise<void> {}
