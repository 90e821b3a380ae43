import type { Tool } from '../tool';

export const OPTIMIZE_TOOLS: Tool[] = [];
