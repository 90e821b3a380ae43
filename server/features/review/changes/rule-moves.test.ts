import { expect, test } from 'vitest';
import { ruleRecord } from '#features/observe/rules/record';
import { TestAgent } from '#testing/agent';
import { ruleRepo } from '#testing/rule-files';
import { listHistory } from './history/timeline';
import { undo } from './history/undo';

const FILES = { 'docs/db.md': 'Tables are plural.\n', 'docs/a b.png': '', 'src/db/pool.ts': '', 'src/api/x.ts': '' };
const RULES = '.claude/rules/db.md';
const move = (path, named = { heading: 'Db' }) => ({ op: 'move', ...named, to: { path } });

test.each([
  ['[the guide](docs/db.md#keys "Keys")', '[the guide](../../docs/db.md#keys "Keys")'],
  ['[`pool.ts`](./src/db/pool.ts) and [all](src/)', '[`pool.ts`](./pool.ts) and [all](../)'],
  ['![it](<docs/a b.png>) or ![it](docs/a%20b.png)', '![it](<../../docs/a%20b.png>) or ![it](../../docs/a%20b.png)'],
  ['<a href="docs/db.md">it</a>', '<a href="../../docs/db.md">it</a>'],
  [
    '[what is built](out/a.html) and [ours](../other/a.md)',
    '[what is built](../../out/a.html) and [ours](../../../other/a.md)',
  ],
  ['[the top](#shop) and [here](#db)', '[the top](../../AGENTS.md#shop) and [here](#db)'],
  [
    '[it][Guide], [guide][] and [guide]',
    '[it](../../docs/db.md), [guide](../../docs/db.md) and [guide](../../docs/db.md)',
  ],
  ['@docs/db.md and @src/api/x.ts.', '@../../docs/db.md and @../api/x.ts.'],
  ['[a](https://example.com/a), [b](/docs/db.md), [c](url), @types/node, @~/a.md and [x]'],
  ['`[a](docs/db.md)`, `@docs/db.md` and\n\n```md\n[a](docs/db.md) [guide]\n```'],
])('in another folder, %s leads where it did', async (was, is = was) => {
  const text = `# Shop\n\n[guide]: docs/db.md\n\n## Db\n\nAlways read ${was}\n`;
  const repo = ruleRepo({ ...FILES, 'AGENTS.md': text });
  const { id } = await repo.change(move('src/db/AGENTS.md'));
  expect(repo.read('src/db/AGENTS.md')).toBe(`## Db\n\nAlways read ${is}\n`);
  expect(await repo.apply(id)).toMatchObject({ status: 'applied', revision: null });
  await undo(repo.workspace, id, { unlock: false });
  expect(repo.read('AGENTS.md')).toBe(text);
});

test('a row’s link that was written from the root is kept too', async () => {
  const table = (path) => `| File | Holds |\n|---|---|\n| [pool](${path}) | The connections |\n`;
  const repo = ruleRepo({ ...FILES, [RULES]: table('src/db/pool.ts') });
  await repo.change(move('src/AGENTS.md', { key: 'The connections' }), { ctx_path: RULES });
  expect(repo.read('src/AGENTS.md')).toBe(table('db/pool.ts'));
});

test('a section’s definitions go along, and also stay where they are still used', async () => {
  const db = '## Db\n\nRead [the guide][g] and [pool].\n\n[g]: docs/db.md\n[pool]: src/db/pool.ts\n';
  const repo = ruleRepo({ ...FILES, 'AGENTS.md': `Start with [this][g].\n\n${db}`, 'CLAUDE.md': '[g]: other.md\n' });
  await expect(repo.propose(move('CLAUDE.md'))).rejects.toThrow('already has a link named [g]');
  await repo.change(move('docs/AGENTS.md'));
  expect(repo.read('docs/AGENTS.md')).toBe(db.replace('docs/', '').replace('src/', '../src/'));
  expect(repo.read('AGENTS.md')).toBe('Start with [this][g].\n\n[g]: docs/db.md\n');
});

test('an import is followed from its new file, and goes to none that cannot import', async () => {
  const repo = ruleRepo({ ...FILES, 'AGENTS.md': '- Be brief.\n\n## Db\n\n@docs/db.md\n' });
  await expect(repo.propose(move('.github/copilot-instructions.md'))).rejects.toThrow('imports docs/db.md');
  await repo.change(move(RULES));
  expect(repo.read(RULES)).toBe('## Db\n\n@../../docs/db.md\n');
  expect(await repo.fact('plural', 'docs/db.md')).toBeDefined();
});

test('sections take the depth of their new file, and neither becomes a part of the other', async () => {
  const text = '# Shop\n\n## Code\n\n### Db\n\n#### Keys\n\n- Use ids.\n\n### Api\n\n- Use JSON.\n';
  const repo = ruleRepo({ 'AGENTS.md': text });
  for (const heading of ['Db', 'Api']) await repo.change(move(RULES, { heading }));
  expect(repo.read(RULES)).toBe('## Db\n\n### Keys\n\n- Use ids.\n\n## Api\n\n- Use JSON.\n');
});

test('a rule keeps its files, pin and status in a file that no session has had, and on its way back', async () => {
  const db = '## Db\n\n- [The pool](src/db/pool.ts) has ten connections.\n- Routes are in `src/api/x.ts`.\n';
  const repo = ruleRepo({ ...FILES, 'CLAUDE.md': `- Be brief.\n\n${db}` });
  const agent = new TestAgent(repo, 'claude', 's-1');
  await agent.start();
  await agent.prompt('go on');
  await agent.edit('src/db/pool.ts');
  const statuses = async (source) => {
    const facts = (await repo.facts(source)).filter(({ context }) => context === 'Db');
    const record = await ruleRecord(repo.workspace);
    return facts.map((fact) => [fact.files, record.ruleOf(fact).status]);
  };
  const expected = [
    [['src/db/pool.ts'], 'came_up'],
    [['src/api/x.ts'], 'never_came_up'],
  ];
  expect(await statuses('CLAUDE.md')).toEqual(expected);
  const { key } = await repo.fact('The pool', 'CLAUDE.md');
  repo.write({ '.ctxl/config.yaml': `pins: ["${key}"]\n` });
  const { id } = await repo.change(move(RULES), { ctx_path: 'CLAUDE.md' });
  expect(await statuses(RULES)).toEqual(expected);
  const moved = await repo.fact('The pool', RULES);
  expect(repo.data('.ctxl/config.yaml').pins).toEqual([moved.key]);
  await undo(repo.workspace, id, { unlock: false });
  expect((await ruleRecord(repo.workspace)).factOf(moved.key).key).toBe(key);
});

const LINKED = {
  'AGENTS.md':
    '# Shop\n\nRead [this](#db), [that](#Keys), [it](#old) and `[a](#db)`.\n\n## Db\n\nSee [keys](#keys).\n\n### Keys\n\n<a id="old"></a>Keys are text.\n\n## Api\n\n### Keys\n\nSee [ours](#keys-1).\n',
  'src/db/AGENTS.md': '## Keys\n\nObey [the root](../../AGENTS.md#db).\n',
  'CLAUDE.md': 'Mind [it][db].\n\n[db]: ./AGENTS.md#db\n',
  'README.md': 'See [a](/AGENTS.md#db), [b](https://example.com/AGENTS.md#db) and [c](docs/AGENTS.md#db).\r\n',
  'private.md': 'See [a](AGENTS.md#db).\n',
  '.ctx': 'ignore: { never_read: [private.md] }\n',
};

test('links follow a heading to another file, from rule files and from pages, and undo leads them back', async () => {
  const repo = ruleRepo(LINKED);
  const { id } = await repo.change(move('src/db/AGENTS.md'));
  const linksIn = (path: string) =>
    repo
      .read(path)
      .match(/(?<=\]\(|\]: )[^)\s]+/g)
      .join(' ');
  expect(Object.keys(LINKED).slice(0, -1).map(linksIn)).toEqual([
    'src/db/AGENTS.md#db src/db/AGENTS.md#keys-1 src/db/AGENTS.md#old #db #keys',
    '#db #keys-1',
    './src/db/AGENTS.md#db',
    '/src/db/AGENTS.md#db https://example.com/AGENTS.md#db docs/AGENTS.md#db',
    'AGENTS.md#db',
  ]);
  expect((await listHistory(repo.workspace, { limit: 10, offset: 0 })).paths).not.toContain('README.md');
  expect(await repo.apply(id)).toMatchObject({ status: 'applied', revision: null });
  await undo(repo.workspace, id, { unlock: false });
  expect(repo.git('status', '--porcelain')).toBe('');
});

test('so they do when it gets another title', async () => {
  const repo = ruleRepo(LINKED);
  await repo.change({ op: 'update', heading: 'Db', value: { title: 'The `db` folder' } });
  for (const path of ['AGENTS.md', 'CLAUDE.md', 'README.md']) expect(repo.read(path)).toContain('#the-db-folder');
});

test('the pages that are relinked are those that are there when it is applied', async () => {
  const repo = ruleRepo(LINKED);
  const { id } = await repo.propose(move('src/db/AGENTS.md'));
  repo.git('mv', 'README.md', 'GUIDE.md');
  expect((await repo.proposal(id)).diff).toContain('b/GUIDE.md');
  await repo.apply(id);
  expect(repo.read('GUIDE.md')).toContain('src/db/AGENTS.md#db');
});

test('a page’s link to a missing file beside it is not taken for one to the root’s', async () => {
  const repo = ruleRepo({ ...LINKED, 'vendor/lib/README.md': '[Db](AGENTS.md#db)\n' });
  await repo.change(move('src/db/AGENTS.md'));
  expect(repo.read('vendor/lib/README.md')).toBe('[Db](AGENTS.md#db)\n');
});
