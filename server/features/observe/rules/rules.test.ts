import { describe, expect, test } from 'vitest';
import { sumBy } from '#platform/collections';
import { TestAgent } from '#testing/agent';
import { CHECKLIST, commitTwice, RULES, shop } from '#testing/ruled-shop';
import { ClaudeTranscript } from '#testing/transcripts';
import { importSessions } from '../import/import';

test('each rule gets one of the five statuses', async () => {
  const { get, agent, write } = shop({ 'CLAUDE.md': `${RULES}- Use \`pnpm test\`, never \`npm test\`.\n` });
  const claude = await agent();
  await commitTwice(claude);
  await write(claude, 'src/cart.ts', 'const total = toCents(price);');
  await claude.run('pnpm test');
  const { sessions, rules } = await get('/rules');
  expect(sessions).toBe(1);
  expect(rules.map(({ line, status }) => [line, status])).toEqual([
    [3, 'broken'],
    [4, 'never_came_up'],
    [5, 'came_up'],
    [6, 'never_came_up'],
    [7, 'cannot_tell'],
    [8, 'cannot_tell'],
    [9, 'followed'],
  ]);
  expect(rules[0]).toMatchObject({ followed: 1, broken: 1, check: { origin: 'text' } });
  expect((await get('/rules/outcomes', { outcome: 'broken' })).outcomes).toMatchObject([
    { source: 'CLAUDE.md', line: 3, session: 's-1', tool_call_id: 'the-break', action: 'git commit -am two' },
  ]);
  expect((await get('/sessions', { broken: true })).sessions).toMatchObject([{ id: 's-1', breaks: 1 }]);
});

test('a longer name, or the name in prose, is not the code that a rule names', async () => {
  const { rule, agent, write } = shop({ 'notes.md': 'a' });
  const claude = await agent();
  await write(claude, 'src/cart.ts', 'toCentsRounded(price)');
  await write(claude, 'notes.md', 'We call toCents(price).');
  expect((await rule('toCents')).status).toBe('never_came_up');
});

test('what cannot be told is not waste, and what the host loaded is apart from what ctxkit sent', async () => {
  const { get, agent } = shop();
  await commitTwice(await agent());
  const [{ rules }, { totals }, summary] = [
    await get('/rules'),
    (await get('/usage')).bundles,
    await get('/rules/summary'),
  ];
  const tokensOf = (...statuses) =>
    rules.reduce((sum, { status, tokens }) => sum + (statuses.includes(status) ? tokens : 0), 0);
  expect(totals.cannot_tell_tokens).toBe(tokensOf('cannot_tell'));
  expect(totals.waste).toBeCloseTo(tokensOf('never_came_up') / totals.estimated_served_tokens);
  expect(summary).toMatchObject({ followed: 1, broken: 1, broken_rules: 1, checked_rules: 2, ctxkit_tokens: 0 });
  expect(summary.loads).toMatchObject([
    { source: 'CLAUDE.md', tokens: { broken: tokensOf('broken'), cannot_tell: tokensOf('cannot_tell') } },
  ]);
});

test('what ctxkit added is all that its receipts hold, with their headings', async () => {
  const { get, agent } = shop({ 'src/.ctx': 'gotchas:\n  - The cart in cart.ts holds ten lines at most.\n' });
  await (await agent()).edit('src/cart.ts');
  const { receipts } = await get('/receipts', { sender: 'ctxkit' });
  expect(sumBy(receipts, ({ total_tokens }) => total_tokens)).toBeGreaterThan(50);
  expect((await get('/rules/summary')).ctxkit_tokens).toBe(sumBy(receipts, ({ total_tokens }) => total_tokens));
});

test('a break in a numbered list is of its own item', async () => {
  const list =
    '# Rules\n\n1. Keep the logs quiet.\n2. Never run `npm install`,\n   since it rewrites the lock file.\n3. Never run `git stash`.\n';
  const { get, agent } = shop({ 'CLAUDE.md': list });
  await (await agent()).run('npm install');
  expect((await get('/rules/outcomes')).outcomes).toMatchObject([{ outcome: 'broken', line: 4, end_line: 5 }]);
});

test('a ban on files in the root is a check only in the root’s own rule file', async () => {
  const ban = '- Never save files to the root folder.\n';
  const { get } = shop({ 'CLAUDE.md': ban, 'src/CLAUDE.md': ban });
  expect((await get('/rules')).rules.map(({ check }) => check !== null)).toEqual([true, false]);
});

test('a rule is not held against an agent that never had it', async () => {
  const { repo, get } = shop();
  const codex = new TestAgent(repo, 'codex');
  await codex.run('npm install');
  expect((await get('/rules/outcomes')).total).toBe(0);
});

test('nothing is told of a file that no session had', async () => {
  const { get, agent } = shop({ 'GEMINI.md': '- Convert with `toEuros()`.\n' });
  await agent();
  expect((await get('/rules', { source: 'GEMINI.md' })).rules).toMatchObject([
    { status: 'cannot_tell', was_served: false },
  ]);
});

test('a step that a subagent took counts for its parent', async () => {
  const { rule, agent } = shop();
  const claude = await agent();
  await claude.edit('src/cart.ts');
  await claude.run('make lint', { agent_id: 'helper' });
  await claude.run('git commit -am one');
  expect(await rule(CHECKLIST)).toMatchObject({ followed: 1, broken: 0 });
});

test('a step that the user refused is not held against the agent', async () => {
  const { repo, rule } = shop();
  const transcript = new ClaudeTranscript(repo, { at: new Date(Date.now() + 1000).toISOString() });
  transcript.prompt('Change the cart.').edit('src/cart.ts').run('git commit -am one').edit('src/cart.ts');
  transcript.run('make lint', "The user doesn't want to proceed with this tool use.").run('git commit -am two').save();
  await importSessions(repo.workspace);
  expect(await rule(CHECKLIST)).toMatchObject({ followed: 0, broken: 1 });
});

test('an event from the API is judged as one from a hook is', async () => {
  const { repo, api, rule } = shop();
  const { id } = (await api('POST', '/sessions', { repo_path: repo.root, working_dir: repo.root })).body;
  await repo.inject('Which npm commands are allowed?', { session: id });
  const event = { event_type: 'tool_success', tool_name: 'Bash', tool_input: { command: 'npm install left-pad' } };
  await api('POST', `/sessions/${id}/events`, event);
  expect((await rule('npm install')).broken).toBe(1);
});

test('an edit of a private file is judged, and the file is not named', async () => {
  const { repo, get, setCheck, agent, write } = shop({
    'vault/harbour.txt': 'a',
    '.ctxl/config.yaml': 'ignore:\n  never_log: [vault/**]\n',
  });
  await setCheck('logs quiet', { never_edit: 'vault/**' });
  await write(await agent(), 'vault/harbour.txt', 'b');
  const { outcomes } = await get('/rules/outcomes');
  expect(outcomes).toMatchObject([{ outcome: 'broken' }]);
  expect(JSON.stringify(repo.workspace.ledger.all('SELECT * FROM outcomes'))).not.toContain('harbour');
});

test('a break can be excused, and the excuse taken back', async () => {
  const { api, get, rule, agent } = shop();
  await commitTwice(await agent());
  const [{ key, event_id }] = (await get('/rules/outcomes', { outcome: 'broken' })).outcomes;
  await api('POST', '/rules/excuse', { key, event_id });
  expect(await rule(CHECKLIST)).toMatchObject({ status: 'followed', followed: 1, broken: 0 });
  await api('POST', '/rules/excuse', { key, event_id, excused: false });
  expect((await rule(CHECKLIST)).broken).toBe(1);
  expect((await api('POST', '/rules/excuse', { key, event_id: 'evt_none' })).status).toBe(404);
});

test('outcomes and counts outlive their session', async () => {
  const { repo, get, rule, agent } = shop();
  await commitTwice(await agent());
  repo.workspace.ledger.run('DELETE FROM sessions');
  expect(await rule(CHECKLIST)).toMatchObject({ followed: 1, broken: 1, came_up: 1 });
  expect((await get('/rules/outcomes')).outcomes[0]).toMatchObject({
    is_session_kept: false,
    action: 'git commit -am two',
  });
});

describe('a rule keeps its identity', () => {
  const REWORDED = 'Always run `make lint` before committing anything.';

  test('across a rewording, which its chart marks', async () => {
    const { repo, get, rule, agent } = shop();
    await commitTwice(await agent());
    repo.write({ 'CLAUDE.md': RULES.replace(CHECKLIST, REWORDED) });
    await commitTwice(await agent('s-2'));
    const detail = await get('/rules/detail', { key: (await rule(REWORDED)).key });
    expect(detail).toMatchObject({ rule: { followed: 2, broken: 2, came_up: 2 }, rewordings: [{ before: CHECKLIST }] });
  });

  test('across a move, but not into another host’s copy or a rule that stood beside it', async () => {
    const beside = 'Run `make lint` before pushing.';
    const { repo, get, rule, agent } = shop({ 'CLAUDE.md': `${RULES}- ${beside}\n`, 'GEMINI.md': RULES });
    await commitTwice(await agent());
    repo.write({ 'CLAUDE.md': `${RULES.replace(`- ${CHECKLIST}\n`, '')}- ${beside}\n` });
    expect((await get('/rules')).counts.broken).toBe(0);
    repo.write({ 'src/CLAUDE.md': `- ${CHECKLIST}\n` });
    expect((await rule(CHECKLIST, { source: 'src' })).broken).toBe(1);
  });

  test.each([
    ['before', true],
    ['after', false],
  ])('and a check that was written %s a move judges past sessions where the rule stood', async (_, isBefore) => {
    const quiet = '- Leave the generated client alone.\n';
    const { repo, get, setCheck, agent } = shop({ 'web/CLAUDE.md': quiet, 'web/gen/a.ts': 'a', 'gen/b.ts': 'a' });
    const claude = await agent();
    await claude.read('web/gen/a.ts');
    await claude.edit('web/gen/a.ts');
    await claude.edit('gen/b.ts');
    if (isBefore) await setCheck('generated client', { never_edit: 'gen/' });
    repo.write({ 'web/CLAUDE.md': '- Prefer hooks to classes.\n', 'CLAUDE.md': RULES + quiet });
    if (!isBefore) await setCheck('generated client', { never_edit: 'gen/' });
    expect((await get('/rules/outcomes')).outcomes).toMatchObject([{ reason: 'web/gen/a.ts was edited.' }]);
  });

  test('for its check and its mute, from git alone', async () => {
    const { repo, api, rule, setCheck } = shop();
    await setCheck(CHECKLIST, 'off');
    await api('POST', '/facts/marks', { key: (await rule(CHECKLIST)).key, muted: true });
    repo.write({ 'CLAUDE.md': RULES.replace(CHECKLIST, REWORDED) });
    const { key, is_check_off } = await rule(REWORDED);
    expect(is_check_off).toBe(true);
    expect((await repo.workspace.memory()).config.all('mutes')).toEqual([key]);
    expect((await api('POST', '/facts/marks', { key, muted: false })).body.muted).toBe(false);
    expect(await repo.problems()).toEqual([]);
  });
});

test('a pull request leads with the rules that its sessions broke', async () => {
  const { repo, api, agent } = shop();
  repo.git('checkout', '-b', 'cart');
  await commitTwice(await agent());
  repo.write({ 'src/cart.ts': 'b' });
  repo.git('commit', '-am', 'Change the cart');
  const { markdown } = (await api('GET', '/pr-context/s-1?format=json')).body;
  expect(markdown).toMatch(/Rules broken[^]*CLAUDE\.md:3[^]*Broken 1 of 2 times[^]*What changed/);
});
