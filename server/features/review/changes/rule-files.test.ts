import { lstatSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sealed } from '#memory/sources/compiled';
import { AGENTS, MOCK, reword, ruleRepo } from '#testing/rule-files';
import { undo } from './history/undo';
import { draftProposal } from './proposals/propose';

const TOKEN = `ghp_${'a1B2c3D4e5'.repeat(3)}a1B2c3`;
const STYLE = AGENTS.slice(AGENTS.indexOf('\n## Style'));
const RELEASE = AGENTS.slice(AGENTS.indexOf('## Release'), AGENTS.indexOf('## Commands'));

test.each([
  [
    'rewording keeps the wrap and the comment',
    reword('make test', 'Run `make check` before you commit, and always wait for it to end.'),
    [
      '`make test` before you commit, and wait\n  for it to finish.',
      '`make check` before you commit, and always wait\n  for it to end.',
    ],
  ],
  ['a bullet that is given is not doubled', reword(MOCK, '- Stub it.'), [MOCK, 'Stub it.']],
  ['further lines stay in the item', reword(MOCK, 'Stub:\n- cards\n- banks'), [MOCK, 'Stub:\n  - cards\n  - banks']],
  [
    'one step is reworded by its words',
    reword('Tag the commit', 'Sign a tag.'),
    ['Tag the commit with that version.', 'Sign a tag.'],
  ],
  [
    'a cell keeps its padding',
    reword('make dev', '`make dev` | Starts the web server'),
    ['the dev server', 'the web server'],
  ],
  ['an addition takes the bullet', { op: 'add', heading: 'testing', value: 'Seed it.' }, [MOCK, `${MOCK}\n* Seed it.`]],
  [
    'a new step renumbers the rest',
    { op: 'add', after: 'Bump the version', value: 'Write the notes.' },
    ['2. Tag the commit with that version.\n3.', '2. Write the notes.\n3. Tag the commit with that version.\n4.'],
  ],
  [
    'so does a removed one',
    { op: 'remove', key: 'Tag the commit' },
    ['2. Tag the commit with that version.\n3.', '2.'],
  ],
  [
    'a row follows a row',
    { op: 'add', after: 'make lint', value: '`x` | Y' },
    ['package   |\n', 'package   |\n| `x` | Y |\n'],
  ],
  [
    'words with a pipe are no row',
    { op: 'add', heading: 'Commands', value: 'Use `a | b`.' },
    ['package   |\n', 'package   |\n\nUse `a | b`.\n'],
  ],
  [
    'a paragraph follows a paragraph',
    { op: 'add', after: 'integer cents', value: 'Use UTC.' },
    ['cents.\n', 'cents.\n\nUse UTC.\n'],
  ],
  [
    'an addition does not join a list of bans',
    { op: 'add', heading: 'Style', value: 'Use UTC.' },
    ['card.\n', 'card.\n\nUse UTC.\n'],
  ],
  [
    'a missing heading is made',
    { op: 'add', heading: 'Git', value: 'Rebase.' },
    ['card.\n', 'card.\n\n## Git\n\n- Rebase.\n'],
  ],
  [
    'a paragraph goes with one blank line',
    { op: 'remove', key: 'integer cents' },
    ['Prices are kept in integer cents.\n\n', ''],
  ],
  ['a section is removed', { op: 'remove', heading: 'Release' }, [RELEASE, '']],
  ['the last section is removed', { op: 'remove', heading: 'Shop › Style' }, [STYLE, '']],
  [
    'a section is renamed',
    { op: 'update', heading: 'Release', value: { title: 'Shipping' } },
    ['## Release', '## Shipping'],
  ],
  [
    'a section is added under another',
    { op: 'add', heading: 'Testing', value: { title: 'Browser', content: '- Use Chromium.' } },
    ['## Release', '### Browser\n\n- Use Chromium.\n\n## Release'],
  ],
])('%s, with either line end, and undo restores the bytes', async (_, operation, [was, is]) => {
  const repo = ruleRepo();
  for (const ends of [(text) => text, (text) => `\uFEFF${text.trimEnd().replaceAll('\n', '\r\n')}`]) {
    repo.write({ 'AGENTS.md': ends(AGENTS) });
    const waiting = repo.workspace.ledger.column('SELECT id FROM proposals')[0];
    const { id } = await (waiting ? repo.apply(waiting) : repo.change(operation));
    expect(repo.read('AGENTS.md')).toBe(ends(AGENTS.replace(was, is)));
    expect(await repo.apply(id)).toMatchObject({ status: 'applied', revision: null });
    await undo(repo.workspace, id, { unlock: false });
    expect(repo.read('AGENTS.md')).toBe(ends(AGENTS));
  }
});

test('a rule is named by its id, its key or its words, and additions keep their order', async () => {
  const repo = ruleRepo();
  const { id, key, entryId } = await repo.fact(MOCK);
  for (const name of [id, id.slice(0, 8), key, entryId, MOCK, 'payment GATEWAY']) {
    const { diff } = await draftProposal(repo.workspace, {
      ctx_path: 'AGENTS.md',
      operations: [{ op: 'remove', key: name }],
    });
    expect(diff).toContain(`\n-* ${MOCK}`);
  }
  await repo.change([
    { op: 'remove', key: id },
    ...['First one.', 'Second one.'].map((value) => ({ op: 'add', after: id, value })),
  ]);
  expect(repo.read('AGENTS.md')).toBe(AGENTS.replace(MOCK, 'First one.\n* Second one.'));
  expect(repo.git('status', '--porcelain').trim()).toBe('M AGENTS.md');
});

test('a moved rule takes its lead-in along, and the style of the list that it joins', async () => {
  const repo = ruleRepo({ 'CLAUDE.md': '# Rules\n\n- Be brief in answers.\n' });
  await repo.change(
    ['number of a card', 'make test'].map((key) => ({ op: 'move', key, to: { path: 'CLAUDE.md', heading: 'Rules' } })),
  );
  expect(repo.read('CLAUDE.md')).toBe(
    '# Rules\n\n- Be brief in answers.\n- Run `make test` before you commit, and wait\n  for it to finish. <!-- keep: CI is slow -->\n\nNever do these:\n\n- Log the number of a card.\n',
  );
  expect(repo.read('AGENTS.md')).not.toMatch(/card|make test|Never do/);
});

test('a section moves to new files with each host’s front matter, its keys follow, and undo takes it all back', async () => {
  const repo = ruleRepo();
  const { key } = await repo.fact(MOCK);
  const settings = {
    '.ctxl/config.yaml': `pins:\n  - '${key}' # matters\n`,
    '.ctxl/checks.yaml': `checks:\n  # Too vague\n  "${key}": off\n`,
    '.ctxl/expectations.yaml': `expectations:\n  - request: pay\n    must: ["${key}"]\n`,
  };
  repo.write(settings);
  const paths = ['.claude/rules/tests.md', '.cursor/rules/tests.mdc', '.github/instructions/tests.instructions.md'];
  const to = paths.map((path) => ({ path, paths: ['test/**', '*.spec.ts'] }));
  const { id } = await repo.propose({ op: 'move', heading: 'Testing', to });
  const detail = await repo.proposal(id);
  expect(detail.operations[0]).toMatchObject({ op: 'move', label: 'Testing', to });
  expect(detail.diff.match(/^\+\+\+ /gm)).toHaveLength(7);
  await repo.apply(id);
  const section = AGENTS.slice(AGENTS.indexOf('## Testing'), AGENTS.indexOf('\n## Release'));
  expect(repo.read(paths[0])).toBe(`---\npaths:\n  - "test/**"\n  - "*.spec.ts"\n---\n\n${section}`);
  for (const path of paths) expect((await repo.fact(MOCK, path)).globs).toEqual(['test/**', '*.spec.ts']);
  const moved = await repo.fact(MOCK, paths[0]);
  for (const [path, text] of Object.entries(settings)) expect(repo.read(path)).toBe(text.replace(key, moved.key));
  await undo(repo.workspace, id, { unlock: false });
  for (const [path, text] of Object.entries(settings)) expect(repo.read(path)).toBe(text);
  expect(repo.git('status', '--porcelain').trim()).toBe('?? .ctxl/');
});

test('marks follow a rewording that shares no word, and a renumbered step, and go with a removed rule', async () => {
  const repo = ruleRepo();
  const stepKey = async (at) => `AGENTS.md#rules/${(await repo.fact('Bump')).pieces.at(at).entryId}`;
  const [mock, cents] = [await repo.fact(MOCK), await repo.fact('cents')];
  repo.write({ '.ctxl/config.yaml': `pins: ["${mock.key}", "${cents.key}"]\nmutes: ["${await stepKey(-1)}"]\n` });
  await repo.change([
    reword(MOCK, 'Call no bank.'),
    { op: 'remove', key: 'cents' },
    { op: 'add', after: 'Bump the', value: 'Write the notes.' },
  ]);
  const { key } = await repo.fact('no bank');
  expect(repo.data('.ctxl/config.yaml')).toEqual({ pins: [key], mutes: [await stepKey(-1)] });
  expect(repo.workspace.ledger.column('SELECT successor FROM successors WHERE key = ?', mock.key)).toEqual([key]);
});

test('a check that still names a wording from before a hand edit follows too', async () => {
  const repo = ruleRepo();
  const checkOf = async (words) => `checks:\n  '${(await repo.fact(words)).key}': off\n`;
  repo.commit('Reword', {
    '.ctxl/checks.yaml': await checkOf(MOCK),
    'AGENTS.md': AGENTS.replace('unit tests', 'all tests'),
  });
  repo.workspace.invalidate();
  await repo.change(reword('payment gateway', 'Call no bank.'));
  expect(repo.read('.ctxl/checks.yaml')).toBe(await checkOf('no bank'));
});

test('a copy for another host is offered, and changed only when asked', async () => {
  const copy = `Rules\n=====\n\n- ${MOCK}\n`;
  const repo = ruleRepo({ '.github/copilot-instructions.md': copy, 'web/CLAUDE.md': copy });
  const { id, notes } = await repo.propose(reword(MOCK, 'Stub it.'));
  expect(notes.join()).toContain('--copies');
  expect((await repo.proposal(id)).operations[0]).toMatchObject({
    copies: ['.github/copilot-instructions.md'],
    in_copies: false,
  });
  await repo.apply(id);
  expect(repo.read('.github/copilot-instructions.md')).toBe(copy);
  await undo(repo.workspace, id, { unlock: false });
  await repo.apply(id, { copies: true });
  expect(repo.read('.github/copilot-instructions.md')).toBe(copy.replace(MOCK, 'Stub it.'));
  expect(repo.read('web/CLAUDE.md')).toBe(copy);
});

test('a new rule is offered for a copy, which is not said to have it already', async () => {
  const repo = ruleRepo({ 'GEMINI.md': AGENTS });
  const { id, notes } = await repo.remember('Refunds take a week.', { path: 'AGENTS.md', heading: 'Testing' });
  expect(notes).toEqual([`\`ctxkit apply ${id} --copies\` adds it to GEMINI.md too.`]);
});

test('an edit goes through a link, and from a compiled file to its source', async () => {
  const repo = ruleRepo({ '.windsurfrules': sealed('', AGENTS) });
  symlinkSync('AGENTS.md', join(repo.root, 'CLAUDE.md'));
  expect(await repo.change(reword(MOCK, 'Stub it.'), { ctx_path: 'CLAUDE.md' })).toMatchObject({
    ctx_path: 'AGENTS.md',
  });
  expect(lstatSync(join(repo.root, 'CLAUDE.md')).isSymbolicLink()).toBe(true);
  await repo.change({ op: 'remove', heading: 'Release' }, { ctx_path: '.windsurfrules' });
  expect(repo.read('AGENTS.md')).toBe(AGENTS.replace(MOCK, 'Stub it.').replace(RELEASE, ''));
  expect(repo.read('.windsurfrules')).toBe(sealed('', AGENTS));
});

test('a secret in the file stays as it is, and is neither stored nor moved', async () => {
  const text = `- Deploy with the token ${TOKEN} from the vault.\n`;
  const repo = ruleRepo({ 'CLAUDE.local.md': text });
  const inLocal = { ctx_path: 'CLAUDE.local.md' };
  const { content } = await repo.fact('Deploy', 'CLAUDE.local.md');
  await expect(repo.propose({ op: 'move', key: 'Deploy', to: { path: 'AGENTS.md' } }, inLocal)).rejects.toMatchObject({
    code: 'SECRET',
  });
  const { id } = await repo.change(reword('Deploy', content.replace('Deploy', 'Ship')), inLocal);
  expect(repo.read('CLAUDE.local.md')).toBe(text.replace('Deploy', 'Ship'));
  await undo(repo.workspace, id, { unlock: false });
  expect(repo.read('CLAUDE.local.md')).toBe(text);
  for (const table of ['proposals', 'snapshots', 'audit', 'successors'])
    expect(JSON.stringify(repo.workspace.ledger.all(`SELECT * FROM ${table}`))).not.toContain(TOKEN);
});

test('an addition stays above a dividing line, and a removal is not made twice', async () => {
  const text = '## Use\n\nBe kind.\n\n---\n\n## Tools\n\n| Name | For |\n|---|---|\n| make | builds |\n';
  const repo = ruleRepo({ 'AGENTS.md': text });
  const { id } = await repo.change([
    { op: 'add', heading: 'Use', value: 'Be brief.' },
    { op: 'remove', key: 'builds' },
  ]);
  expect(await repo.apply(id)).toMatchObject({ revision: null });
  expect(repo.read('AGENTS.md')).toBe('## Use\n\nBe kind.\n\nBe brief.\n\n---\n\n## Tools\n');
});
