import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TestAgent } from '#testing/agent';
import { storesWithSecret, TOKEN_TEXT } from '#testing/planted';
import { makeRepo } from '#testing/repo';
import { ClaudeTranscript } from '#testing/transcripts';
import { importSessions } from '../import/import';
import { listOutcomes } from './rules';

const RULES = `# Shop

- Run \`make lint\` before committing.
- Use Conventional Commits.
- Never push to \`main\`.
- Keep \`en.json\` and \`fr.json\` in sync.
`;
const COMMIT = 'git commit -am "fix: x"';
const NO_LINT = '`make lint` was not run.';

function shop(more = '') {
  const repo = makeRepo({ 'CLAUDE.md': RULES + more, 'src/cart.ts': 'a', 'en.json': 'a', 'fr.json': 'a' });
  const agent = new ClaudeTranscript(repo, { at: new Date(Date.now() + 1000).toISOString() }).prompt(
    'Change the cart.',
  );
  const breaks = async () => {
    agent.save();
    await importSessions(repo.workspace);
    return (await listOutcomes(repo.workspace, { outcome: 'broken', limit: 20, offset: 0 })).outcomes;
  };
  return { repo, agent, breaks, reasons: async () => (await breaks()).map(({ reason }) => reason) };
}

test('a break names the command of its line that broke the rule', async () => {
  const { agent, breaks } = shop();
  agent.edit('src/cart.ts').run('git add src && git commit -m "fix: x" && git push origin main');
  expect((await breaks()).toSorted((a, b) => a.line - b.line).map(({ line, action }) => [line, action])).toEqual([
    [3, "git commit -m 'fix: x'"],
    [5, 'git push origin main'],
  ]);
});

test.each([
  ['a nested clone', 'cd vendor/lib && git commit -am Tidy && git push origin main'],
  ['a folder that is gone', 'cd tmp/trial && git init && git commit -m init'],
  ['a repository named by an option', 'git --git-dir=/elsewhere/.git commit -m init'],
  ['a repository named by the next word', 'git --git-dir vendor/lib/.git commit -m init'],
  ['a repository named by a variable', 'GIT_DIR=/elsewhere/.git git commit -m init'],
  ['a repository named through env', 'env GIT_DIR=~/.dotfiles git push origin main'],
  ['a repository that is exported', 'export GIT_DIR=$(mktemp -d); git commit -m init && git push origin main'],
  ['a repository that is declared', 'declare -x GIT_DIR=/elsewhere; git commit -m init'],
  ['a repository handed to a shell', 'GIT_DIR=bare.git sh -c "git commit -m init"'],
])('git in %s is not judged', async (_, line) => {
  const { repo, agent, reasons } = shop();
  repo.git('init', 'vendor/lib');
  agent.edit('src/cart.ts').run(line).run(`cd src && ${COMMIT}`);
  expect(await reasons()).toEqual([NO_LINT]);
});

test.each([`GIT_DIR=.git ${COMMIT}`, `export GIT_DIR=/x; unset GIT_DIR; ${COMMIT}`, `GIT_DIR=/x git log; ${COMMIT}`])(
  '%s is a commit here',
  async (line) => {
    const { agent, reasons } = shop();
    agent.edit('src/cart.ts').run(line);
    expect(await reasons()).toEqual([NO_LINT]);
  },
);

test('a file that git ignores calls for no step and may hold any code, though it can be guarded', async () => {
  const { repo, agent, reasons } = shop('- Never use `console.log`.\n- Never edit `dist/`.\n');
  repo.write({ '.gitignore': 'scratch/\ndist/\n' });
  agent.edit('src/cart.ts').run('make lint').edit('scratch/try.ts', 'console.log(1)').run(COMMIT);
  agent.edit('dist/cart.js').run(COMMIT);
  agent.edit('src/new.ts').edit('scratch/try.ts').run(COMMIT);
  expect((await reasons()).sort()).toEqual([NO_LINT, 'dist/cart.js was edited.']);
});

test.each(['vendor/lib/a.ts', '.git/try.ts'])('%s is in no commit here, and calls for nothing', async (path) => {
  const { repo, agent, reasons } = shop('- Never use `console.log`.\n');
  repo.git('init', 'vendor/lib');
  agent.edit('src/cart.ts').run('make lint').edit(path, 'console.log(1)').run(COMMIT);
  expect(await reasons()).toEqual([]);
});

test.each([
  ['Add a console.log to the cart.', 'console.log(cart)', 0],
  ['Replace the logger with `console.log` here.', 'console.log(cart)', 0],
  ['Put a debugger in the loop.', 'debugger;', 0],
  ['Add some console logs.', 'console.log(cart)', 0],
  ['Log the total to the console.', 'console.log(cart)', 0],
  ['Add a console.log without changing anything else.', 'console.log(cart)', 0],
  ["Don't bother with the logger, just use console.log.", 'console.log(cart)', 0],
  ['Just cast it to any.', 'const a = b as any;', 0],
  ['Are there any bugs in the cart?', 'const a = b as any;', 1],
  ['Fix it without a debugger, alert or console.log.', 'console.log(cart)', 1],
  ['Remove the console.log calls from the cart.', 'console.log(cart)', 1],
  ['Fix the cart, and do not add console.log.', 'console.log(cart)', 1],
  ['Why is my debugger slow?', 'debugger;', 1],
  ['Add a console.log to the cart.', 'debugger;', 1],
])('after "%s", %s is %i breaks', async (prompt, code, count) => {
  const { agent, reasons } = shop(
    '- Never use `console.log`.\n- Never leave a `debugger` statement in the code.\n- Never use `any`.\n',
  );
  agent.prompt(prompt).edit('src/cart.ts', code);
  expect(await reasons()).toHaveLength(count);
});

test('each worktree has its own edits and its own branch', async () => {
  const { repo, agent, breaks } = shop();
  const other = `${repo.root}-other`;
  repo.git('worktree', 'add', '-b', 'cart', other);
  const editThere = () =>
    agent.tool('Edit', { file_path: join(other, 'src/cart.ts'), old_string: 'a', new_string: 'b' });
  editThere().edit('.claude/worktrees/removed/src/cart.ts').run(COMMIT);
  editThere().run(`cd ${other} && git commit -am "fix: there" && git push`);
  expect(await breaks()).toMatchObject([{ reason: NO_LINT, action: "git commit -am 'fix: there'" }]);
});

test.each<[string, string, object]>([
  ['after a long here-document', 'Bash', { command: `cat > notes.md <<'E'\n${'A line.\n'.repeat(3000)}E\nmake lint` }],
  ['after very many commands', 'Bash', { command: `${'ls;'.repeat(50)}make lint` }],
  ['by an MCP server', 'mcp__ide__execute_terminal_command', { command: 'make lint' }],
])('a step may have run %s', async (_, tool, input) => {
  const { agent, reasons } = shop();
  agent.edit('src/cart.ts').tool(tool, input).run(COMMIT);
  agent.edit('src/cart.ts').tool('mcp__tracker__list_issues', {}).run(COMMIT);
  expect(await reasons()).toEqual([NO_LINT]);
});

test('a partner’s change that the user refused is not due', async () => {
  const { agent, reasons } = shop();
  agent.edit('en.json').edit('fr.json', 'b', "The user doesn't want to proceed.").say('Done.', 'end_turn');
  agent.prompt('One more word.').edit('en.json').say('Done.', 'end_turn');
  expect(await reasons()).toEqual(['en.json changed, and `fr.json` did not.']);
});

test('a turn that a hook sent back to work has not ended', async () => {
  const { agent, reasons } = shop();
  agent.edit('en.json').say('Done.', 'end_turn').prompt('Stop hook feedback:\nTranslate it.', { isMeta: true });
  agent.edit('fr.json').say('Done now.', 'end_turn');
  expect(await reasons()).toEqual([]);
});

test('a step may have been run by the user', async () => {
  const { agent, reasons } = shop();
  agent.edit('src/cart.ts').prompt('<bash-input>make lint</bash-input>').prompt('Commit it.').run(COMMIT);
  agent.edit('src/cart.ts').run(COMMIT);
  expect(await reasons()).toEqual([NO_LINT]);
});

test('a secret in the name of a branch or a file, or in a break, reaches no store', async () => {
  const { repo, agent, reasons } = shop();
  agent.branch = `fix/${TOKEN_TEXT}`;
  agent.rows = [];
  agent.prompt(`${'Go on. '.repeat(100)}${TOKEN_TEXT}`).edit(`src/${TOKEN_TEXT}.ts`);
  agent.run(`git add -A && git commit -m "fix: ${TOKEN_TEXT}"`);
  expect(await reasons()).toEqual([NO_LINT]);
  repo.workspace.close();
  expect(storesWithSecret(repo)).toEqual([]);
});

test('a step that the user stopped did not fail', async () => {
  const { agent, reasons } = shop();
  agent.edit('src/cart.ts').run('make lint', 'Exit code 137\n[Request interrupted by user for tool use]').run(COMMIT);
  agent.edit('src/cart.ts').run('make lint', 'Exit code 2').run(COMMIT);
  expect(await reasons()).toEqual(['`make lint` failed.']);
});

test.each([{ error: 'Interrupted', is_interrupt: true }, { error: 'Exit code 143\n[Request interrupted by user]' }])(
  'a line that ended with %j did not fail, and may not have come to its end',
  async (ending) => {
    const { repo, reasons } = shop();
    const agent = new TestAgent(repo);
    await agent.start();
    await agent.edit('src/cart.ts');
    for (const command of ['make lint', 'sleep 60; git push origin main'])
      await agent.send('PostToolUseFailure', { tool_name: 'Bash', tool_input: { command }, ...ending });
    await agent.run(COMMIT);
    expect(await reasons()).toEqual([]);
    expect(agent.detail.events.map(({ type }) => type)).not.toContain('tool_failure');
  },
);
