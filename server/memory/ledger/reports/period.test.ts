import { expect, test } from 'vitest';
import { DAY_MS, withClock } from '#platform/time';
import { TestAgent } from '#testing/agent';
import { makeRepo } from '#testing/repo';
import { SHOP } from '#testing/shop';

const HOUR_MS = DAY_MS / 24;
/** The start of a UTC Monday, one to two weeks back. */
const MONDAY = (Math.floor((Date.now() / DAY_MS - 4) / 7) * 7 - 3) * DAY_MS;
const at = (hours: number) => new Date(MONDAY + hours * HOUR_MS).toISOString();
const during = (hours: number, work: () => Promise<unknown>) => withClock(() => MONDAY + hours * HOUR_MS, work);

const HOURS = [-30, -5, -1, 2, 13, 30, 47];
const RULES = { ...SHOP, 'CLAUDE.md': '- Never run `npm install`.\n' };

/** Each session breaks a rule, uses one fact and misses another. */
async function busyRepo() {
  const repo = makeRepo(RULES);
  for (const [index, hours] of HOURS.entries()) {
    const agent = new TestAgent(repo, 'claude', `s${index}`);
    await during(hours, async () => {
      await agent.start();
      await agent.prompt('fix how invoices round');
      await agent.run('npm install');
      await agent.edit('src/billing/invoice.ts');
      await agent.edit('src/auth/login.ts');
    });
  }
  repo.workspace.ledger.exec(`UPDATE sessions SET agent_id = 'codex', person = 'Other' WHERE id = 's3';
    UPDATE outcomes SET agent = 'codex' WHERE session_id = 's3'`);
  const api = repo.api();
  const get = async (path: string, query = {}) => {
    const { status, body } = await api('GET', `${path}?${new URLSearchParams(query).toString()}`);
    expect(status, JSON.stringify(body)).toBe(200);
    return body;
  };
  return { repo, api, get };
}

test('every report covers the same sessions, wherever the period cuts through days', async () => {
  const { get } = await busyRepo();
  const one = (await get('/receipts', { session: 's0' })).totals;
  const [missed] = (await get('/usage/facts', { list: 'missed' })).facts;
  expect(one.misses).toBeGreaterThan(0);
  const cuts = [-48, -24, -5.5, 0, 5.5, 24, 42.5, 72];
  const spans = cuts.flatMap((from, index) => cuts.slice(index + 1).map((to) => [from, to]));
  for (const [from, to, whose] of [...spans, [-24, 24, { agent: 'codex' }], [-48, 72, { person: 'Other' }]]) {
    const count = whose ? 1 : HOURS.filter((hours) => hours >= from && hours < to).length;
    const until = new Date(Date.parse(at(to)) - 1).toISOString();
    const period = { since: at(from), until, ...whose };
    const [receipts, { facts }] = [await get('/receipts', period), await get('/usage/facts', period)];
    const fact = await get(`/facts/${encodeURIComponent(missed.key)}`, period);
    const [map] = (await get('/map', period)).nodes;
    const sum = (name: string) => facts.reduce((total, { usage }) => total + usage[name], 0);
    expect(
      [
        (await get('/sessions', period)).total,
        (await get('/rules/summary', period)).sessions,
        (await get('/rules/outcomes', { ...period, outcome: 'broken' })).total,
        (await get('/activity', { from: at(from), to: until, type: 'tool_call', ...whose })).total / 3,
        receipts.receipts.length / one.receipts,
        ...['receipts', 'served_facts', 'used_facts', 'cannot_tell_facts', 'misses'].map(
          (name) => receipts.totals[name] / one[name],
        ),
        sum('served') / one.served_facts,
        sum('used') / one.used_facts,
        sum('cannot_tell') / one.cannot_tell_facts,
        map.served / one.served_facts,
        map.cannot_tell / one.cannot_tell_facts,
        fact.usage.missed,
        fact.misses.length,
        fact.deliveries.length,
      ],
      JSON.stringify(period),
    ).toEqual(Array(18).fill(count));
  }
});

test('weeks begin on the Monday of the time zone that is asked for', async () => {
  const { api, get } = await busyRepo();
  const breaks = async (query = {}) => (await get('/rules/summary', query)).weeks.map(({ broken }) => broken);
  expect(await breaks()).toEqual([3, 4]);
  expect(await breaks({ time_zone: 'Asia/Kolkata' })).toEqual([1, 6]);
  expect(await breaks({ time_zone: 'America/Los_Angeles' })).toEqual([4, 3]);
  expect((await api('GET', '/rules/summary?time_zone=Mars')).body.error.message).toBe('"Mars" is not a time zone.');
  expect((await api('GET', '/sessions?since=2026-03-02&until=2026-03-01')).body.error.message).toContain('ends');
});

test('a session that rested through a period is not in it', async () => {
  const repo = makeRepo(SHOP);
  const agent = new TestAgent(repo);
  for (const hours of [1, 49, 97]) await during(hours, () => agent.prompt('terraform state'));
  const totals = [];
  for (const day of [0, 1, 2, 3, 4])
    totals.push((await repo.api()('GET', `/sessions?since=${at(day * 24)}&until=${at(day * 24 + 23)}`)).body.total);
  expect(totals).toEqual([1, 0, 1, 0, 1]);
});

test('totals follow every filter of the list, and each list of facts is whole', async () => {
  const { repo, get } = await busyRepo();
  await repo.inject('terraform state');
  for (const filter of [{ text: 'terraform' }, { show: 'missed' }, { sender: 'host' }, { sender: 'ctxkit' }]) {
    const { receipts, totals, total } = await get('/receipts', filter);
    const served = receipts.reduce((sum, { metrics }) => sum + metrics.served_facts, 0);
    expect([total, totals.served_facts]).toEqual([receipts.length, served]);
    expect(total).toBeLessThan((await get('/receipts')).total);
  }
  const { facts, counts } = await get('/usage/facts', { list: 'never_used' });
  expect(facts).toHaveLength(counts.never_used);
  const texts = facts.map(({ content }) => content).join('\n');
  expect(texts).toContain('sets the cookie lifetime');
  // One was used, and the other could leave no trace.
  expect(texts).not.toMatch(/Adds up|original card/);
});

test('a fact keeps its deliveries when it is reworded', async () => {
  const repo = makeRepo({ 'CLAUDE.md': '- Check the types with `make types` now and then.\n' });
  await new TestAgent(repo, 'claude', 'first').start();
  repo.write({ 'CLAUDE.md': '- Check all the types with `make types` now and then.\n' });
  await new TestAgent(repo, 'claude', 'second').start();
  const { facts } = (await repo.api()('GET', '/usage/facts')).body;
  expect(facts).toMatchObject([{ is_gone: false, usage: { served: 2 } }]);
  const { body } = await repo.api()('GET', `/facts/${encodeURIComponent(facts[0].key)}`);
  expect(body).toMatchObject({ usage: { served: 2 }, revisions: [{ served: 1 }, { served: 1 }] });
  expect((await repo.api()('GET', '/map/facts')).body.facts).toMatchObject([{ served: 2 }]);
});
