import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { connectMcp } from '#testing/programs';
import { makeRepo } from '#testing/repo';
import { linking, LONG_AGO, pmItem, waitsFor } from '#testing/tracker';

const FILES = {
  'src/mail.ts': '',
  '.agents/pm/tasks/w-9.toon': 'tags[3]: a',
  ...pmItem('w-1', {
    title: 'Send \u001B[31mthe e-mails',
    status: 'blocked',
    ...waitsFor('w-2'),
    ...linking('src/mail.ts'),
  }),
  ...pmItem('w-2', { title: 'Drop repeats' }),
};

test('the CLI, the API and MCP give the same handoff and the same changes', async () => {
  const repo = makeRepo(FILES);
  const { client } = await connectMcp(repo);
  const tool = async (args: object) =>
    (await client.callTool({ name: 'ctxkit.work', arguments: { ...args } })).content[0].text;
  const api = repo.api();
  const { stdout, stderr } = repo.run(
    ['work', 'pack', '--format', 'compact', '--id', 'w-1', '--preview', '--compress', '--token-budget', '40000'],
    { cwd: 'src' },
  );
  expect(stdout).toContain('w-1: Send the e-mails');
  expect(stderr).toContain('w-9.toon:1');
  expect(
    (await api('POST', '/work/handoff', { id: 'w-1', preview: true, compress: true, token_budget: 40_000 })).body.text,
  ).toBe(stdout);
  expect(await tool({ ids: ['w-1'], preview: true })).toContain(`${stdout}1 warning`);

  const changes = repo.run(['work', 'since', '--from', LONG_AGO]).stdout;
  expect(JSON.parse(changes).budget.token_upper_bound).toBe(Buffer.byteLength(changes));
  expect((await api('POST', '/work/since', { from: LONG_AGO })).body).toEqual(JSON.parse(changes));
  expect(`${await tool({ action: 'since', from: LONG_AGO })}\n`).toBe(changes);

  const receipt = /rcpt_\d+/.exec(await tool({ action: 'pack', ids: ['w-1'] }))?.[0];
  expect(JSON.parse(await tool({ action: 'freshness', receipt })).code).toBe('FRESH');
  expect(JSON.parse(await tool({ action: 'witnesses' })).code).toBe('NO_DECLARED_CONFLICT');
  expect(JSON.parse(await tool({ action: 'evidence', ids: ['w-7'] })).error.code).toBe('UNKNOWN_ITEM');
  expect(await api('GET', '/work/item?id=w-7')).toMatchObject({
    status: 404,
    body: { error: { code: 'UNKNOWN_ITEM' } },
  });
});

test('--output writes the pack, but never into the tracker, and a refusal exits 2', () => {
  const repo = makeRepo(FILES);
  const { context_receipt } = repo.json(
    'work',
    'pack',
    '--ids',
    'w-1,w-2',
    '--state',
    'blocked',
    '--output',
    'out/pack.json',
  );
  expect(JSON.parse(repo.read('out/pack.json'))).toMatchObject({ items: [{ id: 'w-1' }], context_receipt });
  for (const output of ['.agents/pm/pack.md', 'src'])
    expect(repo.run(['work', 'pack', '--output', output]).status).toBe(2);
  expect(existsSync(repo.path('.agents/pm/pack.md'))).toBe(false);
  const { status, stdout } = makeRepo().run(['work', 'handoff', '--json']);
  expect([status, JSON.parse(stdout).error.code]).toEqual([2, 'NO_TRACKER']);
});
