import type { Tool } from '../tool';

export const PLAN_TOOLS: Tool[] = [];
