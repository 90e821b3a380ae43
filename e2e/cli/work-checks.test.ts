import { decode } from '@toon-format/toon';
import { expect, test } from 'vitest';
import { Checkout } from '#testing/checkout';
import { SHOP } from '#testing/shop';
import { pmTask, SHOP_TRACKER } from '#testing/shop-tracker';

const PACKET = JSON.stringify({
  sections: [
    { id: 'state', content: 'It is closed.', sources: [{ kind: 'item', id: 'shop-2', fields: ['status'] }] },
    { id: 'plan', content: 'Build on it.', depends_on: ['state'] },
  ],
});

/** Without a repository, and without git on the PATH. */
function plainTracker(files = {}) {
  const folder = new Checkout().write({ ...SHOP_TRACKER, 'packet.json': PACKET, ...files });
  const work = (line: string, input?: string) => folder.run(['work', ...line.split(' ')], { input, env: { PATH: '' } });
  return { folder, work };
}

test('a packet is recorded and resumed without git, and only an unavailable source exits 2', () => {
  const { folder, work } = plainTracker();
  folder.write({ 'manifest.json': work('freshness record --packet -', `\uFEFF${PACKET}`).stdout });
  const resume = (flags = '') => work(`freshness resume --packet packet.json --manifest manifest.json${flags}`);
  expect(decode(resume().stdout)).toMatchObject({ code: 'FRESH' });

  folder.write(pmTask('shop-2', { status: 'open' }));
  const stale = resume(' --json --byte-budget 512');
  expect(stale.status).toBe(0);
  expect(Buffer.byteLength(stale.stdout)).toBeLessThanOrEqual(512);
  expect(JSON.parse(stale.stdout)).toMatchObject({ code: 'STALE', invalidated_sections: 2 });

  folder.write({ '.agents/pm/tasks/shop-2.toon': 'tags[3]: a' });
  expect(resume()).toMatchObject({ status: 2, stdout: expect.stringContaining('code: SOURCE_UNAVAILABLE') });
});

test('evidence is the same in TOON and JSON, and a corrupt item is named and skipped', () => {
  const { work } = plainTracker({ '.agents/pm/tasks/shop-3.toon': 'tags[3]: a' });
  const toon = work('evidence --id shop-1');
  const { byte_upper_bound, ...rest } = JSON.parse(work('evidence --id shop-1 --format json').stdout);
  expect(rest.evidence).toHaveLength(4);
  expect(decode(toon.stdout)).toMatchObject(rest);
  expect(Buffer.byteLength(toon.stdout)).toBeLessThan(byte_upper_bound);
  expect(toon.stderr).toContain('shop-3.toon');
});

test('bad input exits 2 with a code and a remedy', () => {
  const { work } = plainTracker({ 'broken.json': '{\n"claims": [],\n}', 'huge.json': `[${' '.repeat(262_144)}]` });
  for (const [line, code, cause] of [
    ['witnesses', 'INVALID_ARGUMENT', 'nothing to check'],
    ['witnesses --packet missing.json', 'INPUT_UNAVAILABLE', 'missing.json'],
    ['witnesses --packet broken.json', 'INPUT_UNAVAILABLE', 'line 3'],
    ['witnesses --packet huge.json', 'INPUT_UNAVAILABLE', '262144'],
    ['witnesses --packet packet.json', 'INVALID_PACKET', 'claims'],
    ['evidence --id shop-1 --byte-budget 100', 'INVALID_ARGUMENT', '512'],
    ['evidence --id shop-1 --byte-budget 512', 'BUDGET_TOO_SMALL', '512'],
    ['freshness resume --packet packet.json', 'INVALID_ARGUMENT', '--manifest'],
  ]) {
    const { status, stdout } = work(`${line} --json`);
    const error = { code, message: expect.stringContaining(cause), hint: expect.any(String) };
    expect([status, JSON.parse(stdout)], line).toEqual([2, { error }]);
  }
});

test("a receipt, the repository's own facts and pm's ledger are checked without a packet", () => {
  const rows = [{ id: 'shop-1', rank: 1, included: true }];
  const served = { kind: 'serve', at: '2026-03-01T12:00:00.000Z', author: 'claude', surface: 'next', rows };
  const repo = new Checkout().init({ ...SHOP, '.agents/pm/runtime/context-usage.jsonl': JSON.stringify(served) });
  const { receipt_id } = repo.json('inject', '--request', 'terraform').context_receipt;
  repo.write({
    'infra/.ctx': 'gotchas:\n  - Terraform state lives in one locked bucket.\n',
    'src/auth/AGENTS.md': '- Test: `make test`\n',
  });
  expect(repo.run(['work', 'freshness', 'resume', '--receipt', receipt_id]).stdout).toContain('one locked bucket');
  expect(repo.json('work', 'witnesses', '--memory').findings).toMatchObject([{ scope: 'src/auth/' }]);
  expect(repo.run(['usage', '--surface', 'next']).stdout).toContain('not touched afterwards): shop-1');
  expect(repo.json('usage', '--surface', 'context').waste).toEqual([]);
});
