export const SPECKIT_LIMITS = {
  /** Paths in the scope of an imported requirement. Beyond it, files are gathered into their folders. */
  scopePaths: 24,
} as const;
