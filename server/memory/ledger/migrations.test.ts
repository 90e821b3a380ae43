import { expect, test } from 'vitest';
import { billingRepo } from '#testing/changes';
import { exportOf, importInto, rowsIn } from '#testing/ledger';
import { afterTest } from '#testing/sandbox';
import { MIGRATIONS } from './migrations';

const RENAME = 'ALTER TABLE sessions RENAME branch TO line; UPDATE sessions SET line = upper(line)';

/** Stands in for a later release until the test ends. */
function release(...migrations: string[]) {
  const released = MIGRATIONS.length;
  MIGRATIONS.push(...migrations);
  const withdraw = () => MIGRATIONS.splice(released);
  afterTest(withdraw);
  return withdraw;
}

async function usedRepo() {
  const repo = billingRepo();
  await repo.inject('invoices');
  const [rows, exported] = [rowsIn(repo), await exportOf(repo)];
  repo.workspace.close();
  return { repo, rows, exported };
}

test('a ledger and an export of an earlier version are migrated alike, and only once', async () => {
  const { repo, exported } = await usedRepo();
  release(RENAME, "UPDATE sessions SET line = line || '!'");
  expect(repo.workspace.ledger.column('SELECT line FROM sessions')).toEqual(['MAIN!']);
  repo.workspace.close();

  const other = billingRepo();
  await importInto(other, exported);
  expect(rowsIn(other)).toEqual(rowsIn(repo));
});

test('when one migration fails, none is kept and the earlier release still opens the ledger', async () => {
  const { repo, rows } = await usedRepo();
  const withdraw = release(RENAME, 'DELETE FROM missing');
  expect(() => repo.workspace.ledger).toThrow('no such table');
  withdraw();
  expect(rowsIn(repo)).toEqual(rows);
});
