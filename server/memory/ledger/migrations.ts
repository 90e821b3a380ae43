import type { Database } from '#platform/sqlite';
import { TABLES } from './migrations/1-tables';
import { TALLIES } from './migrations/2-tallies';
import { storeLess } from './migrations/3-store-less';
import { TRANSCRIPTS } from './migrations/4-transcripts';
import { OUTCOMES } from './migrations/5-outcomes';
import { REMINDERS } from './migrations/6-reminders';
import { RULE_FILES } from './migrations/7-rule-files';
import { TEAM } from './migrations/8-team';

/**
 * A ledger's `user_version` is the number of these that it has had. Only ever append: users' ledgers
 * have run the earlier ones. Ids are globally unique, so that ledgers can be pooled.
 */
export const MIGRATIONS: (string | ((ledger: Database) => void))[] = [
  TABLES,
  TALLIES,
  storeLess,
  TRANSCRIPTS,
  OUTCOMES,
  REMINDERS,
  RULE_FILES,
  TEAM,
];
