import { expect, test } from 'vitest';
import { reword, ruleRepo } from '#testing/rule-files';
import { compareRevisions } from './history/contents';
import { listHistory } from './history/timeline';
import { undo } from './history/undo';

const BANS = 'Never do these:\n\n- Log every request.\n- Push to the main branch.\n';
const TWINS = '## A\n\n- Run the tests.\n\n## B\n\n- Run the tests.\n- Be brief.\n';
const TABLE = '| Run | To |\n|---|---|\n| `a` | Build it all |\n';
const NEVER = '| Never | Because |\n|---|---|\n| `rm` | It loses data |\n';
const STEPS = ['build', 'test', 'lint', 'ship', 'tag'].map((name) => `# To ${name} it\nmake ${name}`);
const COMMANDS = `\`\`\`sh\n${STEPS.join('\n\n')}\n\`\`\`\n`;
const ROWS = ['api', 'web', 'db', 'cli'].map(
  (name) => `├── ${name}/ # All of ${name}\n│   ├── a.ts # One\n│   └── b.ts # Two`,
);
const TREE = `\`\`\`\nsrc/\n${ROWS.join('\n')}\n\`\`\`\n`;

test.each([
  ['a checklist keeps its boxes', '- [x] Tests pass.\n', reword('Tests', 'All is green.'), '- [x] All is green.\n'],
  [
    'and a new item gets one',
    '- [x] Tests pass.\n',
    { op: 'add', after: 'Tests', value: 'Lint passes.' },
    '- [x] Tests pass.\n- [ ] Lint passes.\n',
  ],
  [
    'a quote stays one',
    '> Keep it short.\n',
    reword('short', 'Be plain.\n\nAnd brief.'),
    '> Be plain.\n>\n> And brief.\n',
  ],
  [
    'a comment parts no word from its full stop',
    '- Be brief and more. <!-- why -->\n  - And keep its child.\n',
    reword('brief', 'Stay keep short keep.'),
    '- Stay keep short keep. <!-- why -->\n  - And keep its child.\n',
  ],
  ['tabs stay tabs', '-\tBe brief.\n', reword('brief', 'Be:\n- brief\n- kind'), '-\tBe:\n\t- brief\n\t- kind\n'],
  [
    'what follows a lead-in joins its list',
    BANS,
    { op: 'add', after: 'Never do', value: 'Guess.' },
    `${BANS}- Guess.\n`,
  ],
  [
    'a heading tells equal rules apart',
    TWINS,
    { op: 'remove', key: 'Run the tests', heading: 'B' },
    TWINS.replace('- Run the tests.\n- Be', '- Be'),
  ],
  [
    'a row joins no table with other columns',
    `## A\n\n${TABLE}| \`b\` | Test it all |\n\n## B\n\n${NEVER}`,
    { op: 'move', key: 'Test it', to: { heading: 'B' } },
    `## A\n\n${TABLE}\n## B\n\n${NEVER}\n${TABLE.replace('`a` | Build', '`b` | Test')}`,
  ],
  ...['', 'The commands are:\n\n'].map((leadIn) => [
    'a table goes with its last row',
    `## A\n\n${leadIn}${TABLE}\n## B\n\n${NEVER}`,
    { op: 'remove', key: 'Build it all' },
    `## A\n\n## B\n\n${NEVER}`,
  ]),
  [
    'also when that row moves',
    `## A\n\n${TABLE}\n## B\n\n${TABLE.replace('`a` | Build', '`b` | Test')}`,
    { op: 'move', key: 'Build it', to: { heading: 'B' } },
    `## A\n\n## B\n\n${TABLE.replace('`a` | Build', '`b` | Test')}| \`a\` | Build it all |\n`,
  ],
  [
    'code is reworded as code',
    COMMANDS,
    reword('make lint', '# To lint it\nmake vet'),
    COMMANDS.replace('make lint', 'make vet'),
  ],
  ...[`${STEPS[0]}\n\n`, `\n\n${STEPS[4]}`].map((gone) => [
    'a group of commands goes with its blank line',
    COMMANDS,
    { op: 'remove', key: gone.trim() },
    COMMANDS.replace(gone, ''),
  ]),
  [
    'a lead-in reaches no further than it did',
    'To ship:\n\n1. Tag the commit.\n2. Push the tag.\n\nLogs are in UTC.\n',
    reword('Tag the commit. 2. Push', 'Run the script.'),
    'To ship:\n\n- Run the script.\n\nLogs are in UTC.\n',
  ],
])('%s', async (_, was, operation, is) => {
  const repo = ruleRepo({ 'AGENTS.md': was });
  const { id } = await repo.change(operation);
  expect(repo.read('AGENTS.md')).toBe(is);
  expect(await repo.apply(id)).toMatchObject({ status: 'applied', revision: null });
});

test('an edit that would not mean what it says is refused', async () => {
  const repo = ruleRepo();
  const cases = [
    [BANS, { op: 'remove', key: 'Never do these' }, 'no longer stand under “Never do these”'],
    ['- Be kind to all.\n- Log every request.\n', reword('kind', 'Never do these:'), 'would come under'],
    [
      '## Never\n\n### In tests\n\n- Call the real bank.\n',
      { op: 'move', heading: 'In tests', to: { path: 'CLAUDE.md' } },
      'no longer stand under “Never”',
    ],
    [COMMANDS, reword('make lint', 'Always lint before a push.'), 'code block'],
    [TREE, reword('All of web', 'The pages are in web.'), 'code block'],
    [TREE, { op: 'remove', key: 'All of web' }, 'depend on it'],
    [TWINS, { op: 'remove', key: 'Be brief', heading: 'A' }, 'under "A"'],
    [TWINS, { op: 'add', heading: 'A' }, 'needs a value'],
  ];
  for (const [text, operation, cause] of cases) {
    repo.write({ 'AGENTS.md': text }).workspace.invalidate();
    await expect(repo.propose(operation), JSON.stringify(operation)).rejects.toThrow(cause);
  }
});

test('a ban is not lost by moving to a file that orders the same words', async () => {
  const repo = ruleRepo({ 'AGENTS.md': BANS, 'CLAUDE.md': '- Log every request.\n' });
  await repo.change({ op: 'move', key: 'Log every', to: { path: 'CLAUDE.md' } });
  expect(repo.read('CLAUDE.md')).toBe('- Log every request.\n\nNever do these:\n\n- Log every request.\n');
});

test('undo brings a line with a secret back from git, and is refused when git lacks it', async () => {
  const text = `- Be brief in answers.\n- Deploy with ghp_${'a1B2c3D4e5'.repeat(3)}a1B2c3 only.\n`;
  const repo = ruleRepo({ 'AGENTS.md': text });
  const { id } = await repo.change({ op: 'remove', key: 'Deploy' });
  await undo(repo.workspace, id, { unlock: false });
  expect(repo.read('AGENTS.md')).toBe(text);
  await repo.apply(id);
  repo.commit('Drop the token');
  await expect(undo(repo.workspace, id, { unlock: false })).rejects.toMatchObject({ code: 'SECRET' });
  expect(repo.read('AGENTS.md')).toBe('- Be brief in answers.\n');
});

test('a fresh clone has a rule file’s commits for its history', async () => {
  const repo = ruleRepo({ 'AGENTS.md': '- Be brief.\n', 'a b/CLAUDE.md': '- Be kind.\n' });
  repo.commit('Say more', { 'AGENTS.md': '- Be very brief.\n' }).commit('Other work', { 'a.ts': '' });
  const { total, commits } = await listHistory(repo.workspace, { limit: 10, offset: 0 });
  expect([total, ...commits.map(({ reason, ctx_path }) => `${reason}: ${ctx_path}`)]).toEqual([
    0,
    'Say more: AGENTS.md',
    'Start: AGENTS.md',
    'Start: a b/CLAUDE.md',
  ]);
  const { diff } = await compareRevisions(repo.workspace, { path: 'AGENTS.md', to: commits[0].id });
  expect(diff).toContain('-- Be brief.\n+- Be very brief.');
});
