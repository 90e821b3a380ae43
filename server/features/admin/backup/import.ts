import { mergeLedger } from '#memory/ledger/merge';
import { planRetention } from '#memory/ledger/retention';
import { noteClock, unquestionedClock } from '#memory/ledger/retention/clock';
import { countOld, isOverCap } from '#memory/ledger/retention/removal';
import { withStaged, type ExportFile } from '#memory/ledger/transfer/staging';
import type { Workspace } from '#memory/workspace';
import type { Config } from '#memory/workspace/config';
import { sumBy } from '#platform/collections';
import type { Database } from '#platform/sqlite';
import { plural } from '#platform/text';
import { inTurns } from '#platform/turns';
import type { ImportCounts, ImportReport } from '#shared/ledger';
import { firstCommits } from './first-commits';

type Outcome = keyof ImportCounts;

function retentionWarnings(ledger: Database, config: Config): string[] {
  const ages = [
    ['sessions', 'session', 'retention.sessions'],
    ['audit', 'audit row', 'retention.audit_log'],
    ['snapshots', 'snapshot', 'retention.history'],
  ] as const;
  const { terms } = planRetention(ledger, config);
  const counts = countOld(ledger, terms, unquestionedClock());
  const tooOld = ages.flatMap(([table, noun, setting]) => {
    const count = counts[table] ?? 0;
    return count > 0 ? `Retention will remove ${plural(count, noun)} unless ${setting} is raised.` : [];
  });
  const tooLarge = 'Retention will remove the oldest activity unless retention.max_size_mb is raised.';
  return isOverCap(ledger, terms) ? [...tooOld, tooLarge] : tooOld;
}

/** Joins exports to this repository's ledger. It writes no `.ctx` file. */
export async function importLedger(workspace: Workspace, files: ExportFile[], isForced = false): Promise<ImportReport> {
  const config = await workspace.config();
  const { ledger } = workspace;
  const tables: ImportReport['tables'] = {};
  await withStaged(files, isForced ? [] : await firstCommits(workspace.repository), async (ledgers) => {
    // Before any row arrives, or the time of the newest would pass for this machine's last use.
    ledger.write(() => noteClock(ledger));
    for (const staged of ledgers) await inTurns(mergeLedger(ledger, staged, tables), true);
  });
  const total = (outcome: Outcome): number => sumBy(Object.values(tables), (counts) => counts[outcome]);
  const skipped = total('skipped');
  const orphans = `Skipped ${plural(skipped, 'row')} whose session or receipt is missing.`;
  return {
    added: total('added'),
    updated: total('updated'),
    unchanged: total('unchanged'),
    skipped,
    tables,
    warnings: [...(skipped > 0 ? [orphans] : []), ...retentionWarnings(ledger, config)],
  };
}
