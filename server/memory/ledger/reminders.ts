import { sanitize } from '#platform/secrets';
import type { Database } from '#platform/sqlite';
import { now } from '#platform/time';
import type { AgentId } from './events';
import { REASON_CHARACTERS } from './outcomes';

/** One condition of a fact's check, and the file at which it failed, if there is one that may be named. */
export interface Fault {
  key: string;
  condition: number;
  path: string | null;
  reason: string;
}

export interface NewReminder extends Fault {
  kind: 'reminded' | 'blocked';
  /** The action that it is about. */
  event: string;
  /** When the agent was told. */
  at: string;
  /** Whether later calls can show that the agent put it right. */
  isRepairable: boolean;
}

/** It takes its session and call from the event. */
export function addReminder(ledger: Database, reminder: NewReminder): void {
  const { key, event, kind, at, condition, path, reason, isRepairable } = reminder;
  const values = { key, event, now: now() };
  ledger.run(
    `INSERT OR IGNORE INTO reminders
     SELECT @key, events.id, @kind, session_id, subagent, agent_id, call_id, @at, @now, @reason,
       iif(call_id IS NULL, NULL, summary), @condition, @path, @repaired
     FROM events JOIN sessions ON sessions.id = session_id WHERE events.id = @event`,
    {
      ...values,
      kind,
      at,
      condition,
      path,
      reason: sanitize(reason, REASON_CHARACTERS),
      repaired: isRepairable ? 0 : null,
    },
  );
  // A rule that stopped an agent has come up, though it has no outcome.
  if (kind === 'blocked')
    ledger.run(
      `INSERT OR IGNORE INTO uses SELECT key, session_id, agent, at, @now, 0 FROM reminders WHERE key = @key AND event_id = @event`,
      values,
    );
}

export function wasTold(ledger: Database, { session, subagent }: AgentId, fault: Fault, since: string): boolean {
  const sql =
    'SELECT 1 FROM reminders WHERE session_id = ? AND at >= ? AND subagent IS ? AND key = ? AND condition = ?';
  return ledger.number(sql, session, since, subagent, fault.key, fault.condition) === 1;
}

const THIS_TURN = `session_id = @session
  AND at >= coalesce((SELECT max(at) FROM events WHERE session_id = @session AND kind = 'prompt'), '')`;

/** Whether the agent has been sent back to work since the user last spoke. */
export function wasSentBack(ledger: Database, session: string): boolean {
  return (
    ledger.number(`SELECT 1 FROM reminders WHERE ${THIS_TURN} AND kind = 'blocked' AND call_id IS NULL`, {
      session,
    }) === 1
  );
}

export type Unrepaired = Fault & { event: string };

/** Only those since the user last spoke: what is done after that answers the user, and not the reminder. */
export function unrepairedReminders(ledger: Database, session: string): Unrepaired[] {
  const open = 'FROM reminders WHERE is_repaired = 0 AND';
  // Most sessions have none, and the search for the last prompt reads many events.
  if (ledger.number(`SELECT 1 ${open} session_id = ?`, session) !== 1) return [];
  return ledger.all(`SELECT key, event_id AS event, condition, path, reason ${open} ${THIS_TURN}`, { session });
}

export function markRepaired(ledger: Database, { key, event }: Unrepaired): void {
  ledger.run("UPDATE reminders SET is_repaired = 1 WHERE key = ? AND event_id = ? AND kind = 'reminded'", key, event);
}

/** For a call that ran although it was refused. It can then be recorded as any other. */
export function withdrawBlock(ledger: Database, session: string, event: string): void {
  const sql = "DELETE FROM reminders WHERE session_id = ? AND event_id = ? AND kind = 'blocked'";
  if (ledger.run(sql, session, event).changes > 0) ledger.run('DELETE FROM events WHERE id = ?', event);
}
