import * as z from 'zod/mini';
import { name, person } from './fields';

/** The dates, the agent and the person that a report covers. */
export const periodQuery = z.object({
  /** An ISO time, or days back such as `7d`. */
  since: z.optional(z.string()),
  /** The same. A date alone includes that whole day, in UTC. */
  until: z.optional(z.string()),
  agent: z.optional(name),
  person: z.optional(person),
});
export type PeriodQuery = z.infer<typeof periodQuery>;

/** `time_zone`, such as `Asia/Kolkata`, says where each week begins. By default it is UTC. */
export const trendQuery = z.extend(periodQuery, { time_zone: z.optional(name) });
export type TrendQuery = z.infer<typeof trendQuery>;
