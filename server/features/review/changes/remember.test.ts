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
