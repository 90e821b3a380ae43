import { expect, onTestFinished, test, vi } from 'vitest';
import { pullRequest } from '#shared/pull-request';
import { labelOf, TestAgent } from '#testing/agent';
import { agentAsked, describeBranch, onBranch } from '#testing/branch';
import { SECRETS } from '#testing/secrets';
import { SHOP } from '#testing/shop';
import { propose } from '../changes/proposals/propose';

const [LOGIN, INVOICE] = ['src/auth/login.ts', 'src/billing/invoice.ts'];
const DECISION = 'decisions:\n  - id: ttl\n    title: Cookies last ten minutes\n    rationale: Tills are shared.\n';
const contract = (name: string, path: string, more = '') =>
  `  - { name: ${name}, content: Rule of ${name}., scope: { paths: ["${path}"] }${more} }\n`;

test('it tells what was asked, decided, used and run, and keeps prompts out unless asked', async () => {
  const repo = onBranch();
  const agent = new TestAgent(repo);
  const served = await agent.prompt(`Shorten the cookie in ${LOGIN}`);
  await agent.send('PostToolUseFailure', {
    tool_name: 'Bash',
    tool_input: { command: 'npm test' },
    error: 'Exit code 1',
  });
  await agent.send('PostToolUseFailure', {
    tool_name: 'Bash',
    tool_input: { command: 'make lint' },
    error: 'Exit code 2',
  });
  await agent.prompt('Try harder');
  await agent.edit(LOGIN);
  const memory = `${SHOP['src/auth/.ctx'].replace('Sign-in and sessions.', 'Sign-in.')}${DECISION}`;
  repo.commit('Shorten the cookie', { [LOGIN]: 'export const ttl = 10;\n', 'src/auth/.ctx': memory });
  await agent.run(`cd ${repo.root} && npm test`);
  await agent.run('git status && ls');
  await agent.send('Stop', { last_assistant_message: `Kept [${labelOf(served, 'Five wrong')}].` });
  const value = { title: 'Keep state remote', rationale: 'Laptops get lost.' };
  const operations = [{ op: 'add' as const, section: 'decisions' as const, value }];
  await propose(repo.workspace, { ctx_path: 'infra/.ctx', session: agent.session, operations });

  const { markdown } = pullRequest.parse(await describeBranch(repo, { full: true, include_requests: true }));
  for (const line of [
    '1 commit and 2 files on `feature`, compared with `main`. 1 agent session',
    `- “Shorten the cookie in ${LOGIN}” (claude, session \`claude-1\`)\n  - Edited \`${LOGIN}\``,
    '- Cookies last ten minutes (`src/auth/.ctx`)\n  - Why: Tills are shared.',
    '- Keep state remote (`infra/.ctx`, waiting for review)',
    '- Changed summary in `src/auth/.ctx`: Sign-in.\n  - Was: Sign-in and sessions.',
    '- **Failed**: `make lint` (exit 2; files were edited afterwards)\n- Passed: `npm test` (2 runs, 1 failed)',
    'lock an account. (`src/auth/.ctx:6`)\n  - Used: cited',
  ])
    expect(markdown).toContain(line);
  expect(JSON.stringify(await describeBranch(repo))).not.toMatch(/Try harder|cookie in/);
  expect((await describeBranch(repo, { include_prompts: true })).markdown).toContain('```text\nTry harder\n```');
  const bare = await describeBranch(repo, { include_decisions: false, include_requests: false });
  expect(JSON.stringify(bare)).not.toMatch(/Tills are shared|Laptops|cookie in/);
});

test('a contract is served, late or never, and one that is overridden, muted or new is not counted', async () => {
  const root = ['db', 'jobs', 'web', 'api'].map((name) => contract(name, `${name}/**`)).join('');
  const repo = onBranch({
    '.ctx': `contracts:\n${root}${contract('muted', 'db/**')}${contract('FR-1', 'db/**', ', origin: "spec.md#FR-1"')}`,
    'api/.ctx': `contracts:\n${contract('api', '*.ts')}`,
    'web/a.ts': '',
    'jobs/a.ts': '',
  });
  const muted = (await repo.facts()).find(({ entryId }) => entryId === 'muted');
  repo.write({ '.ctxl/config.yaml': `mutes: ["${muted?.key}"]\n` });
  const agent = await agentAsked(repo, 'one', 'Hello');
  await agent.read('web/a.ts');
  await agent.edit('web/a.ts');
  await agent.edit('jobs/a.ts');
  const files = Object.fromEntries(['db', 'jobs', 'web', 'api'].map((name) => [`${name}/a.ts`, '// new\n']));
  repo.commit('Work', { ...files, 'db/.ctx': `contracts:\n${contract('new', '*.ts')}` });

  const report = await describeBranch(repo);
  expect(report.contracts.map(({ fact, reach, files }) => [fact.source, reach, ...files])).toEqual([
    ['.ctx', 'never', 'db/a.ts'],
    ['api/.ctx', 'never', 'api/a.ts'],
    ['.ctx', 'late', 'jobs/a.ts'],
    ['.ctx', 'served', 'web/a.ts'],
  ]);
  expect(report.requirements).toMatchObject([{ fact: { entry_id: 'FR-1' }, reach: 'never' }]);
  expect(report.markdown).toMatch(/worked without\n\n- db: Rule of db.*\n {2}- Never served\. Covers `db\/a.ts`/);
  await agent.edit('jobs/a.ts');
  expect((await describeBranch(repo)).contracts.map(({ reach }) => reach)).not.toContain('late');
});

test('a contract that was reworded after the agent had it does not pass for served', async () => {
  const repo = onBranch({ '.ctx': `contracts:\n${contract('web', 'web/**')}`, 'web/a.ts': '' });
  const agent = await agentAsked(repo, 'one', 'Hello');
  await agent.read('web/a.ts');
  await agent.edit('web/a.ts');
  repo.commit('Work', { 'web/a.ts': '// new\n', '.ctx': repo.read('.ctx').replace('Rule of', 'Stricter rule of') });
  const { contracts, markdown } = await describeBranch(repo, { full: true });
  expect(contracts).toMatchObject([{ reach: 'reworded' }]);
  expect(markdown).toMatch(/Stricter rule of web.*\n {2}- Served in another wording\./);
});

test('without sessions it names the facts that this diff puts in doubt, and not older drift', async () => {
  const anchored = (text: string) => `  - { text: "Has ${text}.", anchor: { path: limits.ts, text: "${text}" } }\n`;
  const repo = onBranch({
    'limits.ts': 'TRIES = 3\nWAIT = 5\n',
    '.ctx': `gotchas:\n${anchored('TRIES = 3')}${anchored('WAIT = 5')}${anchored('SIZE = 1')}`,
    'AGENTS.md': `- \`${LOGIN}\` keeps a cookie for an hour.\n- Review \`${LOGIN}\` in pairs.\n`,
  });
  repo.git('rm', INVOICE);
  repo.commit('Work\n\nCtxkit-Session: elsewhere', {
    'limits.ts': 'TRIES = 5\nWAIT = 5\n',
    [LOGIN]: '// ten minutes\n',
    'AGENTS.md': repo.read('AGENTS.md').replace('an hour', 'ten minutes'),
  });
  const { doubts, contracts, markdown } = await describeBranch(repo);
  expect(doubts.map(({ fact, reason, broken }) => [fact.content.slice(0, 13), reason, broken])).toEqual([
    ['Has TRIES = 3', 'anchor_changed', true],
    ['invoice.ts: A', 'file_deleted', true],
    ['Review `src/a', 'file_modified', false],
    ['login.ts: Che', 'file_modified', false],
  ]);
  expect(contracts).toMatchObject([{ reach: 'unknown', files: [LOGIN] }]);
  expect(markdown).toContain('No agent session on record here changed it.');
  expect(markdown).toContain('### Contracts that cover the changed files');
  expect(markdown).toContain('Trailers name 1 session of which this clone has no record.');
  expect(repo.git('status', '--porcelain')).toBe('');
});

test('a contract is not in doubt just because a file in its scope changes', async () => {
  const contracts = `contracts:\n${contract('own', 'a.ts')}${contract('FR-1', 'a.ts', ', origin: "spec.md#FR-1"')}`;
  const repo = onBranch({ '.ctx': contracts, 'a.ts': '' }).commit('Work', { 'a.ts': '// new\n' });
  expect(await describeBranch(repo)).toMatchObject({ doubts: [], contracts: [{}], requirements: [{}] });
});

test('no secret reaches the description, and a broken .ctx is named', async () => {
  const repo = onBranch();
  const [, text, secret] = SECRETS[0];
  const agent = await agentAsked(repo, 'one', `Use ${text}`);
  await agent.edit('.ctx');
  await agent.run(`npm test -- ${text}`);
  repo.commit(`Use ${text}`, { '.ctx': `gotchas:\n  - ${JSON.stringify(text)}\n`, 'infra/.ctx': 'gotchas: [\n' });
  const report = await describeBranch(repo, { include_prompts: true });
  expect(JSON.stringify(report)).not.toContain(secret);
  expect([report.prompts.length, report.commands.length, report.ctx_changes.length]).toEqual([1, 1, 1]);
  expect(report.commits[0]?.id).toBe(repo.git('rev-parse', 'HEAD'));
  expect(report.notes).toContain('infra/.ctx is too broken to compare by entry.');
});

test('the routes take ctxl’s names', async () => {
  const repo = onBranch();
  await (await agentAsked(repo, 'one', 'First')).edit(LOGIN);
  await (await agentAsked(repo, 'two', 'Second')).edit(LOGIN);
  const api = repo.commit('Work', { [LOGIN]: '' }).api();
  const generated = await api('POST', '/pr-context/generate', { session_id: 'two', include_prompts: true });
  expect(pullRequest.parse(generated.body).prompts).toMatchObject([{ text: 'Second' }]);
  expect(await api('GET', '/pr-context/two?include_prompts=true')).toEqual(generated);
  expect((await api('POST', '/pr-context/generate')).body.sessions).toHaveLength(2);
  expect((await api('GET', '/pr-context/three')).status).toBe(404);
});

test('uncommitted changes leave the report of a branch as it was', async () => {
  const repo = onBranch({
    'limits.ts': 'TRIES = 3\n',
    'retry.ts': 'export function backOff() {}\nexport function giveUp() {}\n',
    'queue.ts': 'export const size = 1;\n',
    '.ctx': `contracts:\n${contract('limits', 'limits.ts')}gotchas:\n  - { text: Three., anchor: { path: limits.ts, text: "TRIES = 3" } }\n`,
    'AGENTS.md': '- Never run `git push`.\n- `giveUp()` in `retry.ts` drains `queue.ts`.\n- Read `old.ts` first.\n',
    '.gitignore': 'CLAUDE.local.md\n',
    'old.ts': 'first();\n',
    Makefile: 'schema:\n\tx\n',
  });
  repo.link('CLAUDE.md', 'AGENTS.md').write({ 'CLAUDE.local.md': '- Keep `limits.ts` short.\n' });
  const agent = await agentAsked(repo, 'one', 'Hello');
  await agent.edit('limits.ts');
  repo.git('rm', 'old.ts');
  repo.commit('Work', { 'limits.ts': 'TRIES = 5\n', 'retry.ts': 'export function backOff() {}\n' });
  await agent.run('make schema && git push');
  const clean = await describeBranch(repo, { full: true });
  expect(clean).toMatchObject({ broken_rules: [{}], commands: [{ result: 'passed' }], contracts: [{}] });
  expect(clean.doubts.map(({ reason }) => reason)).toEqual([
    'anchor_changed',
    'symbol_missing',
    'file_deleted',
    'file_modified',
  ]);

  for (const files of [
    { 'scratch.txt': '' },
    { 'limits.ts': 'TRIES = 3\n', 'queue.ts': 'giveUp();\n', 'retry.ts': '', 'old.ts': 'first();\n', Makefile: '' },
    { '.ctx': 'gotchas: [\n', 'AGENTS.md': '- Be brief.\n', 'GEMINI.md': '- Mind `limits.ts`.\n' },
  ])
    expect(await describeBranch(repo.write(files), { full: true })).toEqual(clean);
  repo.git('rm', '--force', '.ctx', 'AGENTS.md');
  const status = repo.git('status', '--porcelain');
  expect(await describeBranch(repo, { full: true })).toEqual(clean);
  expect(repo.git('status', '--porcelain')).toBe(status);
});

test('reading what is committed runs no filter of the user’s own git settings', async () => {
  const repo = onBranch({ 'AGENTS.md': '- Be brief.\n' }).commit('Filter', { '.gitattributes': '*.md filter=own\n' });
  repo.write({ settings: `[filter "own"]\nsmudge = "touch '${repo.path('ran')}' && cat"\n` });
  vi.stubEnv('GIT_CONFIG_GLOBAL', repo.path('settings'));
  onTestFinished(() => void vi.unstubAllEnvs());
  await describeBranch(repo);
  expect(repo.git('status', '--porcelain').trim()).toBe('?? settings');
});
