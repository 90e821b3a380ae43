export const TEXT_LINK = 'text-accent underline decoration-accent/30 underline-offset-2 hover:decoration-accent';
export const QUIET_LINK = 'underline-offset-2 hover:underline';
export const ROW_LINK = 'block px-4 py-2.5 hover:bg-hover';
