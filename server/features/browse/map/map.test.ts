import { expect, test } from 'vitest';
import { mapFacts, mapLinks, mapTree } from '#shared/map';
import { TestAgent } from '#testing/agent';
import { contents, makeRepo, type TestRepo } from '#testing/repo';
import { ClaudeTranscript } from '#testing/transcripts';

const FILES = {
  '.ctx': 'summary: The shop.\ngotchas: [Prices are in cents.]\nkey_files: [main.ts]\n',
  'main.ts': '',
  'src/pay/.ctx': 'summary: Payments.\nkey_files: [gone.ts]\nrefs: [../../lib/deep/money/.ctx]\n',
  'src/auth/.ctx': 'summary: Signing in.\n',
  'lib/deep/money/.ctx': 'gotchas: [Round half to even.]\n',
};

test('the tree adds up facts, use and drift, and joins a chain of folders', async () => {
  const repo = makeRepo(FILES);
  await repo.inject('how to round to even');
  const { nodes } = mapTree.parse((await repo.api()('GET', '/map')).body);
  const named = (name: string) => nodes.find((node) => node.name === name);
  expect(nodes[0]).toMatchObject({ sources: 4, facts: 7, stale: 1 });
  expect(named('src')).toMatchObject({ facts: 3, stale: 1, served: 0 });
  expect(named('lib/deep/money')).toMatchObject({ facts: 1, stale: 0, served: 1, used: 0 });
});

test('sessions from long ago count, when they are the latest', async () => {
  const repo = makeRepo({ 'CLAUDE.md': '- Use tabs.\n' });
  new ClaudeTranscript(repo, { at: '2024-03-02T09:00:00Z' })
    .instructions({ 'CLAUDE.md': '- Use tabs.\n' })
    .prompt('Hello')
    .save();
  repo.json('sessions', 'import');
  expect(mapTree.parse((await repo.api()('GET', '/map')).body).nodes[0]).toMatchObject({ served: 1 });
});

test('children past the limit become one node, so that areas still add up', async () => {
  const repo = makeRepo(
    Object.fromEntries(Array.from({ length: 9 }, (_, n) => [`m${n}/.ctx`, `summary: Module ${n}.`])),
  );
  const { nodes, children } = mapTree.parse((await repo.api()('GET', '/map?limit=5&depth=1')).body);
  expect(nodes.slice(1).map(({ name, facts }) => [name, facts])).toEqual([
    ['m0', 1],
    ['m1', 1],
    ['m2', 1],
    ['6 more', 6],
  ]);
  expect(children).toBe(9);
});

test('links show inheritance and refs, also to sources outside the folder', async () => {
  const { links } = mapLinks.parse((await makeRepo(FILES).api()('GET', '/map/links?folder=src/pay')).body);
  expect(links.filter(({ from }) => from === 'src/pay/.ctx')).toEqual([
    { from: 'src/pay/.ctx', to: '.ctx', kind: 'inherits' },
    { from: 'src/pay/.ctx', to: 'lib/deep/money/.ctx', kind: 'ref' },
  ]);
});

test('a folder is led by its own rule file, not by one that covers a part of it', async () => {
  const api = makeRepo({
    '.claude/rules/sql.md':
      '---\npaths: ["**/*.sql"]\n---\n- Name each column in a query, and never select them all.\n',
    'AGENTS.md': '- Never commit to main.\n',
    'pay/AGENTS.md': '- Keep money in cents.\n',
  }).api();
  expect((await api('GET', '/map/links')).body.links).toEqual([
    { from: 'pay/AGENTS.md', to: 'AGENTS.md', kind: 'inherits' },
  ]);
  expect((await api('GET', '/map/facts')).body.facts.map(({ source }) => source)).toEqual([
    'AGENTS.md',
    '.claude/rules/sql.md',
  ]);
});

async function effective(repo: TestRepo, query: string) {
  return mapFacts.parse((await repo.api()('GET', `/map/facts?view=effective&${query}`)).body).facts;
}

const SCOPED = {
  'AGENTS.md': '- Never commit to main.\n- Always sign commits.\n',
  'docs/money.md': '- Never keep money in floats.\n',
  'pay/CLAUDE.md': '@../docs/money.md\n',
  'shop/CLAUDE.md': '@../docs/money.md\n',
  'shop/deep/AGENTS.md': '- Never nest further.\n',
  'specs/.ctx':
    'contracts:\n  - name: totals\n    scope: {paths: ["shop/src/*.ts"]}\n    content: Totals include tax.\n',
  '.cursor/rules/ts.mdc': '---\nglobs: "**/*.ts"\n---\n- Never use any.\n',
  '.cursor/rules/py.mdc': '---\nglobs: "**/*.py"\n---\n- Never use print.\n',
  '.cursor/rules/release.mdc': '---\ndescription: When releasing\n---\n- Always tag a release.\n',
  'shop/package.json': '{}',
  'shop/src/cart.ts': '',
  'shop/deep/tool.py': '',
  'pay/charge.py': '',
};

test("a folder's effective context has imports, contracts from elsewhere and the globs of its own files", async () => {
  const repo = makeRepo(SCOPED);
  const sorted = async (query: string) => (await effective(repo, query)).map(({ content }) => content).sort();
  const everywhere = ['Always sign commits.', 'Never commit to main.', 'Never keep money in floats.'];
  expect(await sorted('folder=shop')).toEqual([...everywhere, 'Never use any.', 'totals: Totals include tax.']);
  expect(await sorted('folder=pay')).toEqual([...everywhere, 'Never use print.']);
  expect(await sorted('folder=shop&file=shop/package.json')).toEqual(everywhere);
  expect((await repo.api()('GET', '/map?folder=nowhere')).status).toBe(404);
  expect((await repo.api()('GET', '/map/facts?folder=../..')).status).toBe(400);
});

test.each(['shop/src/cart.ts', 'shop/deep/tool.py'])('what the Map lists for %s is what is served', async (file) => {
  const repo = makeRepo(SCOPED);
  const listed = await effective(repo, `file=${file}`);
  const served = contents(await repo.preview('zzz', { files: [file] }));
  expect(listed.map(({ content }) => content).sort()).toEqual(served.sort());
  const agent = new TestAgent(repo);
  await agent.start();
  await agent.read(file);
  const forClaude = await effective(repo, `file=${file}&agent=claude`);
  for (const [arrives, isLoaded] of [
    ['host', true],
    ['file', false],
  ]) {
    const receipts = agent.receipts.filter(({ via }) => (via !== 'hook') === isLoaded);
    const ids = forClaude.filter((fact) => fact.arrives === arrives).map(({ id }) => id);
    expect(ids.sort()).toEqual(receipts.flatMap(({ facts }) => facts.map(({ id }) => id)).sort());
    expect(ids).not.toEqual([]);
  }
});

test('planning documents stand together in their own folder', async () => {
  const state = '# State\n\n## Decisions\n\n- Prices are kept in cents everywhere.\n';
  const api = makeRepo({ 'AGENTS.md': '- Use tabs.\n', '.planning/STATE.md': state }).api();
  const names = async (query: string) =>
    mapTree.parse((await api('GET', `/map?depth=1${query}`)).body).nodes.map(({ name }) => name);
  expect((await names('')).sort()).toEqual(['', '.planning', 'AGENTS.md']);
  expect(await names('&folder=.planning')).toEqual(['.planning', 'STATE.md']);
});

test('what is meant for the files and kept back says why, and a ref is told from what is inherited', async () => {
  const repo = makeRepo({
    ...FILES,
    'src/.ctx': 'summary: All code.\ngotchas:\n  - {id: old, text: Use the old client.}\n',
    'src/pay/card.ts': '',
    '.ctxl/config.yaml': 'mutes: ["src/.ctx#gotchas/old"]\nscoring: {floor: 0}\n',
  });
  const facts = await effective(repo, 'folder=src/pay');
  expect(facts.map((fact) => [fact.content, fact.origin, fact.arrives ?? fact.withheld, fact.overridden_by])).toEqual([
    ['Payments.', 'own', 'file', null],
    ['Round half to even.', 'ref', 'request', null],
    ['All code.', 'inherited', 'OVERRIDDEN', 'src/pay/.ctx#summary/summary'],
    ['Use the old client.', 'inherited', 'MUTED', null],
  ]);
});

test('a broken source stays on the map, with its error', async () => {
  const api = makeRepo({ ...FILES, 'src/auth/.ctx': 'gotchas:\n\t- One.\n' }).api();
  const { nodes } = mapTree.parse((await api('GET', '/map')).body);
  expect(nodes.find(({ name }) => name === 'auth')).toMatchObject({ facts: 0, broken: 1 });
  const { problems } = mapFacts.parse((await api('GET', '/map/facts?folder=src/auth')).body);
  expect(problems).toMatchObject([{ path: 'src/auth/.ctx', line: 2 }]);
});

test('a source opens into its sections, and a section into its facts', async () => {
  const text =
    '# Shop\n\n## Money\n\nKeep these in mind whenever you change how an invoice is added up:\n\n- Round half to even.\n- Prices are in cents.\n\n## Style\n\n- Use tabs.\n';
  const api = makeRepo({ 'AGENTS.md': text }).api();
  const { nodes } = mapTree.parse((await api('GET', '/map?source=AGENTS.md')).body);
  expect(nodes.map(({ kind, name, facts }) => [kind, name, facts])).toEqual([
    ['source', 'AGENTS.md', 3],
    ['section', 'Money', 2],
    ['section', 'Style', 1],
  ]);
  const query = new URLSearchParams({ source: 'AGENTS.md', section: nodes[2]?.section ?? '' });
  const { facts } = mapFacts.parse((await api('GET', `/map/facts?${query.toString()}`)).body);
  expect(facts.map(({ content }) => content)).toEqual(['Use tabs.']);
  expect((await api('GET', '/map?source=GONE.md')).status).toBe(404);
});
