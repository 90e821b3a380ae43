import { describe, expect, test } from 'vitest';
import { pendingProposals } from '#memory/ledger/proposals';
import { driftMend, type DriftAction } from '#shared/drift';
import { ChangeRepo } from '#testing/changes';
import { undo } from '../changes/history/undo';
import { propose } from '../changes/proposals/propose';
import { proposeAfterWork, proposeUpdate } from './auto-update';
import { reportDrift } from './drift';
import { resolveDrift } from './resolve';

const CODE = { 'src/retry.ts': 'export const retry = 3;\n', 'src/tax.ts': 'export const tax = 1;\n', 'src/a.ts': 'a' };
const lines = (...all: string[]) => `${all.join('\n')}\n`;

class DriftRepo extends ChangeRepo {
  async findings(dismissed = false) {
    this.workspace.invalidate();
    const { results } = await reportDrift(this.workspace, { limit: 100, offset: 0, dismissed });
    return results.flatMap(({ stale_entries }) => stale_entries);
  }

  /** On every finding that allows it. */
  async act(action: DriftAction, text?: string) {
    const allowing = (await this.findings(action === 'restore')).filter(({ actions }) => actions.includes(action));
    return resolveDrift(this.workspace, { action, ids: allowing.map(({ id }) => id), unlock: false, text });
  }

  async waiting() {
    return pendingProposals(this.workspace.ledger, await this.workspace.config());
  }
}

/** `retry.ts` has been renamed, and `tax.ts` deleted. */
function moved(files: Record<string, string>) {
  const repo = new DriftRepo().init({ ...CODE, ...files });
  repo.git('mv', 'src/retry.ts', 'src/again.ts');
  repo.git('rm', '--quiet', 'src/tax.ts');
  return repo;
}

describe('a finding in a rule file', () => {
  test('is shown its edit, which follows the rename and changes no other byte', async () => {
    const text = '# Shop\r\n\r\n* Charges are retried by\r\n  `src/retry.ts`. <!-- ours -->\r\n* Be brief.\r\n';
    const repo = moved({ 'AGENTS.md': text });
    const [{ id, actions, line }] = await repo.findings();
    expect(line).toBe(4);
    expect(actions).toEqual(['follow', 'reword', 'retire', 'dismiss', 'mute']);
    const mend = driftMend.parse((await repo.api()('GET', `/drift/${id}/mend`)).body);
    expect(mend.text).toContain('Charges are retried by');
    expect(mend.edits[0]).toMatchObject({ action: 'follow', diff: expect.stringContaining('+  `src/again.ts`.') });
    await repo.act('follow');
    expect(repo.read('AGENTS.md')).toBe(text.replace('retry.ts', 'again.ts'));
  });

  const bareRows = Array.from({ length: 12 }, (_, n) => `├── p${n}.ts`);
  test.each([
    ['an item', ['- Be brief.', '- `src/tax.ts`: rates', '- Be kind.'], 1, 1],
    ['a step', ['1. Build it.', '2. Test it.', '3. Read `src/tax.ts`.'], 2, 1],
    ['a table row', ['| File | Has |', '| --- | --- |', '| `src/tax.ts` | rates |', '| `src/a.ts` | rest |'], 2, 1],
    [
      'a command with its comment',
      ['```sh', '# Rates', 'node src/tax.ts \\', '  --all', '# Rest', 'make', '```'],
      1,
      3,
    ],
    ['a branch of a tree', ['```', 'src/', '├── a.ts', '├── mail/', '│   └── b.ts', '└── p1.ts', '```'], 3, 2],
    ['a row of a long tree', ['```', 'src/', '├── a.ts  # rest', '├── tax.ts  # rates', ...bareRows, '```'], 3, 1],
    ['a bare row of a long tree', ['```', 'src/', '├── a.ts  # rest', '├── tax.ts', ...bareRows, '```'], 3, 1],
  ])('loses only %s when its line is removed', async (_name, all, start, count) => {
    const parts = Object.fromEntries(bareRows.map((row) => [`src/${row.slice(4)}`, '']));
    const repo = moved({ ...parts, 'AGENTS.md': lines(...all) });
    expect(await repo.act('retire')).toMatchObject({ skipped: [], resolved: [expect.any(String)] });
    expect(repo.read('AGENTS.md')).toBe(lines(...all.toSpliced(start, count)));
  });

  test('is reworded, and bad text leaves the file and the queue as they were', async () => {
    const text = '- Round with `src/tax.ts`, always.\n';
    const repo = moved({ 'AGENTS.md': text });
    await expect(repo.act('reword', ' ')).rejects.toThrow('takes one finding and its new text');
    expect((await repo.act('reword', `Use ghp_${'aB3dE'.repeat(7)}x.`)).skipped).toHaveLength(1);
    expect([repo.read('AGENTS.md'), await repo.waiting()]).toEqual([text, []]);
    await repo.act('reword', 'Round with `src/a.ts`, always.');
    expect(repo.read('AGENTS.md')).toBe('- Round with `src/a.ts`, always.\n');
  });

  test('becomes a proposal that waits, and a line that says more is left for a person', async () => {
    const text = lines('- `src/tax.ts`: rates', '- Retry with `src/retry.ts`.', '- Be brief, as `src/tax.ts` is.');
    const repo = moved({ 'AGENTS.md': text });
    const { id, status, notes } = await proposeUpdate(repo.workspace, { ctx_path: 'AGENTS.md' });
    expect([status, repo.read('AGENTS.md')]).toEqual(['proposed', text]);
    expect(notes).toEqual([expect.stringMatching(/^Line 3 needs rewording \(f-\w+\): src\/tax.ts was deleted/)]);
    await repo.apply(id);
    expect(repo.read('AGENTS.md')).toBe(lines('- Retry with `src/again.ts`.', '- Be brief, as `src/tax.ts` is.'));
  });

  test('is proposed after a turn only if it is a rename, once, and is withdrawn when the file is back', async () => {
    const repo = moved({ 'AGENTS.md': lines('- `src/tax.ts`: rates', '- Retry with `src/retry.ts`.') });
    for (const session of ['one', 'two']) expect(await proposeAfterWork(repo.workspace, session)).toEqual([]);
    expect(await repo.waiting()).toMatchObject([{ changes: [{ after: { content: 'Retry with `src/again.ts`.' } }] }]);
    repo.git('mv', 'src/again.ts', 'src/retry.ts');
    repo.workspace.invalidate();
    await proposeAfterWork(repo.workspace, 'two');
    expect(await repo.waiting()).toEqual([]);
  });

  test('is mended when it is an import, unless that stands in a sentence', async () => {
    const text = lines(
      '@src/retry.md',
      '@src/none.md',
      '',
      '- `src/tax.ts`: rates',
      '- Be brief, as @src/gone.md asks.',
    );
    const repo = moved({ 'CLAUDE.md': text, 'src/retry.md': 'Retry twice.\n' });
    repo.git('mv', 'src/retry.md', 'src/again.md');
    await repo.act('follow');
    const ids = (await repo.findings()).map(({ id }) => id);
    const retire = (some: string[]) => resolveDrift(repo.workspace, { action: 'retire', ids: some, unlock: false });
    expect((await retire(ids.slice(0, 2))).skipped).toEqual([]);
    expect((await retire(ids.slice(2))).skipped[0].message).toContain('edited by hand');
    expect(repo.read('CLAUDE.md')).toBe(lines('@src/again.md', '', '- Be brief, as @src/gone.md asks.'));
  });

  test('is dismissed for everyone, and restored', async () => {
    const repo = moved({ 'AGENTS.md': '- Round with `src/tax.ts`.\n', '.ctxl/config.yaml': '# Ours\nbudget: 900\n' });
    const { resolved } = await repo.act('dismiss');
    expect(repo.read('.ctxl/config.yaml')).toMatch(new RegExp(`^# Ours\nbudget: 900\n[^]*${resolved[0]}`));
    expect([await repo.findings(), await repo.findings(true)]).toMatchObject([[], [{ actions: ['restore'] }]]);
    await repo.act('restore');
    expect(await repo.findings()).toMatchObject([{ id: resolved[0] }]);
  });

  test('is dismissed in the list that the config has, however that is written', async () => {
    const repo = moved({
      'AGENTS.md': '- Round with `src/tax.ts`.\n',
      '.ctxl/config.yaml': 'drift.dismissed: [earlier]\n',
    });
    const { resolved } = await repo.act('dismiss');
    expect((await repo.workspace.memory()).config.get('drift.dismissed')).toEqual(['earlier', ...resolved]);
  });
});

const SOURCES = [
  ['a key file', '.ctx', 'key_files:\n  - path: src/retry.ts\n    why: Retries three times.\n'],
  ['a gotcha', '.ctx', 'gotchas:\n  - src/retry.ts retries three times.\n'],
  ['a rule', 'AGENTS.md', '- `src/retry.ts` retries three times.\n'],
];

test.each(SOURCES)('undoing an action on %s leaves nothing in the queue', async (_name, path, text) => {
  const repo = moved({ [path]: text });
  await undo(repo.workspace, (await repo.act('retire')).proposals[0].id, { unlock: false });
  expect(await repo.waiting()).toEqual([]);
  expect((await repo.act('follow')).skipped).toEqual([]);
  expect(repo.read(path)).toContain('src/again.ts');
  await undo(repo.workspace, undefined, { unlock: false });
  expect((await proposeUpdate(repo.workspace, { ctx_path: path })).status).toBe('proposed');
});

describe.each(SOURCES)("an agent's waiting edit of %s", (name, path, text) => {
  async function edited() {
    const repo = moved({ [path]: text });
    const [{ fact }] = await repo.findings();
    const value = name === 'a key file' ? { why: 'Retries five times.' } : fact.content.replace('three', 'five');
    const operations = [{ op: 'update' as const, section: fact.section, key: fact.entry_id, value }];
    return { repo, id: (await propose(repo.workspace, { ctx_path: path, operations, author: 'agent' })).id };
  }

  test('follows the rename too', async () => {
    const { repo, id } = await edited();
    expect((await repo.act('follow')).skipped).toEqual([]);
    expect(await repo.waiting()).toMatchObject([{ id, status: 'proposed' }]);
    await repo.apply(id);
    expect(repo.read(path)).toMatch(/src\/again\.ts[^]*five times/);
    expect(await repo.findings()).toEqual([]);
  });

  test('goes back when a proposal that followed it is undone', async () => {
    const { repo, id } = await edited();
    const follow = await proposeUpdate(repo.workspace, { ctx_path: path });
    await repo.apply(follow.id);
    await undo(repo.workspace, follow.id, { unlock: false });
    await repo.apply(id);
    expect(repo.read(path)).toMatch(/src\/retry\.ts[^]*five times/);
  });

  test('conflicts once with a retirement, however often that is tried', async () => {
    const { repo } = await edited();
    for (const _ of [1, 2]) expect((await repo.act('retire')).skipped[0].message).toContain('Conflicts');
    expect(await repo.waiting()).toHaveLength(2);
  });
});

test('a contract that loses one of its files keeps the others', async () => {
  const repo = moved({
    '.ctx':
      'contracts:\n  - name: cents\n    scope: { paths: [src/tax.ts, src/a.ts] }\n    content: Amounts are cents.\n',
  });
  expect(await repo.findings()).toMatchObject([{ actions: ['narrow', 'retire'], withheld: false }]);
  await repo.act('narrow');
  expect(repo.data().contracts).toMatchObject([{ scope: { paths: ['src/a.ts'] }, content: 'Amounts are cents.' }]);
  expect(await repo.findings()).toEqual([]);
});
