import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BUILT_CLI, Checkout } from '#testing/checkout';
import { copyOfDemo } from '#testing/demo';
import { SHOP } from '#testing/shop';

const shop = (files = {}) => new Checkout().init({ ...SHOP, ...files });

test('inject prints the text, and the command in its footer records a citation', () => {
  const repo = shop();
  const { stdout, stderr, status } = repo.run(['inject', '--request', 'why does it round?'], {
    cwd: 'src',
    env: { PM_CONTEXT_SESSION: 'review' },
  });
  expect([status, stderr]).toEqual([0, '']);
  const footer = /ctxkit (usage .* --cite) /.exec(stdout)?.[1].split(' ') ?? [];
  expect(repo.run([...footer, /\[(f-\w+)\] Invoices round/.exec(stdout)?.[1] ?? '']).stdout).toMatch(/^Recorded. 1 of/);
  const listed = repo.run(footer.slice(0, -1)).stdout;
  expect(listed).toMatch(/^\| f-\w+ \| cited \| src\/billing\/.ctx:\d+ \| Invoices round/m);
  expect(listed.match(/^\| f-/gm)).toHaveLength(stdout.match(/^\[f-/gm)?.length ?? 0);
  expect(repo.run(['usage']).stdout).toMatch(/\| review \| \d+ \| 1 \|/);
  expect(repo.json('sessions').sessions).toMatchObject([
    { id: 'review', title: 'why does it round?', working_dir: 'src' },
  ]);
  expect(repo.json('sessions', 'list', '--status', 'completed', '--daemon').total).toBe(0);
  expect(repo.json('sessions', '--status', 'completed', '--daemon', 'http://localhost:7419').total).toBe(0);
  expect(repo.json('propose', '--daemon', 'src/auth/.ctx').ctx_path).toBe('src/auth/.ctx');
  expect(repo.run(['sessions', 'show', 'review']).stdout).toContain('request');
  expect(repo.git('status', '--porcelain')).toBe('');
});

test.each([
  [['inject'], /--request/],
  [['inject', '--request', 'a', '--budget', '1.5'], /budget: expected a whole number/],
  [['inject', '--request', 'a', '--cwd', 'nowhere'], /nowhere is not a folder/],
  [['injcet'], /unknown command.*inject/],
  [['index', 'genrate'], /takes one of these first: generate, show, select/],
  [['usage', '--cite', 'f-123456'], /receipt is required/],
  [['validate', 'nothing'], /does not exist/],
])('%j exits 2 with a plain message, or with JSON', (args, message) => {
  const repo = shop();
  const plain = repo.run(args);
  expect([plain.status, plain.stdout]).toEqual([2, '']);
  expect(plain.stderr).toMatch(message);
  expect(plain.stderr.trim().split('\n').length).toBeLessThanOrEqual(2);
  expect(JSON.parse(repo.run([...args, '--json']).stdout).error.message).toMatch(message);
});

test('validate exits 1 on a broken source, which inject only warns about', () => {
  const repo = shop({ 'bad/.ctx': 'gotchas:\r\n\t- One.\r\n' });
  expect(repo.run(['validate'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('bad/.ctx:2: error: is indented with a tab'),
  });
  expect(repo.run(['validate', '.ctx'], { cwd: 'infra' }).status).toBe(0);
  expect(repo.run(['inject', '--request', 'refunds'])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('warning: bad/.ctx:2'),
  });
});

test('escape codes never reach the terminal, and a closed pipe is no error', () => {
  const repo = shop({ 'AGENTS.md': 'Refunds \u001B[31mare\u001B]0;x\u0007 slow.\n' });
  for (const args of [['inject', '--request', 'refunds \u001B[2J'], ['search', 'refunds'], ['sessions']]) {
    expect(repo.run(args).stdout).not.toContain('\u001B');
  }
  const piped = spawnSync(
    'bash',
    ['-o', 'pipefail', '-c', '"$0" "$1" config --json | true', process.execPath, BUILT_CLI],
    { cwd: repo.root, env: repo.env, encoding: 'utf8' },
  );
  expect([piped.status, piped.stderr]).toEqual([0, '']);
});

test('index generate writes the same bytes in any clone, and show and select read the same facts', () => {
  const [one, two] = [shop(), shop()];
  expect([one.json('index', 'generate').written, one.json('index', 'generate').written]).toEqual([true, false]);
  two.json('index', 'generate', '--force');
  expect(two.read('.ctxl/index.yaml')).toBe(one.read('.ctxl/index.yaml'));
  expect(one.json('index', 'show', '--category', 'contracts').entries).toMatchObject([
    { path: 'src/auth/.ctx', facts: 4 },
  ]);
  expect(one.json('index', 'select', '--request', 'auth').pack.items[0].reason_codes).toContain('INDEX_SELECTED');
});

test('packs served at once into a new repository all keep their receipts', async () => {
  const repo = shop();
  const runs = await Promise.all(
    Array.from({ length: 8 }, () => repo.start(['inject', '--request', 'invoices', '--session', 'shared'])),
  );
  expect(runs.map(({ status, stderr }) => [status, stderr])).toEqual(Array(8).fill([0, '']));
  expect(repo.json('usage').bundles.totals).toMatchObject({ receipts: 8, served_facts: 32 });
});

test('the demo is valid and has real activity, and never replaces a folder that is not a demo', async () => {
  const repo = shop();
  expect(repo.run(['demo', '.', '--no-serve', '--reset']).status).toBe(2);
  expect(existsSync(repo.path('infra/.ctx'))).toBe(true);
  const demo = new Checkout(await copyOfDemo(join(repo.home, '.ctxl/demo/taskflow')), repo.home);
  expect(demo.json('validate').errors).toEqual([]);
  const { totals } = demo.json('usage').bundles;
  for (const metric of ['cited_facts', 'edit_facts', 'ran_facts', 'misses'])
    expect(totals[metric], metric).toBeGreaterThan(0);
  expect(demo.json('suggestions').suggestions.map(({ kind }) => kind)).toEqual([
    'write_rule',
    'move',
    'sync_copy',
    'tag',
    'merge',
    'retire',
  ]);
  const lock = demo.json('proposals').proposals.find(({ title }) => title === 'Record the refresh lock');
  expect(demo.run(['replay', '--proposal', lock.id]).stdout).toMatch(
    /pushed out[^]*outside the rate limiter[^]*Gained[^]*Redis lock/,
  );
  expect([[], ['--proposal', lock.id]].map((more) => demo.run(['replay', '--check', ...more]).status)).toEqual([0, 1]);
  expect(repo.run(['replay', '--check']).status).toBe(2);
  expect(repo.json('demo', '--no-serve').created).toBe(false);
});

test('a replay with no pack says what it leaves out', () => {
  expect(shop().run(['replay']).stdout).toContain('Rule files that a host loaded itself are not replayed.');
});

test('a usage error points at the help of the subcommand that has the flags', () => {
  const { stderr } = shop().run(['work', 'pack', '--from', '7d']);
  expect(stderr).toContain('See `ctxkit work pack --help`.');
});

test('the start of a session’s id is enough, as a pull request prints it, unless it is ambiguous or a name', () => {
  const repo = shop();
  for (const session of ['d8fa8ac3-6317', 'd8fa0000-1111', 'd8fa0000', 'review-42'])
    repo.json('inject', '--request', `invoices of ${session}`, '--session', session);
  expect(repo.json('sessions', 'show', 'd8fa8ac3').id).toBe('d8fa8ac3-6317');
  expect(repo.json('sessions', 'show', 'd8fa0000').id).toBe('d8fa0000');
  expect(repo.run(['pr', '--session', 'd8fa8ac3', '--include-requests']).stdout).toContain('invoices of d8fa8ac3-6317');
  expect(repo.run(['sessions', 'show', 'd8fa'])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/Several ids start with d8fa[^]*d8fa8ac3-6317/),
  });
  expect(repo.run(['sessions', 'show', 'review']).stderr).toContain('There is no session review.');
});

test('in a repository without facts, each first command says how to get some', () => {
  const repo = new Checkout().init({ 'a.ts': '' });
  const hint = expect.stringContaining('`ctxkit bootstrap`');
  expect(repo.run(['inject', '--request', 'fix the login'])).toMatchObject({ status: 0, stdout: '', stderr: hint });
  expect(repo.run(['inject', '--request', 'fix the login', '--json']).stderr).toBe('');
  for (const args of [['index'], ['doctor'], ['install', 'claude']]) expect(repo.run(args).stdout).toEqual(hint);
  expect(repo.run(['history']).stderr).toContain('--all');
  expect(repo.run([]).stdout).toMatch(/\nFix your rules:\n(?: {2}.+\n)* {2}bootstrap {2,}Write[^]*\nReview changes:\n/);
});

test('where ctxkit is not on PATH, the dashboard names a command that does stop the daemon', () => {
  const repo = shop();
  const { pid } = repo.serve();
  const PATH = repo.env.PATH.split(':')
    .filter((folder) => !existsSync(`${folder}/ctxkit`))
    .join(':');
  const [, command] = /`node (.*)` ends it/.exec(repo.run(['dashboard'], { env: { PATH } }).stdout) ?? [];
  const stopped = spawnSync('sh', ['-c', `"$0" ${command}`, process.execPath], { cwd: repo.root, env: repo.env });
  expect(String(stopped.stdout)).toContain(`Stopped (pid ${pid})`);
});
