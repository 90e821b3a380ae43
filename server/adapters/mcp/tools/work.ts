import type { Tool } from '../tool';

export const WORK_TOOLS: Tool[] = [];
