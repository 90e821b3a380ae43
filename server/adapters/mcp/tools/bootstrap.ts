import type { Tool } from '../tool';

export const BOOTSTRAP_TOOLS: Tool[] = [];
