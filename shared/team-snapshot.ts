import * as z from 'zod/mini';
import { TEAM_LIMITS } from './limits/team';
import { EVIDENCE_KINDS, RULE_STATUSES } from './vocabulary';

// All that a member shares about its sessions. A field that is not here can be neither pushed nor read.

/** A reader skips a snapshot of a later format. */
export const SNAPSHOT_FORMAT = 1;

export const NAME_CHARACTERS = 200;
export const KEY_CHARACTERS = 2000;

export const sharedName = z.string().check(z.minLength(1), z.maxLength(NAME_CHARACTERS));
export const sharedKey = z.string().check(z.minLength(1), z.maxLength(KEY_CHARACTERS));
export const sharedTime = z.iso.datetime({ precision: 3 });
const count = z.int().check(z.gte(0), z.lte(1e9));
/** A place in the file's `facts` or `lists`. */
const place = count;

export const anyFormat = z.object({ format: z.int(), person: z.optional(z.unknown()) });

export const memberFile = z.strictObject({
  format: z.literal(SNAPSHOT_FORMAT),
  person: sharedName,
  /** What each wording that is gone has become, with when an agent last had it. Null for one that was removed. */
  successors: z
    .array(z.strictObject({ key: sharedKey, successor: z.nullable(sharedKey), at: z.nullable(sharedTime) }))
    .check(z.maxLength(20_000)),
});
export type MemberFile = z.infer<typeof memberFile>;

const sharedFact = z.strictObject({
  key: sharedKey,
  /** The hash of its wording. Null once no receipt has it. */
  id: z.nullable(z.string().check(z.regex(/^f-[\da-f]{6,32}$/))),
  tokens: count,
  leaves_trace: z.boolean(),
});
export type SharedFact = z.infer<typeof sharedFact>;

const sharedOutcome = z.strictObject({
  fact: place,
  check: z.string().check(z.regex(/^(text|told|[\da-f]{12})$/)),
  event: sharedName,
  call: z.nullable(sharedName),
  at: sharedTime,
  /** Under the check `told`, what ctxkit said to the agent, and whether it then put things right. */
  outcome: z.enum(['followed', 'broken', 'excused', 'blocked', 'reminded', 'repaired', 'unrepaired']),
  step: z.nullable(sharedName),
});

export type SharedOutcome = z.infer<typeof sharedOutcome>;

const sharedCommit = z.strictObject({
  id: z.string().check(z.regex(/^[\da-f]{40,64}$/)),
  branch: z.nullable(sharedName),
  at: sharedTime,
  /** When the next prompt came, which may have turned the session to another branch. */
  next_turn_at: z.nullable(sharedTime),
});
export type SharedCommit = z.infer<typeof sharedCommit>;

const sharedSession = z.strictObject({
  id: sharedName,
  agent: z.nullable(sharedName),
  /** The one that it began on comes first. */
  branches: z.array(sharedName),
  started_at: sharedTime,
  last_seen_at: sharedTime,
  imported_at: z.nullable(sharedTime),
  /** Of one that has expired, only its uses and outcomes are left. */
  state: z.enum(['active', 'completed', 'expired']),
  counts: z.strictObject({ receipts: count, prompts: count, tool_calls: count, failures: count, edits: count }),
  /** The lists of facts that its host loaded, and that ctxkit sent. */
  loaded: place,
  sent: place,
  evidence: z.array(z.tuple([place, z.enum(EVIDENCE_KINDS)])),
  /** The facts that its work reached, and when it last did. */
  uses: z.array(z.tuple([place, sharedTime])),
  outcomes: z.array(sharedOutcome),
  /** The tokens that its main agent had, by source and by what became of them. Null stands for ctxkit. */
  loads: z.array(z.tuple([z.nullable(sharedKey), z.enum(RULE_STATUSES), count])),
  commits: z.array(sharedCommit),
});
export type SharedSession = z.infer<typeof sharedSession>;

export const sessionsFile = z
  .strictObject({
    facts: z.array(sharedFact).check(z.maxLength(50_000)),
    /** Most sessions are loaded with the same facts, so each list is written once. */
    lists: z.array(z.array(place).check(z.maxLength(50_000))),
    sessions: z.array(sharedSession).check(z.maxLength(TEAM_LIMITS.fileSessions)),
  })
  .check(
    z.refine(({ facts, lists, sessions }) => {
      const isFact = (fact: number): boolean => fact < facts.length;
      const isWhole = ({ loaded, sent, evidence, uses, outcomes }: SharedSession): boolean =>
        Math.max(loaded, sent) < lists.length &&
        [...evidence, ...uses].every(([fact]) => isFact(fact)) &&
        outcomes.every(({ fact }) => isFact(fact));
      return lists.every((list) => list.every(isFact)) && sessions.every(isWhole);
    }, 'it names a fact that it does not hold'),
  );
export type SessionsFile = z.infer<typeof sessionsFile>;
