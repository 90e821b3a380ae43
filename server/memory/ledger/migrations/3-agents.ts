export const AGENTS = '';
