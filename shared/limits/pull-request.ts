/** Pull requests. */
export const PULL_REQUEST_LIMITS = {
  /** Bytes in the Markdown of `ctxkit pr`, besides any prompts that were asked for. @unlisted */
  pullRequestBytes: 3900,
  /** Bytes in the Markdown of `ctxkit pr --full`. GitHub takes 65,536 characters, which leaves room for the author's own words. @unlisted */
  pullRequestFullBytes: 60_000,
  /** Latest commits of a branch that `ctxkit pr` reads. */
  pullRequestCommits: 1000,
  /** Latest sessions of a branch that `ctxkit pr` describes. Broken rules are counted over all of them. */
  pullRequestSessions: 100,
  /** Contracts, and facts that name a changed file, that `ctxkit pr` weighs. */
  pullRequestFacts: 5000,
  /** Characters of one fact or decision in the Markdown of `ctxkit pr`. @unlisted */
  pullRequestShortCharacters: 160,
  /** Characters of one fact or decision in the Markdown of `ctxkit pr --full`. @unlisted */
  pullRequestFactCharacters: 400,
  /** Characters of one prompt in the Markdown, so that a pasted log leaves room for the other prompts. @unlisted */
  pullRequestPromptCharacters: 4000,
  /** Characters of the request that opened a session, in `ctxkit pr`. @unlisted */
  pullRequestOpeningCharacters: 160,
  /** `.ctx` files named in a commit's `Ctxkit-Files` trailer. The rest are counted. @unlisted */
  trailerFiles: 50,
} as const;
