import { rmSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { receiptFreshness } from '#shared/freshness';
import { labelOf, TestAgent } from '#testing/agent';
import { library, plan } from '#testing/planning';
import { makeRepo } from '#testing/repo';
import { SHOP } from '#testing/shop';
import { pmTask, SHOP_TRACKER } from '#testing/shop-tracker';
import { encodeReport } from '../input/ceiling';
import { resumeReceipt } from './receipt';

const BILLING = 'src/billing/.ctx';
const DECISION = 'decisions:\n  - id: d1\n    title: Invoices are PDF files\n    status: accepted\n';
const REFUNDS = 'Refunds go back to the original card.';

function replace(repo, path: string, old: string, text: string) {
  expect(repo.read(path)).toContain(old);
  repo.write({ [path]: repo.read(path).replace(old, text) });
}

describe('a receipt', () => {
  async function served() {
    const repo = makeRepo({
      ...SHOP,
      [BILLING]: SHOP[BILLING] + DECISION,
      'AGENTS.md': '- Invoices and refunds are numbered without gaps.\n',
    });
    const { text, context_receipt } = await repo.inject('invoices and refunds');
    const api = repo.api();
    const id = context_receipt.receipt_id;
    const resume = async () => receiptFreshness.parse((await api('GET', `/receipts/${id}/freshness`)).body);
    return { repo, text, id, resume };
  }

  test('holds when its facts have only moved, or have new neighbours', async () => {
    const { repo, resume } = await served();
    replace(repo, BILLING, 'gotchas:\n', 'gotchas:\n  - Refunds need a reason.\n');
    repo.git('mv', 'AGENTS.md', 'CLAUDE.md');
    expect(await resume()).toMatchObject({ code: 'FRESH', reusable: true, checked_facts: 6, invalidated: [] });
  });

  test.each([
    ['changed', BILLING, 'Adds up invoice lines.', 'Adds tax.', 'invoice.ts: Adds tax.'],
    [
      'changed',
      BILLING,
      REFUNDS,
      'Refunds go back to the original account.',
      expect.stringContaining('original account'),
    ],
    ['changed', 'AGENTS.md', 'without gaps', 'without gaps, by year', expect.stringContaining('by year')],
    ['removed', BILLING, REFUNDS, 'Coupons expire at midnight.', null],
  ])('names a fact that was %s in %s, by the id that was printed', async (reason, source, old, now, newText) => {
    const { repo, text, resume } = await served();
    replace(repo, source, old, now);
    expect(await resume()).toMatchObject({
      code: 'STALE',
      unchanged_facts: 5,
      invalidated: [{ fact: labelOf(text, old), source, reason, new_text: newText }],
    });
  });

  test('names a rule whose edit the file system dates just before the pack', async () => {
    const { repo, id, resume } = await served();
    const [at] = repo.workspace.ledger.column('SELECT served_at FROM receipts WHERE id = ?', id);
    replace(repo, 'AGENTS.md', 'without gaps', 'without gaps, by year');
    const lagging = new Date(Date.parse(at) - 4);
    utimesSync(repo.path('AGENTS.md'), lagging, lagging);
    expect(await resume()).toMatchObject({ code: 'STALE', invalidated: [{ source: 'AGENTS.md', reason: 'changed' }] });
  });

  test('names a superseded decision, and a fact whose file is gone', async () => {
    const { repo, text, resume } = await served();
    replace(repo, BILLING, 'accepted', 'superseded');
    rmSync(repo.path('src/billing/invoice.ts'));
    const { invalidated } = await resume();
    expect(Object.fromEntries(invalidated.map(({ reason, fact }) => [reason, fact]))).toEqual({
      superseded: labelOf(text, 'PDF'),
      stale: labelOf(text, 'Adds up'),
    });
  });

  test('a broken source is unavailable, which is not the same as removed', async () => {
    const { repo, resume } = await served();
    repo.write({ [BILLING]: 'gotchas: ["' });
    const { code, invalidated } = await resume();
    expect([code, ...invalidated.map(({ reason }) => reason)]).toEqual([
      'SOURCE_UNAVAILABLE',
      ...Array(5).fill('unavailable'),
    ]);
  });

  test('rows that do not fit are counted, and an unknown receipt is refused', async () => {
    const { repo, id } = await served();
    rmSync(repo.path(BILLING));
    const result = await resumeReceipt(repo.workspace, id, { format: 'json', byteBudget: 512 });
    expect(Buffer.byteLength(encodeReport(result, 'json'))).toBeLessThanOrEqual(512);
    expect(result).toMatchObject({
      invalidated_facts: 5,
      omitted_facts: 5 - result.invalidated.length,
      remedy: expect.stringContaining('--byte-budget'),
    });
    expect((await repo.api()('GET', '/receipts/rcpt_0/freshness')).status).toBe(404);
  });
});

describe('other kinds of pack', () => {
  const resume = (repo, { context_receipt }) =>
    resumeReceipt(repo.workspace, context_receipt.receipt_id, { format: 'json', byteBudget: 4000 });

  test('a planning document holds until its file changes', async () => {
    const repo = library();
    const loaded = await plan(repo, { preview: false, tier: 4 });
    expect(await resume(repo, loaded)).toMatchObject({ code: 'FRESH' });
    replace(repo, '.planning/STATE.md', 'must agree', 'has agreed');
    rmSync(repo.path('.planning/ROADMAP.md'));
    const { invalidated } = await resume(repo, loaded);
    expect(invalidated.map(({ source, reason }) => `${source} ${reason}`).sort()).toEqual([
      '.planning/ROADMAP.md removed',
      '.planning/STATE.md changed',
    ]);
  });

  test("a work pack's line holds until its item changes", async () => {
    const repo = makeRepo({ ...SHOP_TRACKER, ...pmTask('shop-3') });
    const { body } = await repo.api()('POST', '/work/pack', { ids: ['shop-1', 'shop-3'] });
    expect(await resume(repo, body)).toMatchObject({ code: 'FRESH' });
    repo.write(pmTask('shop-3', { status: 'closed' }));
    expect((await resume(repo, body)).invalidated).toMatchObject([
      { reason: 'changed', new_text: expect.stringMatching(/shop-3.*closed/) },
    ]);
  });
});

describe('a resumed agent', () => {
  async function paused(files = {}) {
    const agent = new TestAgent(makeRepo({ ...SHOP, ...files }));
    const text = `${await agent.start()}${await agent.prompt('invoices and refunds')}`;
    await agent.send('SessionEnd', { reason: 'other' });
    return { agent, repo: agent.repo, text };
  }

  test('is told once, by id, just the facts that no longer hold, with any new text', async () => {
    const { agent, repo, text } = await paused();
    replace(repo, BILLING, 'Adds up invoice lines.', 'Adds tax.');
    replace(repo, BILLING, `  - ${REFUNDS}\n`, '');
    replace(repo, 'infra/.ctx', 'one bucket', 'two buckets');
    const told = await agent.start('resume');
    const newLabel = labelOf(told, 'Adds tax.');
    expect(told).toContain(`[${labelOf(text, 'Adds up')}] from ${BILLING} no longer holds: [${newLabel}] replaces it.`);
    expect(told).toContain(`[${labelOf(text, REFUNDS)}] from ${BILLING} no longer holds: it was removed.`);
    expect(told).not.toMatch(/half to even|bucket/);
    expect(agent.receipts.at(-1).text).toBe(told);
    expect(await agent.start('resume')).toBe('');
  });

  test('is quoted a removed rule that its host had loaded, since it never saw an id', async () => {
    const { agent, repo } = await paused({ 'CLAUDE.md': '- Prices are in cents.\n- Deploy on Fridays.\n' });
    replace(repo, 'CLAUDE.md', '- Deploy on Fridays.\n', '');
    expect(await agent.start('resume')).toContain('from CLAUDE.md ("Deploy on Fridays.") no longer holds');
  });

  test('is not told to drop facts whose source is only broken', async () => {
    const { agent, repo } = await paused();
    repo.write({ [BILLING]: 'gotchas: ["' });
    expect(await agent.start('resume')).not.toContain('no longer holds');
  });

  test('gets a fact again when it comes back', async () => {
    const { agent, repo } = await paused();
    replace(repo, BILLING, `  - ${REFUNDS}\n`, '');
    await agent.start('resume');
    repo.write({ [BILLING]: SHOP[BILLING] });
    expect(await agent.prompt('refunds')).toContain(REFUNDS);
  });

  test('gets with its next prompts the notices that did not fit', async () => {
    const rules = Array.from(
      { length: 300 },
      (_, index) => `- Rule ${index} keeps warehouse shelf ${index} in order.\n`,
    );
    const { agent, repo } = await paused({ 'CLAUDE.md': rules.join('') });
    repo.write({ 'CLAUDE.md': '' });
    const told = [await agent.start('resume')];
    while (told.at(-1).includes('no longer holds') && told.length < 20)
      told.push(await agent.prompt(`go on ${told.length}`));
    expect(told.length).toBeGreaterThan(2);
    expect(told.join('').match(/no longer holds/g)).toHaveLength(300);
  });
});
