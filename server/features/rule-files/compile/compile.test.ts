import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseInput } from '#platform/input';
import { compileInput } from '#shared/compile';
import { TestAgent } from '#testing/agent';
import { makeRepo, type TestRepo } from '#testing/repo';
import { scratchFolder } from '#testing/sandbox';
import { compile } from './compile';

const AGENTS = `# Shop

- Always keep money in cents.

@docs/style.md

\`\`\`md
## Cursor
@example.md
\`\`\`

## claude code

- Always plan first.

### Hooks

- Never skip a hook.

## Gemini

- Always cite a source.

## Testing

- Never mock the ledger.
`;

const run = (repo: TestRepo, input = {}) => compile(repo.root, parseInput(compileInput, input));
const actions = (repo: TestRepo, input = {}) => run(repo, input).files.map(({ action }) => action);
const CLAUDE = { targets: ['claude'] };

test('each of the six vendors gets the shared text and its own section', () => {
  const repo = makeRepo({ 'AGENTS.md': AGENTS });
  const paths = run(repo).files.map(({ path }) => path);
  expect(
    paths.map((path) => [
      path,
      repo
        .read(path)
        .match(/cents|plan|a hook|cite|ledger/g)
        .join(),
    ]),
  ).toEqual([
    ['CLAUDE.md', 'cents,plan,a hook,ledger'],
    ['.cursor/rules/agents.mdc', 'cents,ledger'],
    ['.github/copilot-instructions.md', 'cents,ledger'],
    ['.windsurfrules', 'cents,ledger'],
    ['.gemini/GEMINI.md', 'cents,cite,ledger'],
    ['.codex/rules.md', 'cents,ledger'],
  ]);
  for (const path of paths) expect(repo.read(path)).toContain('```md\n## Cursor\n@example.md\n```');
  expect(repo.read(paths[1])).toMatch(/^---\n.*\nglobs: "\*"\nalwaysApply: true\n---\n/);
  expect(repo.read('.gemini/GEMINI.md')).toContain('\n@../docs/style.md\n');
  expect(repo.read('CLAUDE.md')).toContain('\n@docs/style.md\n');
});

test('a check writes nothing, and fails until the files follow AGENTS.md', () => {
  const repo = makeRepo({ 'AGENTS.md': AGENTS });
  expect(run(repo, { check: true }).up_to_date).toBe(false);
  expect(repo.git('status', '--porcelain')).toBe('');
  expect([run(repo).up_to_date, run(repo, { check: true }).up_to_date]).toEqual([true, true]);
  repo.write({ 'AGENTS.md': AGENTS.replace('plan first', 'plan twice') });
  expect(run(repo, { check: true }).up_to_date).toBe(false);
  expect(actions(repo)).toEqual(['updated', ...Array(5).fill('unchanged')]);
  expect(repo.read('CLAUDE.md')).toContain('plan twice');
});

test('a file that is not ours stays even with --force, and the others are written', () => {
  const elsewhere = scratchFolder();
  const repo = makeRepo({ 'AGENTS.md': AGENTS, 'CLAUDE.md': 'Mine.\n', '.windsurfrules': '' });
  repo.link('.cursor', elsewhere).link('.github/copilot-instructions.md', 'nowhere.md');
  mkdirSync(repo.path('.gemini/GEMINI.md'), { recursive: true });
  expect(actions(repo, { force: true })).toEqual([...Array(5).fill('refused'), 'created']);
  expect(run(repo).up_to_date).toBe(false);
  expect([repo.read('CLAUDE.md'), readdirSync(elsewhere)]).toEqual(['Mine.\n', []]);
  expect(existsSync(repo.path('.github/nowhere.md'))).toBe(false);
});

test('an edit by hand in a compiled file goes only with --force', () => {
  const repo = makeRepo({ 'AGENTS.md': AGENTS });
  run(repo, CLAUDE);
  const compiled = repo.read('CLAUDE.md');
  repo.write({ 'CLAUDE.md': `${compiled}- Mine.\n` });
  expect(run(repo, CLAUDE).files[0].reason).toContain('edited by hand');
  expect(repo.read('CLAUDE.md')).toContain('- Mine.');
  run(repo, { ...CLAUDE, force: true });
  expect(repo.read('CLAUDE.md')).toBe(compiled);
});

test('a file that links to AGENTS.md, is linked from it or only imports it needs nothing', () => {
  const repos = [
    makeRepo({ 'AGENTS.md': AGENTS }).link('CLAUDE.md', 'AGENTS.md'),
    makeRepo({ 'CLAUDE.md': AGENTS }).link('AGENTS.md', 'CLAUDE.md'),
    makeRepo({ 'AGENTS.md': AGENTS, 'CLAUDE.md': '@AGENTS.md\n' }),
  ];
  for (const repo of repos) {
    expect(run(repo, CLAUDE)).toMatchObject({ up_to_date: true, files: [{ action: 'linked' }] });
    expect(repo.read('AGENTS.md')).toBe(AGENTS);
  }
});

test('a checkout with Windows line ends is still up to date', () => {
  const repo = makeRepo({ 'AGENTS.md': AGENTS });
  run(repo, CLAUDE);
  const crlf = (path: string) => repo.read(path).replaceAll('\n', '\r\n');
  repo.write({ 'AGENTS.md': `\uFEFF${crlf('AGENTS.md')}`, 'CLAUDE.md': crlf('CLAUDE.md') });
  expect(actions(repo, CLAUDE)).toEqual(['unchanged']);
});

test('a file may have 300 lines; with more, or with no AGENTS.md, nothing is written', () => {
  const repo = makeRepo();
  expect(() => run(repo)).toThrow('AGENTS.md does not exist');
  repo.write({ 'AGENTS.md': '- A rule.\n'.repeat(297) });
  expect(() => run(repo)).toThrow('agents.mdc would have 305 lines');
  expect(existsSync(repo.path('CLAUDE.md'))).toBe(false);
  expect(actions(repo, CLAUDE)).toEqual(['created']);
  repo.write({ 'AGENTS.md': '- A rule.\n'.repeat(298) });
  expect(() => run(repo, CLAUDE)).toThrow('CLAUDE.md would have 301 lines');
  expect(actions(repo, { ...CLAUDE, max_lines: 301 })).toEqual(['updated']);
});

test('compiled files add no facts, and a host that loads one is not sent them again', async () => {
  const repo = makeRepo({ 'AGENTS.md': AGENTS });
  const before = await repo.facts();
  run(repo);
  expect(await repo.facts()).toEqual(before);
  const agent = new TestAgent(repo);
  await agent.start();
  await agent.prompt('keep money in cents');
  expect(agent.deliveries('money in cents')).toEqual([['host']]);

  repo.write({ 'CLAUDE.md': `${repo.read('CLAUDE.md')}- Never ship on Fridays.\n` });
  expect((await repo.facts()).map(({ content }) => content)).toContain('Never ship on Fridays.');
});

test("Cursor's file replaces the one under its former name, unless that was edited by hand", () => {
  const repo = makeRepo({ 'AGENTS.md': '- Amounts are cents.\n' });
  const [present, former] = ['agents', 'hiss-invariants'].map((name) => `.cursor/rules/${name}.mdc`);
  const actions = () => run(repo, { targets: ['cursor'] }).files.map(({ path, action }) => `${action} ${path}`);
  actions();
  const compiled = repo.read(present);
  rmSync(repo.path(present));
  repo.write({ [former]: `${compiled}- Mine.\n` });
  expect(actions()).toEqual([`refused ${former}`]);
  repo.write({ [former]: compiled });
  expect(actions()).toEqual([`created ${present}`, `removed ${former}`]);
  expect(readdirSync(repo.path('.cursor/rules'))).toEqual(['agents.mdc']);
});

test('once files are compiled, a host’s section and what it imports are served to that host alone', async () => {
  const repo = makeRepo({
    'AGENTS.md':
      '- Round invoices down.\n\n## Cursor\n\n- Open invoices in tabs.\n\n@docs/ide.md\n\n### More\n\n- Fold invoices.\n\n## Gemini\n\n- Cite invoices.\n\n# Tests\n\n- Mock invoices.\n',
    'docs/ide.md': '- Colour invoices.\n',
  });
  const served = async (agent?: string) => {
    repo.workspace.invalidate();
    const { pack } = await repo.preview('invoices', { agent });
    return pack.items
      .flatMap(({ content }) => /^\w+(?= invoices)/.exec(content) ?? [])
      .sort()
      .join();
  };
  expect(await served('claude')).toBe('Cite,Colour,Fold,Mock,Open,Round');
  run(repo, { targets: ['windsurf'] });
  expect([await served(), await served('claude')]).toEqual(['Mock,Round', 'Mock,Round']);
  expect(await served('cursor-vscode')).toBe('Colour,Fold,Mock,Open,Round');
  const agent = new TestAgent(repo, 'gemini');
  const sent = `${await agent.start()}${await agent.prompt('Cite, fold and open invoices in tabs')}`;
  expect([sent.includes('Cite invoices'), /Fold|Open/.test(sent)]).toEqual([true, false]);
});

test('Gemini’s imports lead where they did, within a sentence too', () => {
  const text = (up: string) =>
    `@${up}package.json\n\n- See @${up}docs/a.md. Ask @ann.lee, not \`@docs/b.md\` or @~/c.md.\n`;
  const repo = makeRepo({ 'AGENTS.md': text('') });
  run(repo, { targets: ['gemini'] });
  expect(repo.read('.gemini/GEMINI.md')).toContain(text('../'));
});

test.each([
  ['AGENTS.md', { '.ctxl/config.yaml': 'ignore:\n  never_read: [AGENTS.md]\n' }],
  ['the file that it links to', { 'team/.ctx': 'ignore: [rules.md]\n' }],
])('nothing is compiled when %s is under never_read', (_, policy) => {
  const repo = makeRepo({ 'team/rules.md': AGENTS, ...policy }).link('AGENTS.md', 'team/rules.md');
  expect(() => run(repo)).toThrow('AGENTS.md is under ignore.never_read');
  expect(existsSync(repo.path('CLAUDE.md'))).toBe(false);
});
