/** Spec-kit. @unlisted */
export const SPECKIT_LIMITS = {
  /** Paths in the scope of an imported requirement. Beyond it, files are gathered into their folders. */
  scopePaths: 24,
  /** Share of a pack for the requirements of features that the request does not name. */
  requirementsShare: 0.25,
} as const;
