import type { Workspace } from '#memory/workspace';

export async function playSpeckit(_workspace: Workspace): Promise<void> {}
