import { expect, test } from 'vitest';
import { library } from '#testing/planning';
import { connectMcp } from '#testing/programs';

test('CLI, HTTP and MCP load the same documents, and refuse in the same words', async () => {
  const repo = library();
  const [api, mcp] = [repo.api(), await connectMcp(repo)];
  const input = { operation: 'plan-phase', phase: 2, task: 'schema', preview: true };
  const cli = repo.json('plan', '--operation', 'plan-phase', '--phase', '2', '--task', 'schema', '--preview');
  expect(cli).toMatchObject({ tier: 3, phase: '2', subsystems: ['database'] });
  expect([(await api('POST', '/plan', input)).body, await mcp.json('plan', { ...input, format: 'json' })]).toEqual([
    cli,
    cli,
  ]);
  expect((await mcp.call('plan', { window: 700 })).text).toMatch(/# Charge fines[^]*rcpt_[^]*Warning: .*Dropped/);

  const refused = repo.run(['plan', '--phase', '9', '--json']);
  const error = JSON.parse(refused.stdout);
  expect(error.error.code).toBe('UNKNOWN_PHASE');
  expect(await api('POST', '/plan', { phase: 9 })).toEqual({ status: 404, body: error });
  expect(await mcp.json('plan', { phase: 9 })).toEqual(error);
});

test('stdout is for the agent, stderr has the saving, and --explain records nothing', () => {
  const repo = library();
  expect(repo.run(['plan', '--explain']).stdout).toMatch(/skipped .*03-01-SUMMARY.md +Not a prerequisite/);
  const { stdout, stderr } = repo.run(['plan']);
  expect(stdout).toMatch(/^Planning documents \(ctxkit\), tier 3: phase 4 \(Fines\), plan 04-02\./);
  expect(stderr).toMatch(/^Loaded [\d,]+ of the tree's [\d,]+ tokens \(\d+% fewer\).*from: roadmap\.\n$/);
  expect(repo.run(['plan', '--tier', '5'])).toMatchObject({ status: 2, stdout: '' });
  expect(repo.json('usage').bundles.totals.receipts).toBe(1);
});
