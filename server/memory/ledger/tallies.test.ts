import { expect, test } from 'vitest';
import { collectGarbage } from '#features/admin/backup/gc';
import { showFact } from '#features/browse/facts/facts';
import { DAY_MS, withClock } from '#platform/time';
import { billingRepo } from '#testing/changes';
import { exportOf, importInto } from '#testing/ledger';
import { livedInRepo } from '#testing/lived-in';
import { itemWith } from '#testing/repo';
import { METRIC_SUMS, TALLIED_SUMS, UNTOLD_SUMS } from './metrics';
import { withdrawReceipt } from './receipts';
import { countActivity, listActivity } from './reports/activity';
import { usageBy } from './reports/fact-usage';

const HOUR_MS = DAY_MS / 24;

/** Each tally, and the same rows counted afresh. */
const RECOUNTS = {
  'SELECT * FROM event_tallies': `SELECT substr(at, 1, 13), coalesce(agent_id, ''), kind, type, count(*)
    FROM events JOIN sessions ON sessions.id = session_id GROUP BY 1, 2, 3, 4`,
  [`SELECT hour, author, ${TALLIED_SUMS} FROM receipt_tallies GROUP BY 1, 2`]: `SELECT substr(served_at, 1, 13), author,
    ${METRIC_SUMS.replace(`${UNTOLD_SUMS},`, '')} FROM receipts GROUP BY 1, 2`,
  'SELECT id, untold_tokens FROM receipts ORDER BY id': `SELECT id, (SELECT total(tokens) FROM deliveries
    JOIN revisions ON revisions.id = fact_id WHERE receipt_id = receipts.id AND NOT used AND NOT leaves_trace) FROM receipts ORDER BY id`,
  'SELECT id, untold_facts FROM receipts ORDER BY id': `SELECT id, (SELECT count(*) FROM deliveries
    JOIN revisions ON revisions.id = fact_id WHERE receipt_id = receipts.id AND NOT used AND NOT leaves_trace) FROM receipts ORDER BY id`,
  'SELECT * FROM fact_tallies': `SELECT fact_id, substr(at, 1, 10), sum(NOT missed), sum(used), sum(missed),
      total(verdict = 'helpful'), total(verdict = 'harmful')
    FROM (SELECT fact_id, served_at AS at, used, 0 AS missed, verdict FROM deliveries JOIN receipts ON id = receipt_id
      UNION ALL SELECT fact_id, at, 0, 1, NULL FROM misses) GROUP BY 1, 2`,
};

function talliedRows({ workspace: { ledger } }) {
  const rows = (sql: string) => ledger.all(sql).map(Object.values);
  for (const [tally, recount] of Object.entries(RECOUNTS)) expect(rows(tally), tally).toEqual(rows(recount));
  return Object.keys(RECOUNTS).flatMap(rows).length;
}

test('tallies equal a recount after every kind of write', async () => {
  const repo = await livedInRepo();
  expect(talliedRows(repo)).toBeGreaterThan(10);
  await repo.inject('invoices', { session: 'nameless' });
  await repo.inject('refunds', { session: 'nameless', agent: 'gemini' });
  withdrawReceipt(repo.workspace.ledger, (await repo.inject('webhooks')).context_receipt.receipt_id);
  repo.workspace.ledger.run("DELETE FROM sessions WHERE id = 'review'");
  const count = talliedRows(repo);

  const other = billingRepo();
  await importInto(other, await exportOf(repo), await exportOf(repo));
  expect(talliedRows(other)).toBe(count);
  await withClock(
    () => Date.now() + 31 * DAY_MS,
    () => collectGarbage(other.workspace, true),
  );
  expect(talliedRows(other)).toBe(0);
});

test('spans that cut through hours and days, and pages that cross them, count each row once', async () => {
  const repo = billingRepo();
  const start = Math.floor(Date.now() / DAY_MS) * DAY_MS - DAY_MS - 2 * HOUR_MS;
  const times = Array.from({ length: 12 }, (_, step) => new Date(start + (step * HOUR_MS) / 3).toISOString());
  for (const [step, time] of times.entries()) {
    const inject = () => repo.inject('round invoices', { agent: step % 2 ? 'odd' : 'even' });
    await withClock(() => Date.parse(time), inject);
  }
  const { key } = itemWith(await repo.preview('round invoices'), 'half to even');
  for (const [first, from] of times.entries()) {
    expect(usageBy(repo.workspace.ledger, 'key', { since: from }).get(key).served).toBe(12 - first);
    for (const to of times) {
      const expected = times.filter((time, step) => time >= from && time <= to && step % 2).toReversed();
      const filter = { from, to, agent: 'odd' };
      const { events, total } = listActivity(repo.workspace.ledger, { ...filter, limit: 3, offset: 1 });
      expect([events.map(({ created_at }) => created_at), total]).toEqual([expected.slice(1, 4), expected.length]);
      expect(countActivity(repo.workspace.ledger, filter)).toMatchObject({ events: total, sessions: total });
    }
  }
});

test('a fact that was served thousands of times lists its latest deliveries', async () => {
  const repo = billingRepo();
  const { key } = itemWith(await repo.inject('round invoices'), 'half to even');
  const { ledger } = repo.workspace;
  const [receipt, deliveries] = [ledger.get('SELECT * FROM receipts'), ledger.all('SELECT * FROM deliveries')];
  ledger.write(() => {
    for (let age = 1; age <= 3000; age++) {
      const served_at = new Date(Date.parse(receipt.served_at) - age * 60_000).toISOString();
      ledger.insert('receipts', { ...receipt, id: `r${age}`, served_at });
      for (const delivery of deliveries) ledger.insert('deliveries', { ...delivery, receipt_id: `r${age}` });
    }
  });
  const fact = await showFact(repo.workspace, key, { limit: 3, offset: 0 });
  expect(fact).toMatchObject({ usage: { served: 3001 }, revisions: [{ served: 3001 }] });
  expect(fact.deliveries.map(({ receipt_id }) => receipt_id)).toEqual([receipt.id, 'r1', 'r2']);
});

test('searches take wildcards as plain text', async () => {
  const repo = billingRepo();
  for (const request of ['100% of A_B', '1000 of axb', 'c:\\temp']) await repo.inject(request);
  const call = repo.api();
  for (const text of ['0%', 'a_b', '\\']) {
    for (const list of ['receipts', 'sessions'])
      expect((await call('GET', `/${list}?text=${encodeURIComponent(text)}`)).body.total, text).toBe(1);
  }
});
