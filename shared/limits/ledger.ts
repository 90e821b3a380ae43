/** Ledger. */
export const LEDGER_LIMITS = {
  /** Characters in one line of a ledger export that is imported. The file itself has no limit. */
  exportLineCharacters: 32 * 2 ** 20,
} as const;
