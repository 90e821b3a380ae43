import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeRepo, TestRepo } from '#testing/repo';
import { setSetting, undoSetting } from './set-setting';

const CONFIG = '.ctxl/config.yaml';

test.each([
  ['# Ours\nbudget:   900 # small\n', 'budget', '1200', '# Ours\nbudget:   1200 # small\n'],
  ['budget_tokens: 900\r\npins: []\r\n', 'budget', 5, 'budget_tokens: 5\r\npins: []\r\n'],
  ['scoring.floor: 0.2', 'scoring.floor', '0.3', 'scoring.floor: 0.3'],
  ['scoring:\n    floor: 0.2\n', 'scoring.mode', 'weighted', 'scoring:\n    floor: 0.2\n    mode: weighted\n'],
  ['hooks: {serve: true}\n', 'hooks.serve', 'false', 'hooks: {serve: false}\n'],
  ['ignore: [a]\n', 'ignore.never_log', '*.pem', 'ignore: [a]\nignore.never_log:\n  - "*.pem"\n'],
  ['budget: 1\nretention:\n  sessions: 60 # long\n', 'retention.sessions', null, 'budget: 1\n'],
  ['# Ours\nbudget: 1\n', 'budget', null, '# Ours\n'],
  [
    'budget:\n  category_budgets: {history: 0}\n',
    'budget',
    7,
    'budget:\n  category_budgets: {history: 0}\n  default_tokens: 7\n',
  ],
])(
  'in %j, %s becomes %j with no other byte changed, and undo gives back every byte',
  async (before, key, value, after) => {
    const repo = makeRepo({ [CONFIG]: before });
    const { id, setting } = await setSetting(repo.workspace, { key, value });
    expect(repo.read(CONFIG)).toBe(after);
    expect(setting.layer).toBe(value === null ? 'default' : 'workspace');
    await undoSetting(repo.workspace, { id: id ?? '' });
    expect(repo.read(CONFIG)).toBe(before);
    await expect(undoSetting(repo.workspace, { id: id ?? '' })).rejects.toMatchObject({ kind: 'not_found' });
  },
);

test('a change for one agent is served at once, and undoing each change leaves no file', async () => {
  const repo = makeRepo({ 'AGENTS.md': '- Use tabs.\n' });
  const api = repo.api();
  await api('POST', '/config', { key: 'budget', value: 700, agent: 'codex' });
  await api('POST', '/config', { key: 'budget', value: 900 });
  const budgetOf = async (agent?: string) => (await repo.preview('tabs', { agent })).pack.budget_tokens;
  expect([await budgetOf('codex'), await budgetOf()]).toEqual([700, 900]);
  expect((await api('POST', '/config', { key: 'budget', value: 900 })).body.id).toBeNull();
  for (const expected of [4096, 4096]) expect((await api('POST', '/config/undo')).body.setting.value).toBe(expected);
  expect(existsSync(repo.path('.ctxl'))).toBe(false);
});

test('an undo that would take a later line with it is refused', async () => {
  const repo = makeRepo({ 'a.ts': '' });
  const { id } = await setSetting(repo.workspace, { key: 'scoring.floor', value: 0.3 });
  await setSetting(repo.workspace, { key: 'scoring.rules_share', value: 0.3 });
  await expect(undoSetting(repo.workspace, { id: id ?? '' })).rejects.toMatchObject({ code: 'CHANGED_SINCE' });
  expect(repo.read(CONFIG)).toBe('scoring:\n  floor: 0.3\n  rules_share: 0.3\n');
});

test.each([
  ['budgit', '1', /no setting "budgit"/],
  ['budget', 'lots', /whole number/],
  ['retention.sessions', '2d', /only your own config can shorten/],
  ['auto_approve.all', true, /only you can turn it on/],
  ['auto_approve.sections', 'gotchas', /only you can turn it on/],
  ['pins', `ghp_${'a1B2'.repeat(9)}`, /secret/],
])('%s = %j is refused, and nothing is written', async (key, value, message) => {
  const repo = makeRepo({ [CONFIG]: 'budget: 900\n' });
  await expect(setSetting(repo.workspace, { key, value })).rejects.toThrow(message);
  expect(repo.git('status', '--porcelain')).toBe('');
});

test("a repository may narrow the user's own settings, and a list adds to theirs", async () => {
  const repo = makeRepo({ 'a.ts': '' });
  new TestRepo(repo.home).write({ [CONFIG]: 'auto_approve: true\nignore: [mine]\n' });
  const set = async (key: string, value) => (await setSetting(repo.workspace, { key, value })).setting;
  expect(await set('auto_approve.all', false)).toMatchObject({ value: false });
  expect(await set('retention.sessions', '8w')).toMatchObject({ value: 56 });
  expect(await set('ignore.never_read', ['ours'])).toMatchObject({ value: ['ours', 'mine'], in_repository: ['ours'] });
});

test('the command sets, shows and takes back', () => {
  const repo = makeRepo({ 'a.ts': '' });
  expect(repo.json('config', 'set', 'mutes', 'a', 'b', '--agent', 'codex').setting.value).toEqual(['a', 'b']);
  expect(repo.json('config', '--agent', 'codex').effective_config.mutes).toEqual(['a', 'b']);
  expect(repo.run(['config', 'undo']).stdout).toContain('mutes is [] (default).');
});
