import * as z from 'zod/mini';
import { name, paging, person } from './fields';
import { sessionEvent } from './sessions';
import { EVENT_KINDS } from './vocabulary';

export const activityFilter = z.object({
  /** An ISO time, or days back such as `7d`. */
  from: z.optional(z.string()),
  /** The same. A date alone includes that whole day, in UTC. */
  to: z.optional(z.string()),
  /** A `kind` such as `edit`, an `event_type` such as `tool_failure`, or `tool_call` for a call of any kind. */
  type: z.optional(name),
  agent: z.optional(name),
  person: z.optional(person),
  session: z.optional(name),
});
export type ActivityFilter = z.infer<typeof activityFilter>;

export const activityQuery = z.extend(activityFilter, paging(50));
export type ActivityQuery = z.infer<typeof activityQuery>;

const activityEvent = z.extend(z.omit(sessionEvent, { payload: true }), {
  session_id: z.string(),
  session_title: z.nullable(z.string()),
  agent_id: z.nullable(z.string()),
});
export type ActivityEvent = z.infer<typeof activityEvent>;

export const activityFeed = z.object({ events: z.array(activityEvent), total: z.number() });
export type ActivityFeed = z.infer<typeof activityFeed>;

export const activityStats = z.object({
  events: z.number(),
  sessions: z.number(),
  active_sessions: z.number(),
  prompt_count: z.number(),
  tool_call_count: z.number(),
  failure_count: z.number(),
  /** Most frequent first. */
  by_kind: z.array(z.object({ kind: z.enum(EVENT_KINDS), events: z.number() })),
  by_agent: z.array(z.object({ agent_id: z.nullable(z.string()), events: z.number() })),
  /** UTC days that had any event, oldest first. */
  by_day: z.array(z.object({ day: z.string(), events: z.number() })),
});
export type ActivityStats = z.infer<typeof activityStats>;
