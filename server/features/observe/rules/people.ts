import { peopleWithSessions, teamMembers } from '#memory/ledger/team/members';
import { readSyncState } from '#memory/ledger/team/state';
import { compareText, unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import type { Database } from '#platform/sqlite';
import { clip } from '#platform/text';

/** A mistyped name would pass for someone who did nothing. A member who has no session yet is known. */
export function requirePerson(ledger: Database, name: string | undefined): void {
  if (name === undefined) return;
  const members = [readSyncState(ledger), ...teamMembers(ledger)].flatMap((member) => member?.person ?? []);
  if (members.includes(name)) return;
  const names = unique([...peopleWithSessions(ledger), ...members]).sort(compareText);
  if (names.includes(name)) return;
  throw new CtxkitError('invalid', `Nobody here is named "${clip(name, 200)}".`, {
    code: 'UNKNOWN_PERSON',
    hint: names.length === 0 ? 'No session has a person’s name yet.' : `The names are: ${names.join(', ')}.`,
  });
}
