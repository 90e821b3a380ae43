import { expect, test } from 'vitest';
import { connectMcp } from '#testing/programs';
import { makeRepo, type TestRepo } from '#testing/repo';
import { SHOP } from '#testing/shop';

/** One operation, as each surface spells it. */
interface Operation {
  cli: string[];
  stdin?: string;
  http: [method: string, path: string, body?: object];
  mcp: [tool: string, args: object];
}

function pack(input: Record<string, string | number | string[]>): Operation {
  const flags = Object.entries(input).flatMap(([name, value]) =>
    [value].flat().flatMap((each) => [name === 'files' ? '--file' : `--${name}`, String(each)]),
  );
  return {
    cli: ['inject', ...flags],
    http: ['POST', '/context-pack', input],
    mcp: ['context_pack', { ...input, format: 'json' }],
  };
}

function search(query: string, limit: number): Operation {
  return {
    cli: ['search', query, '--limit', String(limit)],
    http: ['GET', `/memory/search?${new URLSearchParams({ query, limit: String(limit) })}`],
    mcp: ['memory.search', { query, limit }],
  };
}

function cite(receipt: string, id: string): Operation {
  const input = { receipt, cite: [id] };
  return {
    cli: ['usage', '--receipt', receipt, '--cite', id],
    http: ['POST', '/usage', input],
    mcp: ['report_usage', input],
  };
}

function propose(ctx_path: string, operations: object[]): Operation {
  const input = { ctx_path, operations };
  return {
    cli: ['propose', ctx_path, '--ops', '-'],
    stdin: JSON.stringify(operations),
    http: ['POST', '/proposals', input],
    mcp: ['propose_update', input],
  };
}

async function surfacesOf(repo: TestRepo) {
  const [api, mcp] = [repo.api(), await connectMcp(repo)];
  return async (operation: Operation) => {
    const cli = repo.run([...operation.cli, '--json'], { input: operation.stdin });
    const http = await api(...operation.http);
    const tool = await mcp.call(...operation.mcp);
    return [
      { failed: cli.status !== 0, body: JSON.parse(cli.stdout) },
      { failed: http.status >= 400, body: http.body },
      { failed: tool.isError, body: JSON.parse(tool.text) },
    ];
  };
}

test('CLI, HTTP and MCP serve the same pack', async () => {
  const ask = await surfacesOf(makeRepo({ ...SHOP, 'docs/.ctx': 'gotchas: [unclosed\n' }));
  const requests = [
    { request: 'Fix how invoices round totals' },
    { request: 'Lock accounts sooner', cwd: 'src/auth', files: ['src/auth/login.ts'] },
    { request: 'invoices, refunds and passwords', budget: 90 },
    { request: 'auth', cwd: 'src/auth', mode: 'weighted' },
  ];
  for (const request of requests) {
    const [cli, http, mcp] = (await ask(pack(request))).map(({ body }) => ({
      pack: body.pack,
      text: body.text.replace(body.context_receipt.receipt_id, 'RECEIPT'),
      facts: body.context_receipt.facts,
    }));
    expect(cli.pack.items.length, request.request).toBeGreaterThan(0);
    expect([http, mcp]).toEqual([cli, cli]);
  }
});

test('they give the same search results and the same usage', async () => {
  const repo = makeRepo(SHOP);
  const { context_receipt: receipt } = await repo.inject('how invoices round');
  const ask = await surfacesOf(repo);
  for (const operation of [search('invoice', 2), cite(receipt.receipt_id, receipt.facts[0].id)]) {
    const [cli, http, mcp] = await ask(operation);
    expect(cli.failed).toBe(false);
    expect([http, mcp]).toEqual([cli, cli]);
  }
});

test('they refuse in the same words', async () => {
  const repo = makeRepo(SHOP);
  const { context_receipt: receipt } = await repo.inject('how invoices round');
  const ask = await surfacesOf(repo);
  const refusals: [code: string, Operation][] = [
    ['BAD_REQUEST', pack({ request: ' ' })],
    ['BAD_REQUEST', pack({ request: 'x', budget: 0 })],
    ['BAD_REQUEST', pack({ request: 'x', mode: 'psychic' })],
    ['BAD_REQUEST', pack({ request: 'x', session: 'two\nlines' })],
    ['OUTSIDE_REPOSITORY', pack({ request: 'x', files: ['../elsewhere.ts'] })],
    ['BAD_REQUEST', search('invoice', 0)],
    ['BAD_REQUEST', propose('infra/.ctx', [{ op: 'add', section: 'rumours', value: 'x' }])],
    ['NOT_FOUND', propose('nowhere/.ctx', [{ op: 'add', section: 'gotchas', value: 'x' }])],
    ['UNKNOWN_CITATION', cite(receipt.receipt_id, 'f-000000')],
    [
      'NOT_FOUND',
      {
        cli: ['sessions', 'show', 'gone'],
        http: ['GET', '/sessions/gone'],
        mcp: ['sessions.show', { session_id: 'gone' }],
      },
    ],
  ];
  for (const [code, operation] of refusals) {
    const [cli, http, mcp] = await ask(operation);
    expect(cli, operation.cli.join(' ')).toMatchObject({ failed: true, body: { error: { code } } });
    expect([http, mcp]).toEqual([cli, cli]);
  }
});
