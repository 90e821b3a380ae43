import type { Tool } from '../tool';

export const SNAPSHOT_TOOLS: Tool[] = [];
