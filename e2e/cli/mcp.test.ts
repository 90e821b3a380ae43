import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { countTokens } from '#platform/tokens';
import { BUILT_MCP, connectMcp } from '#testing/programs';
import { makeRepo } from '#testing/repo';
import { SHOP } from '#testing/shop';

const REQUEST = 'Fix how invoices round totals';

test('the tools are listed with short descriptions and annotations', async () => {
  const { client } = await connectMcp(makeRepo());
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name.replace('ctxkit.', '')).sort()).toEqual([
    'apply_proposal',
    'bootstrap.run',
    'checks',
    'conflicts.resolve',
    'context_analyze',
    'context_pack',
    'history.show',
    'index.generate',
    'index.select',
    'log_event',
    'memory.search',
    'plan',
    'policy.get',
    'policy.validate',
    'pr.generate',
    'propose_update',
    'reject_proposal',
    'report_usage',
    'rules',
    'sessions.list',
    'sessions.show',
    'snapshot',
    'work',
  ]);
  for (const { name, description, annotations } of tools) {
    expect(description.length, name).toBeLessThan(160);
    expect(annotations).toEqual({ readOnlyHint: expect.any(Boolean), destructiveHint: false, openWorldHint: false });
  }
  expect(client.getInstructions()).toContain('ctxkit.context_pack');
  await expect(client.callTool({ name: 'ctxkit.approve' })).rejects.toThrow(/There is no tool/);
});

test('all that the model sees of a pack fits its budget', async () => {
  const facts = Array.from({ length: 60 }, (_, n) => `  - 发票 ${n} 必须 round "half" to even。\n`);
  const { call } = await connectMcp(makeRepo({ '.ctx': `gotchas:\n${facts.join('')}`, 'a/.ctx': 'gotchas: [open\n' }));
  for (const budget of [1, 20, 120, 400, 4000]) {
    const { result, text } = await call('context_pack', { request: '发票 round', budget });
    expect(result).toEqual({ content: [{ type: 'text', text }], isError: false });
    expect(countTokens(text)).toBeLessThanOrEqual(budget);
    expect(text.includes('half')).toBe(budget > 20);
  }
  expect((await call('context_pack', { request: 'zebra' })).text).toMatch(/^No notes apply\.\n1 warning: a\/\.ctx:/);
});

test('calls share one session, which gathers evidence and ends with the connection', async () => {
  const repo = makeRepo(SHOP);
  const { client, call, json } = await connectMcp(repo, { name: 'codex-mcp-client' });
  const { text } = await call('context_pack', { request: REQUEST, files: ['src/billing/invoice.ts'] });
  const [[receipt], [id]] = [/rcpt_\d+/.exec(text), /f-\w+(?=\] Invoices round)/.exec(text)];
  await json('report_usage', { receipt, cite: [id] });
  await json('log_event', {
    event_type: 'tool_success',
    payload: { tool_name: 'Edit', file_paths: ['src/billing/invoice.ts'] },
  });
  expect(await json('sessions.show', { limit: 1 })).toMatchObject({
    events: [{ tool_name: 'Edit' }],
    events_omitted: 1,
  });
  expect((await json('sessions.list', { status: 'active' })).total).toBe(1);

  await client.close();
  expect((await repo.api()('GET', '/sessions')).body.sessions).toMatchObject([
    { agent_id: 'codex', status: 'completed', metrics: { cited_facts: 1, edit_facts: 1 } },
  ]);
});

test('a call joins the session that the host or the caller names', async () => {
  const repo = makeRepo(SHOP);
  for (const session of ['from-codex', 'from-claude']) await repo.inject(REQUEST, { session });
  const { json } = await connectMcp(repo, { env: { CLAUDE_CODE_SESSION_ID: 'from-claude' } });
  const sessionOf = async (args: object, meta?: object) =>
    (await json('context_pack', { request: REQUEST, format: 'json', ...args }, meta)).context_receipt.session;
  expect(await sessionOf({})).toBe('from-claude');
  expect(await sessionOf({}, { sessionId: 'from-codex' })).toBe('from-codex');
  expect(await sessionOf({ session_id: 'mine' }, { sessionId: 'from-codex' })).toBe('mine');
});

test('ctxl’s argument names work, from a server that was started in the home folder', async () => {
  const repo = makeRepo({ ...SHOP, '.ctxl/config.yaml': 'budget: 900\n' });
  const { call, json } = await connectMcp(repo, { cwd: repo.home });
  expect((await json('context_pack', { request: REQUEST })).error.code).toBe('UNKNOWN_REPOSITORY');
  expect(readdirSync(repo.home)).toEqual([]);

  const place = { cwd: repo.path('src/auth'), repo_root: repo.root };
  const touched = { touched_files: ['src/auth/login.ts'] };
  const args = {
    ...place,
    ...touched,
    session_id: 's1',
    request: 'ttl',
    mode: 'turn',
    token_budget: 300,
    format: 'json',
  };
  expect((await json('context_pack', args)).pack.budget_tokens).toBe(300);
  expect((await json('sessions.show', { session_id: 's1' })).working_dir).toBe('src/auth');
  expect((await call('index.select', { ...place, ...touched, prompt: 'auth', budget_tokens: 300 })).text).toContain(
    'lockout',
  );
  expect((await json('policy.get', place)).effective_config.budget).toBe(900);
  expect((await json('policy.validate', { config: { budget: 'lots' } })).valid).toBe(false);
  expect((await json('index.generate', { repo_root: repo.root })).written).toBe(true);
  expect(repo.read('.ctxl/index.yaml')).toContain('src/auth/.ctx');
});

test('a pack follows edits on disk, and is served where no state can be kept', async () => {
  const repo = makeRepo(SHOP).write({ '.git/ctxkit': 'a file' });
  const { call } = await connectMcp(repo);
  expect((await call('context_pack', { request: REQUEST })).text).toMatch(/half to even[^]*No receipt/);
  repo.write({ 'src/billing/.ctx': 'gotchas:\n  - Invoices round up.\n' });
  expect((await call('context_pack', { request: REQUEST })).text).toContain('Invoices round up.');
});

test('a line that is not JSON is skipped, and the last call is answered after stdin ends', () => {
  const repo = makeRepo(SHOP);
  const params = { name: 'ctxkit.context_pack', arguments: { request: REQUEST } };
  const input = `not json\n${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })}\n`;
  const { status, stdout } = spawnSync(process.execPath, [BUILT_MCP], {
    cwd: repo.root,
    env: repo.env,
    input,
    encoding: 'utf8',
  });
  expect(status).toBe(0);
  expect(JSON.parse(stdout).result.content[0].text).toContain('half to even');
});
