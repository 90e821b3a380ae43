import { expect, test } from 'vitest';
import { ChangeRepo } from '#testing/changes';
import { planEntryMove } from './move-entries';
import { outlineRuleFile } from './outline';

const CTX = `key_files:
  - path: billing/retry.ts
    why: Tries a charge again.
    tags: [charges]
contracts:
  - name: cents
    scope:
      paths: ["billing/**", "!*.test.ts"]
    content: Money is in cents.
gotchas:
  - Refunds are slow.
`;

const shop = () =>
  new ChangeRepo().init({
    'src/.ctx': CTX,
    'src/billing/retry.ts': '',
    'AGENTS.md':
      '# Shop\n\n## Tests\n\n```sh\n# all of them\nmake test\n```\n\n### Unit\n\n- Be quick.\n\n## Git\n\n- Be brief.\n',
  });

test('each heading has its lines, in Markdown and in a .ctx', async () => {
  const { workspace } = shop();
  const linesIn = async (source: string) =>
    (await outlineRuleFile(workspace, source)).sections.map(({ heading, line, end_line }) => [heading, line, end_line]);
  expect(await linesIn('AGENTS.md')).toEqual([
    ['Shop', 1, 17],
    ['Shop › Tests', 3, 13],
    ['Shop › Tests › Unit', 10, 13],
    ['Shop › Git', 14, 17],
  ]);
  expect(await linesIn('src/.ctx')).toEqual([
    ['key_files', 1, 4],
    ['contracts', 5, 9],
    ['gotchas', 10, 12],
  ]);
  await expect(linesIn('src/billing/retry.ts')).rejects.toThrow(/not a source/);
});

test('entries that move to another .ctx still mean the same files', async () => {
  const repo = shop();
  const keys = (await outlineRuleFile(repo.workspace, 'src/.ctx')).entries.map(({ key }) => key);
  for (const [to, error] of [
    ['AGENTS.md', /another \.ctx/],
    ['src', /already/],
    ['../other', /outside/],
  ] as const)
    await expect(planEntryMove(repo.workspace, { keys, to })).rejects.toThrow(error);

  const { proposals } = await planEntryMove(repo.workspace, { keys, to: 'src/billing' });
  for (const { ctx_path, operations } of proposals) await repo.change(operations, { ctx_path, may_repeat: true });
  expect(repo.data('src/billing/.ctx')).toMatchObject({
    key_files: [{ path: 'retry.ts', tags: ['charges'] }],
    gotchas: [expect.anything()],
    contracts: [{ scope: { paths: ['src/billing/**', '!src/**/*.test.ts'] } }],
  });
  expect(repo.body('src/.ctx')).not.toMatch(/retry|cents|Refunds/);
});
