import { describe, expect, test } from 'vitest';
import { rememberRepository } from '#memory/workspace/known-repositories';
import { overview } from '#shared/overview';
import { packResult } from '#shared/packs';
import { receiptDetail } from '#shared/receipts';
import { sessionDetail } from '#shared/sessions';
import { makeRepo, TestRepo } from '#testing/repo';
import { routesOf } from '#testing/routes';
import { SHOP } from '#testing/shop';

describe('choosing a repository', () => {
  test('only repositories where the CLI has run are served', async () => {
    const api = makeRepo(SHOP).api();
    const other = makeRepo({ '.ctx': 'summary: Other invoices.\n' });
    const ask = () => api('POST', '/context-pack', { request: 'invoices', cwd: other.root });
    expect(await ask()).toMatchObject({ status: 404, body: { error: { code: 'UNKNOWN_REPOSITORY' } } });
    expect((await api('GET', `/facts?repo=${other.workspace.repository.id}`)).status).toBe(404);
    rememberRepository(other.workspace.repository);
    const { body } = await ask();
    expect(body.text).toContain('Other invoices');
    expect((await api('GET', `/sessions/${body.context_receipt.session}`)).body.repo_path).toBe(other.root);
  });

  test("a request that names only a session goes to that session's checkout", async () => {
    const other = makeRepo(SHOP);
    const side = new TestRepo(other.addWorktree('side')).write({
      '.ctx': 'key_files: [{path: a.ts, why: Vouchers.}]\n',
    });
    rememberRepository(other.workspace.repository);
    const api = makeRepo().api();
    const { id } = (await api('POST', '/sessions', { repo_path: side.root })).body;
    expect((await api('POST', '/context-pack', { request: 'vouchers', session_id: id })).body.text).toContain(
      'Vouchers',
    );
    await api('POST', `/sessions/${id}/events`, {
      event_type: 'tool_success',
      tool_name: 'Edit',
      tool_input: { file_path: side.path('a.ts') },
    });
    expect((await api('GET', `/sessions/${id}`)).body.metrics.edit_facts).toBe(1);
  });

  test('a worktree is picked by its id', async () => {
    const repo = makeRepo(SHOP);
    new TestRepo(repo.addWorktree('side')).write({ '.ctx': 'summary: Vouchers.\n' });
    const api = repo.api();
    const [, side] = (await api('GET', '/repos')).body.repos[0].worktrees;
    expect((await api('GET', `/memory/search?query=vouchers&worktree=${side.id}`)).body.total).toBe(1);
    expect((await api('GET', '/memory/search?query=vouchers')).body.total).toBe(0);
  });
});

describe('malformed requests', () => {
  test.each([
    ['POST', '/context-pack', '{"request":', 400, /not valid JSON/],
    ['POST', '/context-pack', undefined, 400, /request is required/],
    ['POST', '/context-pack', { request: 'a', budget: 'lots' }, 400, /budget: expected a whole number/],
    ['POST', '/context-pack', { request: 'a', files: ['../../etc/hosts'] }, 400, /outside the repository/],
    ['POST', '/context-pack', { request: 'a', cwd: 'nowhere' }, 400, /not a folder/],
    ['POST', '/context-pack', 'x'.repeat(11 * 2 ** 20), 413, /over 10 MiB/],
    ['GET', '/sessions?limit=many', undefined, 400, /limit/],
    ['GET', '/sessions/none', undefined, 404, /no session none/],
    ['GET', '/facts/%E0%A4%A', undefined, 404, /no fact/],
    ['DELETE', '/sessions', undefined, 404, /no route/],
  ])('%s %s is refused (%#)', async (method, path, body, status, message) => {
    expect(await makeRepo(SHOP).api()(method, path, body)).toMatchObject({
      status,
      body: { error: { message: expect.stringMatching(message) } },
    });
  });

  test('no route answers 500 to values of the wrong kind', async () => {
    const api = makeRepo(SHOP).api();
    const routes = (await routesOf(api)).filter(({ name }) => name !== 'GET /live');
    for (const { name, fields, call } of routes) {
      for (const field of [...fields, 'cwd']) {
        for (const value of [null, -1, '', '\0', '../..', '"*', 'x'.repeat(5000), [[]], { a: 1 }]) {
          const { status } = await call({ [field]: value });
          expect.soft(status, `${name} with ${field}=${JSON.stringify(value).slice(0, 20)}`).toBeLessThan(500);
        }
      }
    }
  });
});

test("a ctxl client's session works with its own field names, and the replies fit their schemas", async () => {
  const repo = makeRepo(SHOP);
  const api = repo.api();
  const started = await api('POST', '/sessions', {
    repo_path: repo.root,
    working_dir: repo.path('src'),
    agent_id: 'codex',
  });
  expect(started).toMatchObject({ status: 201, body: { status: 'active' } });
  const session = `/sessions/${started.body.id}`;
  const body = {
    session_id: started.body.id,
    request_text: 'tidy',
    working_dir: repo.root,
    touched_files: ['src/auth/login.ts'],
    budget_tokens: 500,
  };
  const served = packResult.parse((await api('POST', '/context-pack', body)).body);
  expect(served).toMatchObject({ pack: { budget_tokens: 500 }, context_receipt: { author: 'codex' } });
  const edit = { event_type: 'tool_success', tool_name: 'Edit', tool_input: { file_path: 'src/auth/login.ts' } };
  expect((await api('POST', `${session}/events`, edit)).status).toBe(201);
  expect((await api('GET', '/health')).body.active_sessions).toBe(1);
  expect((await api('PATCH', session, { status: 'completed' })).body.ended_at).not.toBeNull();
  expect((await api('PATCH', session, { status: 'completed' })).status).toBe(409);

  expect(sessionDetail.parse((await api('GET', session)).body)).toMatchObject({
    request_count: 1,
    events: [{ request_text: 'tidy' }, { tool_name: 'Edit' }],
  });
  expect(
    receiptDetail.parse((await api('GET', `/receipts/${served.context_receipt?.receipt_id}`)).body).metrics.edit_facts,
  ).toBe(1);
  expect(overview.parse((await api('GET', '/overview')).body).most_used).toMatchObject([{ entry_id: 'login.ts' }]);
  expect((await api('GET', '/context-pack/preview?request=invoices&budget=300')).body).toMatchObject({
    event_id: null,
    context_receipt: null,
  });
});
