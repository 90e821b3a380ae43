export const CHANGES = '';
