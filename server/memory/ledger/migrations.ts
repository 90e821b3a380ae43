import { RECEIPTS } from './migrations/1-receipts';
import { CHANGES } from './migrations/2-changes';
import { AGENTS } from './migrations/3-agents';
import { COMMITS } from './migrations/4-commits';
import { REPLAY } from './migrations/5-replay';
import { TALLIES } from './migrations/6-tallies';

/**
 * A ledger's `user_version` is the number of these that it has had. Only ever append: users' ledgers
 * have run the earlier ones. Ids are globally unique, so that ledgers can be pooled.
 */
export const MIGRATIONS: string[] = [RECEIPTS, CHANGES, AGENTS, COMMITS, REPLAY, TALLIES];
