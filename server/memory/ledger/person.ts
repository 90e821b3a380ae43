import { gitNow } from '#platform/git';
import { newId } from '#platform/ids';
import type { Database } from '#platform/sqlite';
import { clip, oneLine, stripControls } from '#platform/text';
import { now } from '#platform/time';
import { readLedgerMeta, writeLedgerMeta } from './meta';

/** Whose ledger this is. It goes on each session, so that pooled ledgers can still be told apart. */
export interface Owner {
  /** Git's `user.name`. Null when none is set. */
  person: string | null;
  clone: string;
}

export function personAt(root: string): string | null {
  try {
    return clip(oneLine(stripControls(gitNow(root, ['config', 'user.name']))), 200) || null;
  } catch {
    return null;
  }
}

/** Git is asked once a day, since starting it would cost more than the rest of a pack. Call it in a transaction. */
export function ownerOf(ledger: Database, root: string): Owner {
  const [known, day] = [readLedgerMeta<Owner & { day: string }>(ledger, 'owner'), now().slice(0, 10)];
  const owner = known?.day === day ? known : { person: personAt(root), clone: known?.clone ?? newId('clone'), day };
  if (owner !== known) writeLedgerMeta(ledger, 'owner', owner);
  return { person: owner.person, clone: owner.clone };
}
