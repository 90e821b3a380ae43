import { expect, test } from 'vitest';
import { TestAgent } from '#testing/agent';
import { BILLING } from '#testing/changes';
import { AGENTS, MOCK, ruleRepo } from '#testing/rule-files';
import { proposeLearned } from './proposals/learned';

const FILES = {
  'CLAUDE.md': '@AGENTS.md\n',
  'CLAUDE.local.md': '- My own note about the editor.\n',
  'api/CLAUDE.md': '- Handlers return errors.\n',
  'api/routes/a.go': '',
  'api/billing/.ctx': BILLING,
  'api/billing/b.go': '',
  '.claude/rules/web.md': '---\npaths: ["web/**"]\n---\n\n- Use the kit for buttons.\n',
  '.claude/rules/typed.md': '---\npaths: ["**/*.ts"]\n---\n\n- Cast nowhere at all.\n',
  'web/app.ts': '',
  'tools/c.ts': '',
};

test('a fact goes to the nearest .ctx or rule file for its files, its folder or the session’s work', async () => {
  const repo = ruleRepo(FILES);
  const agent = new TestAgent(repo);
  await agent.read('web/app.ts');
  await agent.edit('api/routes/a.go');
  const cases = [
    [{}, 'AGENTS.md'],
    [{ files: ['api/routes/a.go'] }, 'api/CLAUDE.md'],
    [{ files: ['api/billing/b.go'] }, 'api/billing/.ctx'],
    [{ files: ['api/billing/b.go', 'api/routes/a.go'] }, 'api/CLAUDE.md'],
    [{ files: ['web/app.ts'] }, '.claude/rules/web.md'],
    [{ files: ['tools/c.ts'] }, 'AGENTS.md'],
    [{ session: agent.session }, 'api/CLAUDE.md'],
    [{ path: 'api' }, 'api/CLAUDE.md'],
    [{ path: '.' }, 'AGENTS.md'],
    [{ path: 'tools' }, 'tools/.ctx'],
  ];
  for (const [index, [input, ctx_path]] of cases.entries())
    expect(await repo.remember(`Lesson ${index}.`, input), JSON.stringify(input)).toMatchObject({
      ctx_path,
      status: 'proposed',
    });
  const learned = { learned_facts: ['One more.'], evidence_paths: [], scope: 'cwd', session: agent.session };
  expect(await proposeLearned(repo.workspace, learned)).toMatchObject({ ctx_path: 'api/CLAUDE.md' });
});

test('it goes under a heading that fits, and never among steps or bans', async () => {
  const repo = ruleRepo();
  const cases = [
    ['Unit tests need the gateway stub running.', 'Testing'],
    ['A release tag is pushed to the remote on Fridays.', 'Notes'],
    ['Tests of the dev server wait for the gateway.', 'Notes'],
    ['The number of a card is masked in the log.', 'Notes'],
  ];
  for (const [text, heading] of cases) {
    await repo.apply((await repo.remember(text)).id);
    expect((await repo.fact(text)).context).toBe(`Shop › ${heading}`);
  }
  expect(await repo.remember(MOCK.toLowerCase())).toMatchObject({ status: 'duplicate' });
});

test('a correction names its fact by id or words, in any source', async () => {
  const repo = ruleRepo({ ...FILES, 'GEMINI.md': `- ${MOCK}\n` });
  const correct = async (replaces, text) => repo.apply((await repo.remember(text, { replaces })).id);
  await correct('mock the payment gateway', 'Stub the bank.');
  await correct((await repo.fact('Stub the bank')).id.slice(0, 8), 'Fake the bank.');
  await correct('Tag the commit', 'Sign a tag.');
  expect(repo.read('AGENTS.md')).toBe(
    AGENTS.replace(MOCK, 'Fake the bank.').replace(/Tag the commit.*/, 'Sign a tag.'),
  );
  await correct('Invoices round half', 'Invoices round up.');
  expect(repo.body('api/billing/.ctx')).toMatch(/Invoices round up\./);
  await expect(correct('integer cents', 'x')).rejects.toMatchObject({ code: 'AMBIGUOUS_KEY' });
  await expect(correct('no such words', 'x')).rejects.toMatchObject({ code: 'UNKNOWN_KEY' });
});

const THREE = 'We deploy on Fridays. Tests run with jest, e.g. `jest -i`. Never skip the review.';
const SETUP = 'Set it up:\n\n```sh\nnpm ci\nmake seed\n```';

test.each([
  [THREE, 'run with jest', 'Tests run with vitest.', THREE.replace(/jest.*`/, 'vitest')],
  [THREE, 'on Fridays. Tests run', 'Ship daily.', 'Ship daily. Never skip the review.'],
  [THREE, 'run with jest', THREE.replaceAll('jest', 'ava'), THREE.replaceAll('jest', 'ava')],
  [
    '- Ask before a deploy.\n  - The owner decides.',
    'before a deploy',
    'Ask twice.',
    '- Ask twice.\n  - The owner decides.',
  ],
  [SETUP, 'npm ci', 'pnpm install', SETUP.replace('npm ci', 'pnpm install')],
])('a correction by words keeps the rest of the fact: %j, %j', async (was, replaces, text, is) => {
  const repo = ruleRepo({ 'AGENTS.md': `${was}\n` });
  await repo.apply((await repo.remember(text, { replaces })).id);
  expect(repo.read('AGENTS.md')).toBe(`${is}\n`);
});

test('so it does in a .ctx, and it takes neither a part of a word nor a sentence for code', async () => {
  const repo = ruleRepo({ '.ctx': BILLING, 'AGENTS.md': `${SETUP}\n\n## Web\n\nRun pnpm install first.\n` });
  await repo.apply((await repo.remember('Each attempt has a new key.', { replaces: 'reuses the key' })).id);
  expect(repo.body()).toBe(BILLING.replace('reuses the key', 'has a new key'));
  await expect(repo.remember('Run yarn.', { replaces: 'npm install' })).rejects.toMatchObject({ code: 'UNKNOWN_KEY' });
  await expect(repo.remember('Use yarn.', { replaces: 'npm ci' })).rejects.toMatchObject({ code: 'BREAKS_OUT' });
});

const STEPS = `Work on a branch. ${SETUP}`;

test.each([
  [THREE, 'deploy on Fridays', THREE.replace('We deploy on Fridays. ', '')],
  [THREE, 'run with jest', 'We deploy on Fridays. Never skip the review.'],
  [`- ${THREE}`, 'skip the review', `- ${THREE.replace(' Never skip the review.', '')}`],
  [`- Be brief.\n- ${THREE}`, THREE, '- Be brief.'],
  [
    '- We deploy on Fridays, and only before the\n  afternoon. Never skip the review.',
    'the afternoon',
    '- Never skip the review.',
  ],
  ['不要提交密钥。先运行测试。', '提交密钥', '先运行测试。'],
  [STEPS, 'npm ci', STEPS.replace('npm ci\n', '')],
  [STEPS, 'on a branch', SETUP],
  [STEPS.replace('npm ci\n', ''), 'make seed', 'Work on a branch.'],
  [
    '| Run | To |\n|---|---|\n| `make dev` | Serve. It is slow. |',
    'is slow',
    '| Run | To |\n|---|---|\n| `make dev` | Serve. |',
  ],
])('a removal by words takes only their sentence: %j, %j', async (was, key, is) => {
  const repo = ruleRepo({ 'AGENTS.md': `${was}\n` });
  await repo.change({ op: 'remove', key });
  expect(repo.read('AGENTS.md')).toBe(`${is}\n`);
});

test.each([
  [THREE, 'run with jest', 'Tests run with vitest.', THREE.replace(/jest.*`/, 'vitest')],
  [THREE, 'run with jest', 'We deploy on Fridays. Use ava.', 'We deploy on Fridays. Use ava. Never skip the review.'],
  [STEPS, 'npm ci', 'Install:\n\n```sh\nyarn\n```', 'Work on a branch. Install:\n\n```sh\nyarn\n```'],
  [
    THREE,
    'run with jest',
    'Test so:\n\n```sh\nava\n```',
    'We deploy on Fridays. Test so:\n\n```sh\nava\n```\n\nNever skip the review.',
  ],
])('so does an update: %j, %j', async (was, key, value, is) => {
  const repo = ruleRepo({ 'AGENTS.md': `${was}\n` });
  await repo.change({ op: 'update', key, value });
  expect(repo.read('AGENTS.md')).toBe(`${is}\n`);
});

test.each([
  '- Never force-push. Exception: your own branch.',
  '- Never force-push.\n  - The owner decides who may.',
  '- **Never force-push. Ask the owner.** It loses work.',
])('a sentence that the rest depends on goes only with all of the rule, by its id: %j', async (rule) => {
  const repo = ruleRepo({ 'AGENTS.md': `- Be brief.\n${rule}\n` });
  await expect(repo.propose({ op: 'remove', key: 'force-push' })).rejects.toThrow('depends on the sentence');
  await repo.change({ op: 'remove', key: (await repo.fact('force-push')).id });
  expect(repo.read('AGENTS.md')).toBe('- Be brief.\n');
});
