import { expect, test } from 'vitest';
import { identitiesIn } from '#features/observe/rules/identities';
import { textId } from '#memory/sources/ctx/reader';
import { ChangeRepo } from '#testing/changes';
import { undo } from '../changes/history/undo';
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

const KEYS = [
  'key_files/billing/retry.ts',
  'contracts/cents',
  `decisions/${textId('Use SQLite')}`,
  `gotchas/${textId('Refunds are slow.')}`,
];
const [OLD_KEYS, NEW_KEYS] = [
  KEYS.map((key) => `src/.ctx#${key}`),
  KEYS.map((key) => `src/billing/.ctx#${key.replace('billing/', '')}`),
];
const pinning = (keys: string[]) => `pins:\n${keys.map((key) => `  - ${key} # ours\n`).join('')}`;
const pinnedShop = () =>
  shop().commit('Pin', {
    'src/.ctx': `${CTX}decisions:\n  - title: Use SQLite\n`,
    '.ctxl/config.yaml': pinning(OLD_KEYS),
  });

async function keysNow({ workspace }: ChangeRepo, keys: string[]) {
  workspace.invalidate();
  const factOf = identitiesIn(workspace.ledger, await workspace.memory());
  return keys.map((key) => factOf(key)?.key);
}

test('an entry that moves keeps its record and its settings, and undo gives them back', async () => {
  const repo = pinnedShop().write({ '.ctxl/checks.yaml': `checks:\n  ${OLD_KEYS[1]}: { never_run: make reset }\n` });
  const { proposals } = await planEntryMove(repo.workspace, { keys: OLD_KEYS, to: 'src/billing' });
  const [add, remove] = await Promise.all(
    proposals.map(({ ctx_path, operations }) => repo.propose(operations, { ctx_path, may_repeat: true })),
  );
  expect(remove.diff).toContain(`+  - ${NEW_KEYS[0]}`);
  await expect(repo.apply(remove.id)).rejects.toThrow('src/billing/.ctx does not have');
  for (const { id } of [add, remove]) await repo.apply(id);
  expect(repo.read('.ctxl/config.yaml')).toBe(pinning(NEW_KEYS));
  expect(Object.keys(repo.data('.ctxl/checks.yaml').checks)).toEqual([NEW_KEYS[1]]);
  expect(await keysNow(repo, OLD_KEYS)).toEqual(NEW_KEYS);
  for (const { id } of [remove, add]) await undo(repo.workspace, id, { unlock: false });
  expect([repo.read('.ctxl/config.yaml'), await keysNow(repo, NEW_KEYS)]).toEqual([pinning(OLD_KEYS), OLD_KEYS]);
});

test('so does one that is moved by hand', async () => {
  const repo = pinnedShop();
  repo.write({
    'src/billing/.ctx': repo.read('src/.ctx').replace('billing/retry', 'retry'),
    'src/.ctx': 'summary: Code.\n',
  });
  expect(await keysNow(repo, OLD_KEYS)).toEqual(NEW_KEYS);
});
