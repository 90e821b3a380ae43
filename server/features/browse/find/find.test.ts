import { expect, test } from 'vitest';
import { found } from '#shared/search';
import { makeRepo } from '#testing/repo';
import { SHOP } from '#testing/shop';

const FILES = {
  ...SHOP,
  'AGENTS.md': '- Eine Überweisung dauert 100% einen Tag.\n',
  'private/invoices.csv': '',
  'private/.ctx': 'gotchas: [Invoices are kept here.]\n',
  '.ctxl/config.yaml': 'ignore: {never_read: [private/]}\n',
  '.beads/issues.jsonl': `${JSON.stringify({ id: 'shop-7', title: 'Send dunning e-mails', status: 'open' })}\n`,
};

test('parts of words find facts, files, work items and settings, and nothing that is ignored', async () => {
  const api = makeRepo(FILES).api();
  const find = async (text: string) => found.parse((await api('GET', `/find?text=${encodeURIComponent(text)}`)).body);
  const facts = async (text: string) => (await find(text)).facts.map(({ content }) => content);
  expect(await facts('erraf buck ')).toEqual(['Terraform state lives in one bucket.']);
  expect(await facts('überweis')).toEqual(['Eine Überweisung dauert 100% einen Tag.']);
  expect(await facts('%')).toHaveLength(1);
  expect((await facts('rounding'))[0]).toContain('round half to even');
  expect((await facts('nvoic')).join()).not.toContain('kept here');
  expect((await find('nvoic')).files).toEqual([{ path: 'src/billing/invoice.ts', is_source: false }]);
  expect((await find('billing')).files[0]).toEqual({ path: 'src/billing/.ctx', is_source: true });
  expect((await find('dunn')).items).toEqual([{ id: 'shop-7', title: 'Send dunning e-mails', status: 'open' }]);
  expect((await find('retention sess')).settings[0]?.key).toBe('retention.sessions');
  expect((await api('GET', '/find?text=+')).status).toBe(400);
});
