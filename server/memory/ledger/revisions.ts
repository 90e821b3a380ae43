import { fromStored, type Database } from '#platform/sqlite';
import { now } from '#platform/time';
import type { EntryFields } from '#shared/ctx';
import type { FactSummary } from '#shared/packs';
import { fieldsOf } from '../catalog/queries';
import { leavesTrace, type Fact } from '../fact';

/** What a wording's later actions are matched against, beside its files and commands. */
export type Signs = Pick<Fact, 'names' | 'check'>;

function recountUntold(ledger: Database, id: string, change: 1 | -1): void {
  ledger.run(
    `UPDATE receipts SET untold_facts = untold_facts + @change, untold_tokens = untold_tokens + @change * tokens
     FROM revisions WHERE revisions.id = @id AND receipts.id IN (SELECT receipt_id FROM deliveries WHERE fact_id = @id AND NOT used)`,
    { id, change },
  );
}

/** Stores a wording once, so that a receipt still reads after its fact has changed. */
export function keepRevision(ledger: Database, catalog: Database, fact: Fact): void {
  const { id, names, check } = fact;
  const signs = (names ?? check) ? JSON.stringify({ names, check } satisfies Signs) : null;
  const traces = { signs, leaves_trace: Number(leavesTrace(fact)) };
  const kept = ledger.get<typeof traces>('SELECT signs, leaves_trace FROM revisions WHERE id = ?', id);
  // They also depend on which files exist, and on how well this version of ctxkit reads.
  if (kept && (kept.signs !== signs || kept.leaves_trace !== traces.leaves_trace))
    ledger.run('UPDATE revisions SET signs = @signs, leaves_trace = @leaves_trace WHERE id = @id', { ...traces, id });
  if (kept && kept.leaves_trace !== traces.leaves_trace) recountUntold(ledger, id, traces.leaves_trace ? -1 : 1);
  if (kept) return;
  const fields = fieldsOf(catalog, fact.id);
  const { content, tokens } = fact.asWritten ?? fact;
  ledger.insert('revisions', {
    id,
    ...traces,
    key: fact.key,
    source: fact.source,
    section: fact.section,
    entry_id: fact.entryId,
    context: fact.context,
    content,
    tokens,
    locked: Number(fact.locked),
    items: JSON.stringify(fact.items),
    commands: JSON.stringify(fact.commands),
    fields: fields && JSON.stringify(fields),
    first_seen_at: now(),
  });
}

/** With a `line` from the delivery or miss, these columns make a `RevisionRow`. */
export const REVISION_COLUMNS = 'revisions.id, key, source, section, entry_id, context, content, tokens, locked';

export type RevisionRow = Omit<FactSummary, 'locked'> & { locked: number };

export function revisionSummary(row: RevisionRow): FactSummary {
  const { id, key, source, line, section, entry_id, context, content, tokens, locked } = row;
  return { id, key, source, line, section, entry_id, context, content, tokens, locked: locked === 1 };
}

/** The served wordings whose ids start so. */
export function revisionsWithIdStart(
  ledger: Database,
  start: string,
): { id: string; key: string; fields: EntryFields | null }[] {
  const sql = "SELECT id, key, coalesce(fields, 'null') FROM revisions WHERE id >= ? AND id < ? ORDER BY id";
  const rows = ledger.tuples<[string, string, string]>(sql, start, `${start}g`);
  return rows.map(([id, key, fields]) => ({ id, key, fields: fromStored(fields) }));
}

/** Every wording of a file's rules that was served, the latest first. */
export function servedRules(
  ledger: Database,
  source: string,
): Pick<Fact, 'id' | 'key' | 'source' | 'context' | 'content'>[] {
  const sql = "SELECT id, key, source, context, content FROM revisions WHERE source = ? AND section = 'rules'";
  return ledger.all(`${sql} ORDER BY first_seen_at DESC`, source);
}

/** Undefined for a wording that was never served. */
export function firstSeenAt(ledger: Database, id: string): string | undefined {
  return ledger.column<string>('SELECT first_seen_at FROM revisions WHERE id = ?', id)[0];
}
