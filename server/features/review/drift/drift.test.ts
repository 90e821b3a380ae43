import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { describe, expect, test } from 'vitest';
import { Inspector } from '#memory/catalog/drift/inspector';
import { contents, itemWith, makeRepo, omissionOf, TestRepo } from '#testing/repo';
import { scratchFolder } from '#testing/sandbox';
import { reportDrift } from './drift';

const RETRY = 'export const MAX_RETRIES = 3;\nexport function retryCharge() {}\nexport function giveUp() {}\n';
const KEY_FILE = 'key_files:\n  - path: retry.ts\n    why: Retries failed charges.\n';

const report = (repo: TestRepo) => reportDrift(repo.workspace, { limit: 100, offset: 0 });
const findings = async (repo: TestRepo) => (await report(repo)).results.flatMap(({ stale_entries }) => stale_entries);
const details = async (repo: TestRepo) => (await findings(repo)).map((finding) => finding.details);

function commitOn(repo: TestRepo, day: string, files: Record<string, string>) {
  repo.write(files).git('add', '--all');
  const dated = Object.create(repo, { env: { value: { ...repo.env, GIT_COMMITTER_DATE: `${day}T12:00:00Z` } } });
  dated.git('commit', '--quiet', '--allow-empty', '--message', day);
}

test('an anchored fact survives new lines, follows a rename, and is withheld once its constant changes', async () => {
  const repo = makeRepo({ 'src/retry.ts': RETRY });
  repo.commit('Note', {
    '.ctx': `gotchas:
  - text: Billing retries three times.
    verified_at: "${repo.git('rev-parse', 'HEAD')}"
    anchor: { path: src/retry.ts, text: MAX_RETRIES = 3 }
`,
  });
  repo.commit('Comment', { 'src/retry.ts': `// Charges.\n\n${RETRY}` });
  expect(await findings(repo)).toEqual([]);
  expect((await repo.preview('billing retries')).text).toMatch(/\] Billing retries three times/);

  repo.git('mv', 'src/retry.ts', 'src/again.ts');
  expect(await findings(repo)).toMatchObject([{ reason: 'file_renamed', new_path: 'src/again.ts', withheld: false }]);
  expect(contents(await repo.preview('billing retries'))).toEqual(['Billing retries three times.']);

  repo.commit('Rename').write({ 'src/again.ts': RETRY.replace('3', '30') });
  expect(omissionOf(await repo.preview('billing retries'), 'three times')).toBe('STALE');
  expect((await findings(repo)).at(-1)).toMatchObject({
    reason: 'anchor_changed',
    path: 'src/again.ts',
    withheld: true,
  });
});

test('an anchor is not looked for through a link to a file under never_read', async () => {
  const repo = makeRepo({
    'private/retry.ts': RETRY,
    '.ctx':
      'ignore: [private/]\ngotchas:\n  - text: Billing retries.\n    anchor: { path: retry.ts, text: MAX_RETRIES = 3 }\n',
  }).link('retry.ts', 'private/retry.ts');
  expect(new Inspector(await repo.workspace.memory()).textOf('retry.ts')).toBeNull();
});

test('a .ctx and its anchored source give one pack and no finding, whatever their line ends', async () => {
  const crlf = (text: string) => text.replaceAll('\n', '\r\n');
  const anchor = { path: 'retry.ts', text: RETRY.split('\n', 2).join('\n') };
  const ctx = `gotchas:\n  - text: Billing retries three times.\n    anchor: ${JSON.stringify(anchor)}\n`;
  const packs = new Set<string>();
  for (const save of [String, crlf, (text: string) => `\uFEFF${crlf(text)}`]) {
    const repo = makeRepo({ '.ctx': save(ctx), 'retry.ts': save(RETRY) });
    expect(await findings(repo)).toEqual([]);
    packs.add((await repo.preview('billing retries')).text);
    repo.write({ 'retry.ts': save(RETRY.replace('3', '5')) });
    expect(await findings(repo)).toMatchObject([{ reason: 'anchor_changed' }]);
  }
  expect([...packs]).toEqual([expect.stringContaining('] Billing retries three times')]);
});

test("a key file's anchor may leave out its path; any other without one is an error", async () => {
  const repo = makeRepo({
    'retry.ts': RETRY,
    '.ctx': `${KEY_FILE}    anchor: { text: MAX_RETRIES = 4 }\ngotchas:\n  - { text: Cards expire., anchor: { text: x } }\n`,
  });
  expect(await details(repo)).toEqual(['retry.ts no longer holds "MAX_RETRIES = 4".']);
  expect(await repo.problems()).toMatchObject([{ line: 6, message: expect.stringContaining('needs a path') }]);
});

describe('renames and deletions', () => {
  const files = {
    'src/retry.ts': RETRY,
    'src/.ctx': KEY_FILE,
    'AGENTS.md': 'Charges are retried by `src/retry.ts`.\n',
  };

  test.each(['moved', 'staged', 'committed'])('a file that is %s is served under its new path', async (state) => {
    const repo = makeRepo(files);
    await repo.facts();
    rmSync(repo.path('src/retry.ts'));
    repo.write({ 'src/pay/again é.ts': `${RETRY}// More.\n` });
    if (state !== 'moved') repo.git('add', '--all');
    if (state === 'committed') repo.commit('Move');
    const renamed = { reason: 'file_renamed', path: 'src/retry.ts', new_path: 'src/pay/again é.ts' };
    expect(await findings(repo)).toMatchObject([renamed, renamed]);
    const result = await repo.preview('retry charges');
    expect(contents(result).sort()).toEqual([
      'Charges are retried by `src/pay/again é.ts`.',
      'pay/again é.ts: Retries failed charges.',
    ]);
    expect(result.pack.total_tokens).toBe(countTokens(result.text));
  });

  test('facts about a deleted file are withheld until it is back, whatever else is new', async () => {
    const repo = makeRepo(files).write({ 'src/other.ts': 'export const other = 1;\n' });
    rmSync(repo.path('src/retry.ts'));
    expect((await repo.preview('retry charges')).pack.omitted.map(({ reason }) => reason)).toEqual(['STALE', 'STALE']);
    repo.git('checkout', '--', 'src/retry.ts');
    expect(contents(await repo.preview('retry charges'))).toHaveLength(2);
    expect(await findings(repo)).toEqual([]);
  });

  test('two renames are followed to the end, and a moved folder takes its refs with it', async () => {
    const repo = makeRepo({ ...files, '.ctx': 'summary: Shop.\nrefs: [lib/.ctx]\n', 'lib/.ctx': 'summary: Money.\n' });
    repo.git('mv', 'src/retry.ts', 'src/b.ts');
    repo.commit('One').git('mv', 'src/b.ts', 'src/c.ts');
    repo.git('mv', 'lib', 'core');
    expect((await findings(repo)).map(({ reason, new_path }) => [reason, new_path])).toEqual([
      ['dead_ref', 'core/.ctx'],
      ['file_renamed', 'src/c.ts'],
      ['file_renamed', 'src/c.ts'],
    ]);
  });

  test('a key file that git never had is reported, and still served', async () => {
    const repo = makeRepo({ '.ctx': KEY_FILE });
    expect(await findings(repo)).toMatchObject([{ details: 'retry.ts does not exist.', withheld: false }]);
    expect(contents(await repo.preview('failed charges'))).toHaveLength(1);
  });

  test.each([
    ['Plans go in the tracker instead of `old/plan.md`.', []],
    ['The notes in `old/plan.md` were moved to the wiki.', []],
    ['Each run writes `old/{name}.json`.', []],
    ['Put drafts in `never/there.md`.', []],
    ['Keep plans short, as in `old/plan.md`.', [false]],
    ['Plans are in `old/plan.md` and `README.md`.', [false]],
    ['`old/plan.md` lists the plans.', [true]],
  ])('prose: %s', async (text, withheld) => {
    const repo = makeRepo({ 'old/plan.md': 'Plan.', 'README.md': '', 'AGENTS.md': text });
    repo.git('rm', '--quiet', 'old/plan.md');
    expect((await findings(repo.commit('Drop'))).map((finding) => finding.withheld)).toEqual(withheld);
  });

  test('a path that was named after it had gone, or that git now ignores, is no finding', async () => {
    const repo = makeRepo({ 'a.log': 'a', 'b.json': 'b', 'AGENTS.md': '- Errors go to `a.log`.\n' });
    repo.git('rm', '--quiet', 'a.log', 'b.json');
    repo.commit('Drop', { '.gitignore': '*.log\n' });
    repo.commit('Note', { 'AGENTS.md': '- Errors go to `a.log`.\n- A run writes `b.json`.\n' });
    expect(await findings(repo)).toEqual([]);
  });
});

describe('changes and age', () => {
  test('a changed file marks its fact, within every budget, and only when it was verified', async () => {
    const repo = makeRepo({ 'retry.ts': RETRY });
    const verified = repo.git('rev-parse', '--short', 'HEAD');
    repo.commit('Note', { '.ctx': `${KEY_FILE}    verified_at: "${verified}"\ngotchas: [Charges need retry.ts.]\n` });
    expect(await findings(repo)).toEqual([]);
    repo.commit('Change', { 'retry.ts': `${RETRY}// More.\n` });
    expect(await findings(repo)).toMatchObject([{ reason: 'file_modified', section: 'key_files', broken: false }]);
    const result = await repo.preview('charges');
    expect(result.text).toContain('] (file changed since verified) retry.ts: Retries failed charges.\n');
    expect(itemWith(result, 'Retries').staleness).toEqual({ verified_at: verified, is_stale: true });
    expect(itemWith(result, 'need').staleness.is_stale).toBe(false);
    for (let budget = 55; budget < 105; budget += 2) {
      const { text, pack } = await repo.inject('charges', { budget });
      expect(countTokens(text)).toBe(pack.total_tokens);
      expect(pack.total_tokens).toBeLessThanOrEqual(budget);
    }
    repo.commit('Take back', { 'retry.ts': RETRY });
    expect(await findings(repo)).toEqual([]);
  });

  test("a date covers its day, and age is measured against HEAD's date and the threshold", async () => {
    const repo = new TestRepo();
    repo.git('init', '--quiet');
    commitOn(repo, '2020-01-01', { 'retry.ts': '', '.ctx': `${KEY_FILE}    verified_at: 2020-01-10\n` });
    commitOn(repo, '2020-01-10', { 'retry.ts': RETRY });
    commitOn(repo, '2020-02-01', {});
    expect(await findings(repo)).toEqual([]);
    repo.write({ '.ctxl/config.yaml': 'auto_update: { staleness_threshold: 7d }\n' });
    expect(await findings(repo)).toMatchObject([{ reason: 'expired' }]);
    commitOn(repo, '2020-02-02', { 'retry.ts': '' });
    expect(await findings(repo)).toMatchObject([{ reason: 'file_modified' }]);
  });
});

test('a symbol is missing only from a file that defined it', async () => {
  const repo = makeRepo({
    'retry.ts': `import { logEvent } from './log';\n// Kept in PostgreSQL.\nlogEvent();\n${RETRY}`,
    'AGENTS.md':
      '`retry.ts` has `retryCharge()` and `giveUp`, calls `logEvent` and `neverThere`, and uses PostgreSQL.\n',
  });
  repo.write({ 'retry.ts': RETRY.replace('retryCharge', 'chargeAgain') });
  expect(await details(repo)).toEqual(['retryCharge is no longer in retry.ts.']);
  expect(await details(repo.commit('Rename'))).toEqual(['retryCharge is no longer in retry.ts.']);
});

test('a script is missing once its manifest drops it, and a malformed manifest is a note', async () => {
  const repo = makeRepo({
    'package.json': '{"scripts": {\n"lint": "oxlint",\n"test": "vitest"}}',
    Makefile: 'release:\n\techo\n',
    '.ctx': 'commands:\n  test: npm test\n  docs: npm run docs\n',
    'AGENTS.md': '- Check with `pnpm lint`.\n- Ship with `make release`.\n- Any script runs as `npm run name`.\n',
  });
  repo.commit('Drop', { 'package.json': '{"scripts": {\n"test": "vitest"}}', Makefile: 'all:\n' });
  expect(await details(repo)).toEqual([
    'package.json does not declare "docs".',
    'package.json no longer declares "lint".',
    'Makefile no longer declares "release".',
  ]);
  const { total, notes } = await report(repo.write({ 'package.json': '{"scripts": ' }));
  expect([total, notes]).toEqual([
    1,
    ['Scripts were not checked against manifests that cannot be read: package.json.'],
  ]);
});

describe('what cannot be checked is a note, and the rest is still checked', () => {
  const files = { '.ctx': `${KEY_FILE}    verified_at: "0123abcd"\n  - path: gone.ts\n`, 'retry.ts': RETRY };
  const unborn = () => {
    const repo = new TestRepo().write(files);
    repo.git('init', '--quiet');
    return repo;
  };
  const shallow = () => {
    const [origin, root] = [makeRepo(files).commit('More'), join(scratchFolder(), 'clone')];
    origin.git('clone', '--quiet', '--depth=1', `file://${origin.root}`, root);
    return new TestRepo(root);
  };
  const withSubmodule = () => {
    const repo = makeRepo({
      ...files,
      'sub/.ctx': 'key_files: [../lib/a.ts]\n',
      '.gitmodules': '[submodule "lib"]\n\tpath = lib\n',
    });
    repo.git('update-index', '--add', '--cacheinfo', `160000,${repo.git('rev-parse', 'HEAD')},lib`);
    return repo;
  };
  const damaged = () => {
    const repo = makeRepo(files);
    const tree = repo.git('rev-parse', 'HEAD^{tree}');
    rmSync(repo.path(`.git/objects/${tree.slice(0, 2)}/${tree.slice(2)}`));
    return repo;
  };

  test.each([
    ['no git', () => new TestRepo().write(files), /^This is not a git repository/],
    ['an unborn branch', unborn, /^The branch has no commits yet/],
    ['a verified_at that was squashed away', () => makeRepo(files), /commit of this clone: 0123abcd/],
    ['a shallow clone', shallow, /^This is a shallow clone/],
    ['a submodule that is not checked out', withSubmodule, /inside submodules were not checked: lib/],
    ['a damaged history', damaged, /^Git could not read the history, so renames, changes and age were not checked\.$/],
  ])('%s', async (_name, make, note) => {
    const repo = make();
    expect((await report(repo)).notes.join('\n')).toMatch(note);
    expect(await details(repo)).toEqual(['gone.ts does not exist.']);
  });
});

test.each(['-n.ts', 'a "b" c.ts', '[id].ts', ':(top)x.ts', '清空.ts'])('a file named %s is followed', async (name) => {
  const repo = makeRepo({ [name]: RETRY, '.ctx': `key_files:\n  - path: ${JSON.stringify(name)}\n` });
  renameSync(repo.path(name), repo.path(`x${name}`));
  expect(await findings(repo.commit('Move'))).toMatchObject([{ path: name, new_path: `x${name}` }]);
});

test("checking runs none of the repository's filters or diff programs", async () => {
  const repo = makeRepo({
    'retry.ts': RETRY,
    'AGENTS.md': '`retry.ts` has `giveUp`.',
    '.gitattributes': '* filter=f diff=d',
  });
  repo.commit('Drop', { 'retry.ts': '' });
  for (const key of ['filter.f.clean', 'diff.d.textconv', 'diff.external'])
    repo.git('config', key, `touch ${repo.path('ran')}`);
  const [{ id }] = await findings(repo.write({ 'retry.ts': '// Empty.\n' }));
  expect((await repo.api()('GET', `/drift/${id}/change`)).body.diff).toContain('-export function giveUp');
  expect(existsSync(repo.path('ran'))).toBe(false);
});
