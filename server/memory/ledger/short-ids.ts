import { unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import type { Database } from '#platform/sqlite';

export type Table = 'sessions' | 'team_sessions' | 'proposals' | 'conflicts' | 'receipts' | 'check_proposals';

/** Only ids that a machine made can be shortened. A session that a person named is never taken for a longer name. */
const SHORT_ID = /^([a-z]+_)?[\da-f]{4}[\da-f-]*$/;
const MOST_NAMED = 5;

/** The one id that starts with these digits, with or without its `prop_`. Any other text comes back as it is. */
export function expandId(ledger: Database, tables: Table[], written: string, unstored: string[] = []): string {
  if (!SHORT_ID.test(written)) return written;
  const stored = tables.flatMap((table) =>
    ledger.column<string>(
      `SELECT id FROM ${table} WHERE id GLOB ? OR id GLOB ? ORDER BY id = ? DESC, id LIMIT ${MOST_NAMED}`,
      `${written}*`,
      `[a-z]*_${written}*`,
      written,
    ),
  );
  const ids = unique([...stored, ...unstored.filter((id) => id.startsWith(written) || id.includes(`_${written}`))]);
  if (ids.includes(written)) return written;
  if (ids.length <= 1) return ids[0] ?? written;
  throw new CtxkitError('invalid', `Several ids start with ${written}.`, {
    hint: `Give more of the one that you mean, such as ${ids.slice(0, MOST_NAMED).join(' or ')}.`,
  });
}

/** Of several repositories, the first whose ledger has this id. */
export function holderOf<Holder extends { ledger: Database }>(
  holders: Iterable<Holder>,
  table: Table,
  id: string,
): Holder | undefined {
  for (const holder of holders) if (holder.ledger.number(`SELECT 1 FROM ${table} WHERE id = ?`, id)) return holder;
  return undefined;
}
