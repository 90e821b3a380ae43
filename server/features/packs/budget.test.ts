import fc from 'fast-check';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { newReceiptId } from '#platform/ids';
import { contents, itemWith, makeRepo, omissionOf, TestRepo } from '#testing/repo';
import { labeller } from './labels';
import { CHANGED_MARK, NO_RECEIPT, OPENING, receiptFooter } from './render';

const count = (text: string) => countTokens(text, { disallowedSpecial: new Set() });

const awkward = fc.constantFrom(
  '清空缓存',
  'リトライ',
  '👩‍👩‍👧',
  '\n',
  '\n\n',
  '  ',
  '/',
  '## x',
  '[f-abcdef]',
  '<|endoftext|>',
  '0123456789',
  "'s",
  '```',
  '.',
);
const prose = fc
  .array(fc.oneof(awkward, fc.lorem({ maxCount: 4 }), fc.string({ unit: 'grapheme', maxLength: 5 })), { maxLength: 12 })
  .map((parts) => parts.join(''));

test('each fixed phrase has the token count that it claims', () => {
  const footers = Array.from({ length: 200 }, () => receiptFooter(newReceiptId()));
  for (const { text, tokens } of [OPENING, NO_RECEIPT, CHANGED_MARK, ...footers])
    expect(count(text), text).toBe(tokens);
});

test('the delivered text never exceeds the budget, and its count is exact', async () => {
  // Not in git, which would be asked about the new files in every run.
  const repo = new TestRepo();
  let served = 0;
  const property = fc.asyncProperty(
    fc.array(prose, { minLength: 1, maxLength: 15 }),
    prose,
    fc.integer({ min: 1, max: 500 }),
    async (texts, heading, budget) => {
      repo.write({
        'a b/.ctx': JSON.stringify({ gotchas: texts.map((text) => `parcel ${text}`) }),
        'AGENTS.md': `## ${heading}\n\n${texts.map((text) => `- ${text} parcel`).join('\n')}`,
      });
      const { text, pack } = await repo.inject('parcel', { budget });
      expect(count(text)).toBe(pack.total_tokens);
      expect(pack.total_tokens).toBeLessThanOrEqual(budget);
      expect(text.match(/^\[f-/gm) ?? []).toHaveLength(pack.items.length);
      served += pack.items.length;
    },
  );
  await fc.assert(property, { seed: 2, numRuns: 120 });
  expect(served).toBeGreaterThan(300);
});

test('100 Chinese facts fill 500 tokens and no more', async () => {
  const gotchas = Array.from({ length: 100 }, (_, n) => `第${n}条：修改队列之前必须清空缓存并通知值班人员`);
  const result = await makeRepo({ '.ctx': JSON.stringify({ gotchas }) }).inject('清空缓存', { budget: 500 });
  expect(count(result.text)).toBeLessThanOrEqual(500);
  expect(count(result.text)).toBeGreaterThan(450);
  expect(gotchas).toEqual(expect.arrayContaining(contents(result)));
  expect([result.pack.omitted.length, result.pack.omitted_total]).toEqual([50, 100 - result.pack.items.length]);
});

test("the tokenizer's own marker is ordinary text", async () => {
  const result = await makeRepo({ '.ctx': 'gotchas: ["Prompts end with <|endoftext|>"]\n' }).preview('prompts');
  expect(itemWith(result, '<|endoftext|>').tokens).toBe(count(' Prompts end with <|endoftext|>\n'));
});

test('a contract that does not fit is named, never cut', async () => {
  const repo = makeRepo({
    '.ctx': `contracts: [{name: shipping, content: ${'Long words. '.repeat(200)}}]\ngotchas: [Shipping is slow.]\n`,
  });
  const result = await repo.inject('shipping', { budget: 200 });
  expect(result.text).toMatch(/Shipping is slow.\nContracts omitted for length: shipping \(.ctx\)/);
  expect(count(result.text)).toBeLessThanOrEqual(200);
  expect(omissionOf(result, 'Long words')).toBe('BUDGET_EXCEEDED');
  expect(result.pack.warnings).toEqual([expect.stringContaining('the contract "shipping"')]);
});

test('a preview holds the same facts as the real pack', async () => {
  const repo = makeRepo({ '.ctx': JSON.stringify({ gotchas: Array.from({ length: 30 }, (_, n) => `Parcel ${n}.`) }) });
  expect((await repo.preview('parcel', { budget: 200 })).pack.items).toEqual(
    (await repo.inject('parcel', { budget: 200 })).pack.items,
  );
});

test('the order in which files were indexed does not change a pack', async () => {
  // More equal scores than the search keeps, so that only a tie-break can decide.
  const files = Array.from({ length: 6 }, (_, folder) => [
    `m${folder}/.ctx`,
    JSON.stringify({ gotchas: Array.from({ length: 40 }, (_, n) => `Parcel n${folder}x${n}.`) }),
  ]);
  const packAfter = async (order) => {
    const repo = new TestRepo();
    for (const [path, content] of order) await repo.write({ [path]: content }).facts();
    return repo.preview('parcel', { budget: 600 });
  };
  const expected = await packAfter(files);
  expect(expected.pack.items.length).toBeGreaterThan(10);
  const property = fc.asyncProperty(fc.shuffledSubarray(files, { minLength: files.length }), async (order) => {
    expect(await packAfter(order)).toEqual(expected);
  });
  await fc.assert(property, { seed: 3, numRuns: 6 });
});

test('a label grows until it is unique', () => {
  const labelOf = labeller(['f-aaaaaa111111', 'f-aaaaaa122222', 'f-bbbbbb000000', 'f-bbbbbb000000']);
  expect(['f-aaaaaa111111', 'f-bbbbbb000000'].map(labelOf)).toEqual(['f-aaaaaa11', 'f-bbbbbb']);
});
