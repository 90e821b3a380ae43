const KIB = 2 ** 10;

/** Work checks. */
export const CHECK_LIMITS = {
  /** Bytes in a packet or a manifest, and the largest byte budget. */
  packetBytes: 256 * KIB,
  /** Bytes in the smallest byte budget. @unlisted */
  leastBudgetBytes: 512,
  /** Sections in a freshness packet. */
  freshnessSections: 256,
  /** Different sources in a freshness packet. */
  freshnessSources: 1024,
  /** Bytes in a file that a freshness packet depends on, and in all the fields that an evidence packet binds. */
  evidenceBytes: 8 * KIB * KIB,
  /** Claims in a witness packet. */
  claims: 512,
  /** Criteria in an evidence packet. */
  criteria: 128,
  /** Bindings of criteria to fields in an evidence packet. */
  evidenceBindings: 512,
} as const;
