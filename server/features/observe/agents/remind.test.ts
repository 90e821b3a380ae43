import { describe, expect, test } from 'vitest';
import { isMuted } from '#memory/fact-keys';
import { textId } from '#memory/sources/ctx/reader';
import { TestAgent } from '#testing/agent';
import { makeRepo } from '#testing/repo';
import { ClaudeTranscript } from '#testing/transcripts';
import { importSessions } from '../import/import';
import { listOutcomes, rulesReport } from '../rules/rules';

const RULES = `# Shop

- Run \`make lint\` before committing.
- Use \`pnpm install\`, never \`npm install\`.
- Keep \`en.json\` and \`fr.json\` in sync.
- Keep the logs quiet.
`;
const COMMIT = 'git commit -am tidy';

/** `checks` are entries of the checks file, by the line of their rule. */
async function shop(checks = {}, files = {}, host = 'claude') {
  const repo = makeRepo({
    [host === 'gemini' ? 'GEMINI.md' : 'CLAUDE.md']: RULES,
    'src/cart.ts': 'a',
    'en.json': 'a',
    'fr.json': 'a',
    ...files,
  });
  const rule = async (line) => (await rulesReport(repo.workspace, {})).rules.find((each) => each.line === line);
  const entries = await Promise.all(
    Object.entries(checks).map(async ([line, entry]) => [(await rule(Number(line))).key, entry]),
  );
  if (entries.length > 0) repo.write({ '.ctxl/checks.yaml': JSON.stringify({ checks: Object.fromEntries(entries) }) });
  const agent = new TestAgent(repo, host);
  await agent.start();
  await agent.prompt('Change the cart.');
  let calls = 0;
  const attempt = async (tool_name, tool_input, tool_use_id = `try-${calls++}`) =>
    (await agent.answer('PreToolUse', { tool_name, tool_input, tool_use_id })).refusal;
  const stop = (fields = {}) => agent.answer('Stop', { last_assistant_message: `Done ${calls++}.`, ...fields });
  const change = (old_string, new_string) =>
    agent.tool('Edit', { file_path: repo.path('src/cart.ts'), old_string, new_string });
  return { repo, agent, rule, attempt, stop, change, tryRun: (command, id?) => attempt('Bash', { command }, id) };
}

describe('a reminder', () => {
  test('is not given for a step that Codex began, and never reported the end of', async () => {
    const { agent, rule, tryRun } = await shop({}, { 'AGENTS.md': RULES }, 'codex');
    await agent.run('sed -i s/a/b/ src/cart.ts');
    await tryRun('make lint');
    expect(await agent.run(COMMIT)).not.toContain('reminder');
    expect(await rule(3)).toMatchObject({ broken: 0 });
    await agent.run('sed -i s/b/c/ src/cart.ts');
    expect(await agent.run(`${COMMIT} --quiet`)).toContain('`make lint`');
  });

  test('cites the rule and what is missing, once, and the repair is counted', async () => {
    const { agent, rule, tryRun } = await shop();
    await agent.edit('src/cart.ts');
    expect(await tryRun(COMMIT)).toBeUndefined();
    expect(await agent.run(COMMIT)).toBe(
      'ctxkit reminder: you broke CLAUDE.md:3, "Shop › Run `make lint` before committing." `make lint` was not run. ' +
        'Do not rewrite history to repair it: no amend, reset, rebase or force-push. Put it right from here on.',
    );
    await agent.edit('src/cart.ts');
    expect(await agent.run(COMMIT)).toBe('');
    expect(await rule(3)).toMatchObject({ broken: 2, reminded: 1, repaired: 0, blocked: 0 });
    await agent.run('make lint');
    expect((await rule(3)).repaired).toBe(1);
  });

  test('goes to each agent, and again after a compaction', async () => {
    const { agent } = await shop();
    expect(await agent.run('npm install')).toMatch(/It ran `npm install`\. Use `pnpm install`\.$/);
    expect(await agent.run('npm install', { agent_id: 'helper' })).toContain('ctxkit reminder');
    await agent.start('compact');
    expect(await agent.run('npm install')).toContain('ctxkit reminder');
  });

  test('of a turn’s end forces no turn, and comes with the next prompt', async () => {
    const { agent, rule, stop } = await shop();
    await agent.edit('en.json');
    expect(
      Object.values(await stop())
        .filter(Boolean)
        .filter((value) => typeof value === 'string'),
    ).toEqual([]);
    expect(await rule(5)).toMatchObject({ broken: 1, reminded: 0 });
    expect(await agent.prompt('Thanks.')).toMatch(/^ctxkit reminder: your last turn broke CLAUDE.md:5/);
    await agent.edit('fr.json');
    expect(await rule(5)).toMatchObject({ reminded: 1, repaired: 1 });
  });

  test('about code is repaired by taking the code out, and not by any clean edit', async () => {
    const { rule, change } = await shop({ 6: { never_add: 'console.log' } });
    expect(await change('a', 'console.log(a)')).toContain('`console.log` was added to src/cart.ts.');
    await change('b', 'c');
    expect((await rule(6)).repaired).toBe(0);
    await change('console.log(a)', 'log(a)');
    expect((await rule(6)).repaired).toBe(1);
  });

  test('is not credited with what the user asked for next, nor with a ban that nothing repairs', async () => {
    const { agent, rule } = await shop({ 6: { never_run: 'git stash' } });
    await agent.run('npm install; git stash');
    await agent.prompt('Now install the rest.');
    await agent.run('pnpm install');
    expect([await rule(4), await rule(6)]).toMatchObject([
      { reminded: 1, repaired: 0 },
      { reminded: 1, repaired: null },
    ]);
  });

  test.each([
    ['record', { 4: { on_break: 'record' } }, {}],
    ['hooks.serve: false', { 4: { on_break: 'block' } }, { '.ctxl/config.yaml': 'hooks: { serve: false }\n' }],
  ])('is silenced by %s, as a block is, and the break still counts', async (_, checks, files) => {
    const { agent, rule, tryRun } = await shop(checks, files);
    expect(await tryRun('npm install')).toBeUndefined();
    expect(await agent.run('npm install')).toBe('');
    expect(await rule(4)).toMatchObject({ broken: 1, reminded: 0, blocked: 0 });
  });

  test('of a call that waited in the backlog comes with the next, once', async () => {
    const { repo, agent, rule } = await shop();
    repo.workspace.ledger.run('BEGIN IMMEDIATE');
    const call = { tool_name: 'Bash', tool_input: { command: 'npm install' }, tool_use_id: 'late' };
    expect(await agent.send('PostToolUse', call)).toBe('');
    repo.workspace.ledger.run('ROLLBACK');
    expect(await agent.run('ls')).toMatch(/^ctxkit reminder: an earlier call broke CLAUDE.md:4/);
    expect(await agent.run('npm install')).toBe('');
    expect(await rule(4)).toMatchObject({ broken: 2, reminded: 1 });
  });

  test('is one line for a rule that the file states twice', async () => {
    const { agent, rule } = await shop({}, { 'CLAUDE.md': '- Never run `git stash`.\n- Do not use `git stash`.\n' });
    expect(await agent.run('git stash')).toMatch(/^ctxkit reminder: [^\n]* The same goes for CLAUDE.md:\d\.$/);
    expect(await agent.run('git stash')).toBe('');
    expect([await rule(1), await rule(2)]).toMatchObject([{ reminded: 1 }, { reminded: 1 }]);
  });

  test('tiny items that each have a check are rules of their own, which the key of their list still names', async () => {
    const items = ['Never force push', 'Never push to main', 'Keep it short'];
    const files = { 'CLAUDE.md': items.map((item) => `- ${item}\n`).join('') };
    const { repo, agent } = await shop({ 1: { on_break: 'block' } }, files);
    const refusal = async (command) =>
      (await agent.answer('PreToolUse', { tool_name: 'Bash', tool_input: { command } })).refusal;
    expect(await refusal('git push --force origin work')).toContain('CLAUDE.md:1, "Never force push"');
    expect(await refusal('git push origin main')).toBeUndefined();
    const mutes = [`CLAUDE.md#rules/${textId(items.join('; '))}`];
    expect((await repo.facts()).map((fact) => isMuted(fact, mutes))).toEqual([true, true, true]);
  });

  const FILLER = 'This sentence only tells how the shop came to be as it is. '.repeat(6);
  test.each([
    ['- No tabs\n- Never push to main\n- Keep it short', {}, 'git push origin main', ':2, "Never push to main"'],
    ['- No tabs\n\n- Be brief\n\n- No curl', { 1: { never_run: 'curl' } }, 'curl x', ':5, "No curl"'],
    ['- No tabs\n- Be brief\n- No net', { 1: { never_run: 'curl' } }, 'curl x', ':1, "No tabs; Be brief; No net"'],
    [`${FILLER}Never run \`git stash\`. ${FILLER}`, {}, 'git stash', '… Never run `git stash`."'],
  ])('quotes the part of a rule that was broken: %#', async (text, checks, command, cited) => {
    const { agent } = await shop(checks, { 'CLAUDE.md': `${text}\n` });
    expect(await agent.run(command)).toContain(cited);
  });

  test('is not given for a rule that the file no longer has', async () => {
    const { repo, agent } = await shop();
    repo.write({ 'CLAUDE.md': '- Keep the logs quiet.\n' });
    expect(await agent.run('npm install')).toBe('');
  });

  test('is never invented by an import', async () => {
    const { repo, rule } = await shop({ 4: { on_break: 'block' } });
    new ClaudeTranscript(repo, { at: new Date(Date.now() + 1000).toISOString() })
      .prompt('Go.')
      .run('npm install')
      .save();
    await importSessions(repo.workspace);
    expect(await rule(4)).toMatchObject({ broken: 1, reminded: 0, blocked: 0 });
  });
});

describe('a block', () => {
  const BLOCK = { on_break: 'block' };

  test('refuses each attempt until the rule is kept, and breaks nothing', async () => {
    const { repo, agent, rule, tryRun } = await shop({ 3: BLOCK });
    await agent.edit('src/cart.ts');
    expect(await tryRun(COMMIT)).toMatch(
      /^Blocked by ctxkit: CLAUDE.md:3, ".*" `make lint` was not run\. No part of this call ran/,
    );
    expect(await tryRun(`${COMMIT}; make lint`)).toContain('was not run');
    expect(await tryRun(COMMIT)).toContain('was not run');
    expect(await rule(3)).toMatchObject({ status: 'came_up', blocked: 3, broken: 0, followed: 0 });
    expect(await tryRun(`make lint && ${COMMIT}`)).toBeUndefined();
    await agent.run(`make lint && ${COMMIT}`);
    expect(await rule(3)).toMatchObject({ status: 'followed', blocked: 3, followed: 1 });
    const listed = (outcome?) => listOutcomes(repo.workspace, { outcome, limit: 9, offset: 0 });
    expect([(await listed()).total, (await listed('blocked')).total]).toEqual([1, 3]);
    expect(agent.detail.events.filter(({ event_type }) => event_type === 'tool_refused')).toHaveLength(3);
  });

  test('answers both copies of a hook, counts once, and is withdrawn if the call ran after all', async () => {
    const { agent, rule, tryRun } = await shop({ 4: BLOCK });
    for (const _ of [1, 2]) expect(await tryRun('npm install', 'same')).toContain('It would run `npm install`.');
    expect((await rule(4)).blocked).toBe(1);
    await agent.send('PostToolUse', { tool_name: 'Bash', tool_input: { command: 'npm install' }, tool_use_id: 'same' });
    expect(await rule(4)).toMatchObject({ blocked: 0, broken: 1 });
  });

  test('lets through what the user asked for, and what only mentions the command', async () => {
    const { agent, tryRun } = await shop({ 4: BLOCK });
    expect(await tryRun('echo npm install')).toBeUndefined();
    await agent.prompt('Run npm install just this once.');
    expect(await tryRun('npm install')).toBeUndefined();
  });

  test('judges a whole file’s new text against what it holds', async () => {
    const { repo, attempt } = await shop(
      { 6: { never_add: 'console.log', ...BLOCK } },
      { 'src/old.ts': 'console.log(1);' },
    );
    const write = (path) => attempt('Write', { file_path: repo.path(path), content: 'console.log(2);' });
    expect(await write('src/old.ts')).toBeUndefined();
    expect(await write('src/new.ts')).toContain('`console.log` would be added to src/new.ts.');
  });

  test('asks once in a turn for what is due at its end', async () => {
    const { agent, rule, stop } = await shop({ 5: BLOCK });
    await agent.edit('en.json');
    expect((await stop()).demand).toContain('en.json changed, and `fr.json` did not.');
    expect((await stop()).demand).toBeUndefined();
    expect(await rule(5)).toMatchObject({ blocked: 1, broken: 1 });

    await agent.prompt('One more word.');
    await agent.edit('en.json');
    expect((await stop({ stop_hook_active: true })).demand).toBeUndefined();

    await agent.prompt('And another.');
    await agent.edit('en.json');
    expect((await stop()).demand).toBeDefined();
    await agent.edit('fr.json');
    await stop({ stop_hook_active: true });
    expect(await rule(5)).toMatchObject({ blocked: 2, broken: 2, followed: 1 });
  });

  test('asks nothing of an agent that waits for a subagent, whose work is judged once it has finished', async () => {
    const { agent, rule, stop } = await shop({ 5: BLOCK });
    const helper = { agent_id: 'helper', agent_type: 'general-purpose' };
    await agent.edit('en.json', helper);
    expect((await stop()).demand).toBeUndefined();
    expect(await rule(5)).toMatchObject({ blocked: 0, broken: 0 });
    await agent.send('SubagentStop', helper);
    expect((await stop()).demand).toContain('en.json changed, and `fr.json` did not.');

    await agent.prompt('Once more, and wait for it.');
    await agent.edit('en.json', { agent_id: 'other' });
    await agent.tool('Agent', { prompt: 'Translate.' });
    expect((await stop()).demand).toBeDefined();
  });

  test('lets the call through while the ledger is locked', async () => {
    const { repo, agent, rule } = await shop({ 4: BLOCK });
    repo.workspace.ledger.run('BEGIN IMMEDIATE');
    const answer = await agent.answer('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'npm install' } });
    repo.workspace.ledger.run('ROLLBACK');
    expect(answer.refusal).toBeUndefined();
    expect((await rule(4)).blocked).toBe(0);
  });

  test('follows a rewording only while the check is the one that was confirmed', async () => {
    const { repo, tryRun } = await shop({ 4: BLOCK });
    repo.write({ 'CLAUDE.md': RULES.replace('Use `pnpm', 'Always use `pnpm') });
    expect(await tryRun('npm install')).toBeDefined();
    repo.write({ 'CLAUDE.md': RULES.replace('never `npm install`', 'never `yarn install`') });
    expect(await tryRun('yarn install')).toBeUndefined();
    expect(await repo.problems()).toMatchObject([{ code: 'UNCONFIRMED_CHECK' }]);
  });

  test('in Gemini CLI records nothing of a call that may run', async () => {
    const { agent } = await shop({ 4: BLOCK }, {}, 'gemini');
    const ask = (command) => agent.answer('BeforeTool', { tool_name: 'run_shell_command', tool_input: { command } });
    const events = agent.detail.events.length;
    expect(await ask('pnpm install')).toEqual({});
    expect(agent.detail.events).toHaveLength(events);
    expect((await ask('npm install')).refusal).toContain('GEMINI.md:4');
  });
});
