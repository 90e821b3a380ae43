import type { Tool } from '../tool';

export const PULL_REQUEST_TOOLS: Tool[] = [];
