import { expect, test } from 'vitest';
import { TestAgent } from '#testing/agent';
import { contents, itemWith, makeRepo, TestRepo } from '#testing/repo';
import { SHOP } from '#testing/shop';

// Requests as people write them, which the benchmark's commit subjects are not.

const MODULES = ['cart', 'catalog', 'coupon', 'export', 'mailer', 'review', 'search', 'shipping', 'stock', 'wishlist'];
const NOTES = MODULES.flatMap((name) =>
  Array.from({ length: 45 }, (_, n) => `- \`src/${name}/part${n}.ts\` keeps step ${n} of the ${name} flow.`),
);
const LARGE = {
  ...SHOP,
  ...Object.fromEntries(NOTES.map((note) => [note.split('`')[1], ''])),
  'AGENTS.md': `${NOTES.join('\n')}\n- \`settleLedgerBatch\` is not safe to run twice.\n`,
  'src/shipping/AGENTS.md': '- Never round a parcel weight down.\n',
  'docs/.ctx': 'gotchas:\n  - 退款必须退回原支付方式。\n  - 在庫の引き当ては注文の確定時に行う。\n',
};
const CHAT = `Hey, good morning! Sorry, I was away all weekend, my neighbour's dog escaped and honestly the whole street went
looking for it. Anyway, a customer wrote in yesterday, quite annoyed, because her refund went to a different card. Could
you maybe have a look? No rush, I will be at the dentist until lunch. Thanks a lot!`;
const TRACE = `TypeError: Cannot read properties of undefined (reading 'lines')
    at total (/home/ci/build/src/billing/invoice.ts:12:7)
    at Layer.handle (/home/ci/build/node_modules/express/lib/router/layer.js:95:5)
    at process.processTicksAndRejections (node:internal/process/task_queues:95:5)`;

test('each kind of request finds its fact among hundreds, on a small budget', async () => {
  const repo = makeRepo(LARGE);
  const cases = [
    ['settleLedgerBatch', 'not safe to run twice'],
    ['settle_ledger_batch', 'not safe to run twice'],
    [TRACE, 'Adds up invoice lines'],
    [CHAT, 'original card'],
    ['fix the flaky wobbling terraform gizmo', 'one bucket'],
    ['为什么退款失败了', '原支付方式'],
    ['在庫がずれるのはなぜですか', '引き当て'],
  ];
  for (const [request, wanted] of cases) {
    expect((await repo.preview(request, { budget: 200 })).text, request).toContain(wanted);
  }
});

test('the rule over the likely files arrives, though their descriptions could fill the budget', async () => {
  const result = await makeRepo(LARGE).preview('speed up the shipping flow', { budget: 400 });
  expect(itemWith(result, 'parcel weight').reason_codes).toContain('SCOPE_MATCH');
  expect(result.pack.omitted.map(({ reason }) => reason)).toContain('BUDGET_EXCEEDED');
});

test('a folder with no history is served by words and paths', async () => {
  const repo = new TestRepo();
  repo.write(SHOP);
  expect(itemWith(await repo.preview('tidy the login'), 'cookie lifetime').reason_codes).toContain('FILE_MATCH');
});

test('a fact with the words of the request leads to the other facts about its file', async () => {
  const notes = '- `src/a.ts` debounces keystrokes.\n- `src/a.ts` is loaded first.\n- `src/b.ts` is loaded last.\n';
  const result = await makeRepo({ 'AGENTS.md': notes, 'src/a.ts': '', 'src/b.ts': '' }).preview('keystrokes');
  expect(contents(result)).toEqual(['`src/a.ts` debounces keystrokes.', '`src/a.ts` is loaded first.']);
});

test('a follow-up gets its own subject, beginning with what also concerns the prompt before it', async () => {
  const lines = (subject) => MODULES.map((name) => `- ${subject} once the ${name} job has ended.`);
  const wanted = '- Refunds reuse their key on a retry, even after the nightly job has ended.';
  const files = {
    '.cursorrules': [...NOTES, ...lines('Charges retry'), ...lines('Refunds start'), wanted].join('\n'),
    '.ctxl/config.yaml': 'budget: 120\n',
  };
  const repo = makeRepo(files);
  const second = async (session, first) => {
    const agent = new TestAgent(repo, 'claude', session);
    expect(await agent.prompt(first)).not.toContain('reuse their key');
    return agent.prompt('now do the same for refunds');
  };
  const text = await second('a', 'add a retry to charges');
  expect(text).toContain('reuse their key');
  expect(text).not.toContain('Charges');
  expect(await second('b', 'thanks')).not.toContain('reuse their key');
});

test('Japanese small talk is not taken for work because it shares grammar with a fact', async () => {
  const repo = makeRepo({ 'AGENTS.md': '- 在庫はどうしても二重に引き当てられないようにしてあります。\n' });
  expect((await repo.preview('天気はどうしても気になってしまいます')).text).toBe('');
});

test('a request for one file brings the facts about a file that changes with it', async () => {
  const notes = '- `src/b.ts` lists every column twice.\n- `src/c.ts` is loaded last.\n';
  const repo = new TestRepo();
  repo.git('init', '--quiet');
  for (const files of [{ 'AGENTS.md': notes }, { 'src/c.ts': '' }, { 'src/invoice.ts': '', 'src/b.ts': '' }]) {
    repo.write(files);
    repo.commit('wip');
  }
  expect(contents(await repo.preview('round the invoice'))).toEqual(['`src/b.ts` lists every column twice.']);
});

test('the title of a change is taken for work, though memory knows only one of its words', async () => {
  const repo = makeRepo(LARGE);
  const words = 'prefer shorter ternaries throughout the mailer';
  expect((await repo.preview(words)).text).toBe('');
  expect((await repo.preview(`style: ${words}`)).text).toContain('mailer');
});

test('a fact that answers the request outranks those whose file merely shares a word with it', async () => {
  const answer = 'A label is refused when the postcode has a space.';
  const repo = makeRepo({ ...LARGE, '.ctx': `gotchas:\n  - ${answer}\n` });
  const result = await repo.preview('the mailer label is refused for a postcode with a space', { budget: 200 });
  const others = result.pack.items.filter(({ content }) => content.includes('mailer flow'));
  expect(others).not.toEqual([]);
  expect(itemWith(result, answer).score).toBeGreaterThan(Math.max(...others.map(({ score }) => score)));
});

test('a word that any task has does not lead to a file', async () => {
  const notes = '- `src/a.ts` debounces keystrokes.\n- `src/b.ts` fails on Sundays.\n';
  const result = await makeRepo({ 'AGENTS.md': notes, 'src/a.ts': '', 'src/b.ts': '' }).preview('keystrokes fail');
  expect(contents(result)).toEqual(['`src/a.ts` debounces keystrokes.']);
});
