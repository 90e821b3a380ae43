export const TEXT_LINK = 'text-accent underline decoration-accent/30 underline-offset-2 hover:decoration-accent';
export const QUIET_LINK = 'underline-offset-2 hover:underline';
export const ROW_LINK = 'block px-4 py-2.5 hover:bg-hover';
/** A row in a list beside its detail. Mark the open one with `aria-current`. */
export const PICKED_ROW = `${ROW_LINK} w-full border-l-2 border-l-transparent pl-3.5 text-left aria-[current=true]:border-l-accent aria-[current=true]:bg-accent-soft`;
