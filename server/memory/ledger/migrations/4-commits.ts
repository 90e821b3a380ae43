export const COMMITS = '';
