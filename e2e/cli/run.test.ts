import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BUILT_CLI } from '#testing/checkout';
import { makeRepo } from '#testing/repo';
import { SHOP } from '#testing/shop';

const node = (script: string, ...args: string[]) => ['--', process.execPath, '-e', script, '--', ...args];
const REPORT = `console.log(JSON.stringify({ env: process.env, args: process.argv.slice(1), cwd: process.cwd(),
  stdin: fs.readFileSync(0, 'utf8'), file: fs.readFileSync(process.env.CTXKIT_CONTEXT_FILE, 'utf8') })); process.exitCode = 7`;

test('the child gets the pack, stdin and its arguments as typed, and its exit code comes back', async () => {
  const repo = makeRepo(SHOP);
  const flags = ['--request', 'how invoices round', '--cwd', 'src', '--budget', '500', '--daemon'];
  const { status, stdout } = repo.run(['run', ...flags, ...node(REPORT, '$(touch x) *', '--json')], { input: 'typed' });
  const { env, file, ...seen } = JSON.parse(stdout);
  expect(status).toBe(7);
  expect(seen).toEqual({ args: ['$(touch x) *', '--json'], cwd: repo.path('src'), stdin: 'typed' });
  expect(file).toContain('Invoices round half to even');
  expect(env).toMatchObject({
    CTXKIT_CONTEXT: file,
    CTXL_TOKENS_BUDGET: '500',
    CTXL_SESSION_ID: env.CTXKIT_SESSION_ID,
  });
  expect(JSON.parse(env.CTXL_CONTEXT_PACK).total_tokens).toBe(Number(env.CTXL_TOKENS_USED));
  expect(existsSync(env.CTXKIT_CONTEXT_FILE)).toBe(false);
  expect((await repo.api()('GET', `/sessions/${env.CTXL_SESSION_ID}`)).body).toMatchObject({
    status: 'completed',
    agent_id: 'node',
  });
});

test('edits are credited even when committed, and earlier or private ones are not', async () => {
  const repo = makeRepo({ ...SHOP, '.ctx': 'ignore:\n  never_log: [private.txt]\n' }).write({
    'src/auth/login.ts': 'earlier',
  });
  const script = 'echo 1 >> src/billing/invoice.ts; echo 1 > private.txt; git commit -qm Edit src/billing';
  const { stdout } = repo.run(['run', '--json', '--request', 'fix invoice.ts and login.ts', '--', 'sh', '-c', script]);
  expect(JSON.parse(stdout)).toMatchObject({ exit_code: 0, edited_files: ['src/billing/invoice.ts'] });
  expect((await repo.api()('GET', '/usage')).body.bundles.totals.edit_facts).toBe(1);
});

test('signals reach the child, and one that kills it kills the wrapper', async () => {
  const repo = makeRepo(SHOP);
  const signalled = async (script: string, signal: NodeJS.Signals) => {
    const args = [BUILT_CLI, 'run', ...node(`${script}; console.log('up'); setTimeout(() => {}, 60_000)`)];
    const wrapper = spawn(process.execPath, args, { cwd: repo.root, env: repo.env });
    await once(wrapper.stdout, 'data');
    wrapper.kill(signal);
    return once(wrapper, 'close');
  };
  expect(await signalled("process.on('SIGINT', () => process.exit(3))", 'SIGINT')).toEqual([3, null]);
  expect(await signalled('', 'SIGTERM')).toEqual([null, 'SIGTERM']);
});

test('a command that cannot start fails as in a shell, and leaves no receipt', async () => {
  const repo = makeRepo(SHOP);
  expect(repo.run(['run', 'no-such-agent'])).toMatchObject({
    status: 127,
    stderr: expect.stringContaining('was not found'),
  });
  expect(repo.run(['run', './infra/.ctx']).status).toBe(126);
  expect((await repo.api()('GET', '/sessions')).body.total).toBe(0);
});

test('a pack too large for a variable still arrives as a file', () => {
  const facts = Array.from(
    { length: 300 },
    (_, n) => `  - text: Rule ${n} ${'holds here. '.repeat(40)}\n    pinned: true\n`,
  );
  const repo = makeRepo({ '.ctx': `gotchas:\n${facts.join('')}` });
  const { stdout, stderr } = repo.run(['run', '--budget', '100000', '--request', 'rule', ...node(REPORT)]);
  expect(JSON.parse(stdout).file).toContain('Rule 299');
  expect(stderr).toContain('CTXL_CONTEXT_PACK is empty');
});
