import type { Database } from '#platform/sqlite';
import { now } from '#platform/time';
import type { FactSummary } from '#shared/packs';
import { fieldsOf } from '../catalog/queries';
import type { Fact } from '../fact';

/** Stores a wording once, so that a receipt still reads after its fact has changed. */
export function keepRevision(ledger: Database, catalog: Database, fact: Fact): void {
  if (ledger.number('SELECT 1 FROM revisions WHERE id = ?', fact.id)) return;
  const fields = fieldsOf(catalog, fact.id);
  ledger.run(
    `INSERT INTO revisions (id, key, source, section, entry_id, context, content, tokens, locked, items, commands, fields, first_seen_at)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    ...[fact.id, fact.key, fact.source, fact.section, fact.entryId, fact.context, fact.content, fact.tokens],
    ...[
      Number(fact.locked),
      JSON.stringify(fact.items),
      JSON.stringify(fact.commands),
      fields && JSON.stringify(fields),
      now(),
    ],
  );
}

/** With a `line` from the delivery or miss, these columns make a `RevisionRow`. */
export const REVISION_COLUMNS = 'revisions.id, key, source, section, entry_id, context, content, tokens, locked';

export type RevisionRow = Omit<FactSummary, 'locked'> & { locked: number };

export function revisionSummary(row: RevisionRow): FactSummary {
  const { id, key, source, line, section, entry_id, context, content, tokens, locked } = row;
  return { id, key, source, line, section, entry_id, context, content, tokens, locked: locked === 1 };
}
