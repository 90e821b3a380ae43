import { groupBy, perObject } from '#platform/collections';
import { quickHash } from '#platform/ids';
import type { Database } from '#platform/sqlite';
import { now } from '#platform/time';
import { VIA_HOST } from '#shared/vocabulary';
import { wordingOf, type Fact } from '../fact';

/**
 * `greeted`: the agent has had the opening lines. `owed`: its start came before the index was ready, or did not fit.
 * `loaded`: a rule file that its host has read. `task`: what a subagent is about to be asked.
 * `unanswered`: a prompt that came before the index was ready. `told`: a file whose problem the person has been shown.
 * `compacted`: it has not yet been given what follows a compaction.
 * `guessed`: rule files that its host has yet to confirm. `skipped`: one that its host does not give it.
 * `running`: a subagent at work, whose calls its host reports as this agent's.
 * `call` and `boundary`: fingerprints of recent events. `untold`: a break of which it has yet to be reminded.
 * `private`: a call in its session was about a file that is never logged.
 * `read`: the size of its transcript when that was last read.
 */
export type Topic =
  | 'greeted'
  | 'owed'
  | 'compacted'
  | 'loaded'
  | 'guessed'
  | 'skipped'
  | 'running'
  | 'task'
  | 'unanswered'
  | 'told'
  | 'call'
  | 'boundary'
  | 'untold'
  | 'private'
  | 'read';

interface HeldFact {
  key: string;
  fact_id: string;
  wording: string;
  via: string;
}

const OWN = 'session_id = ? AND subagent = ?';

/** An import hands the same facts to hundreds of agents. */
const wordingHash = perObject((fact: Fact) => quickHash(wordingOf(fact)));

/** What hooks remember about one agent: a session's main agent, or one of its subagents. */
export class AgentState {
  private readonly ledger: Database;
  private readonly owner: [session: string, subagent: string];

  constructor(ledger: Database, session: string, subagent: string | null) {
    this.ledger = ledger;
    this.owner = [session, subagent ?? ''];
  }

  hold(facts: Fact[], via: string): void {
    const sql = 'INSERT OR REPLACE INTO held_facts VALUES (?, ?, ?, ?, ?, ?)';
    for (const fact of facts) this.ledger.run(sql, ...this.owner, fact.key, fact.id, wordingHash(fact), via);
  }

  /** Returns a function that says how the agent already has a fact, as it stands now or from a copy elsewhere. */
  holdings(): (fact: Fact, isCopy: (key: string) => boolean) => 'ALREADY_SENT' | 'HOST_LOADED' | null {
    const rows = this.ledger.all<HeldFact>(
      `SELECT key, fact_id, wording, via FROM held_facts WHERE ${OWN}`,
      ...this.owner,
    );
    const byKey = new Map(rows.map((row) => [row.key, row]));
    const byWording = groupBy(rows, ({ wording }) => wording);
    return (fact, isCopy) => {
      const own = byKey.get(fact.key);
      const held =
        own ?? (rows.length > 0 ? byWording.get(wordingHash(fact))?.findLast(({ key }) => isCopy(key)) : undefined);
      if (!held || (own && own.fact_id !== fact.id)) return null;
      return held.via === VIA_HOST ? 'HOST_LOADED' : 'ALREADY_SENT';
    };
  }

  /** The agent has been told that this fact no longer holds. */
  release(key: string): void {
    this.ledger.run(`DELETE FROM held_facts WHERE ${OWN} AND key = ?`, ...this.owner, key);
  }

  releaseSent(): void {
    this.ledger.run(`DELETE FROM held_facts WHERE ${OWN} AND via != ?`, ...this.owner, VIA_HOST);
  }

  /** Its host turned out not to have loaded these. */
  releaseLoaded(facts: Fact[]): void {
    const sql = `DELETE FROM held_facts WHERE ${OWN} AND key = ? AND via = ?`;
    for (const { key } of facts) this.ledger.run(sql, ...this.owner, key, VIA_HOST);
  }

  heldIds(): Set<string> {
    return new Set(this.ledger.column<string>(`SELECT fact_id FROM held_facts WHERE ${OWN}`, ...this.owner));
  }

  /** Compaction drops all that hooks and the host had put in the context window. */
  forgetContext(): void {
    this.ledger.run(`DELETE FROM held_facts WHERE ${OWN}`, ...this.owner);
    this.clear('greeted');
    this.clear('loaded');
    this.clear('guessed');
  }

  /** Oldest first. */
  notes(topic: Topic, since = ''): string[] {
    const sql = `SELECT value FROM hook_notes WHERE ${OWN} AND topic = ? AND at >= ? ORDER BY rowid`;
    return this.ledger.column<string>(sql, ...this.owner, topic, since);
  }

  note(topic: Topic, value = '', at = now()): void {
    this.ledger.run('INSERT INTO hook_notes VALUES (?, ?, ?, ?, ?)', ...this.owner, topic, value, at);
  }

  /** Removes one note that has this value. */
  drop(topic: Topic, value: string): void {
    const first = `SELECT min(rowid) FROM hook_notes WHERE ${OWN} AND topic = ? AND value = ?`;
    this.ledger.run(`DELETE FROM hook_notes WHERE rowid = (${first})`, ...this.owner, topic, value);
  }

  /** Whether there were any. */
  clear(topic: Topic): boolean {
    return this.ledger.run(`DELETE FROM hook_notes WHERE ${OWN} AND topic = ?`, ...this.owner, topic).changes > 0;
  }
}
