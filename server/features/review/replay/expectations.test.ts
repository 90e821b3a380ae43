import { expect, test } from 'vitest';
import { EXPECTATIONS_FILE as FILE } from '#memory/catalog/named-facts';
import { ChangeRepo } from '#testing/changes';
import { itemWith } from '#testing/repo';
import { SHOP } from '#testing/shop';
import { checkExpectations } from './check';
import { replay } from './replay';
import { saveExpectation } from './save';

const LOCKOUT = 'src/auth/.ctx#contracts/lockout';
const EXPECTED = `# Kept by the whole team.
expectations:
  - name: Sign-in knows the lockout
    request: change the cookie lifetime
    must: [${LOCKOUT}]
    must_not: terraform STATE
  - request: round invoices   # asked often
    must:
      - half to even
`;

const shop = (text = EXPECTED) => new ChangeRepo().init({ ...SHOP, [FILE]: text });
const failures = async (repo, input = {}) =>
  (await checkExpectations(repo.workspace, input)).results.flatMap((result) => result.failures);
const save = (repo, input) => saveExpectation(repo.workspace, { files: [], must: [], must_not: [], ...input });

test('expectations pass until memory or config regresses, and then say why', async () => {
  const repo = shop();
  expect(await checkExpectations(repo.workspace, {})).toMatchObject({ passed: 2, failed: 0, warnings: [] });
  repo.write({
    '.ctxl/config.yaml': `mutes: ["${LOCKOUT}"]\n`,
    'infra/.ctx': 'gotchas:\n  - Terraform state sets the cookie lifetime.\n',
    'src/billing/.ctx': 'summary: Invoices.\n',
  });
  expect(await failures(repo)).toEqual([
    `Lacks ${LOCKOUT}: it is muted.`,
    'Gets "terraform STATE" from infra/.ctx:2, and must not.',
    'Lacks "half to even": memory has no such fact.',
  ]);
  expect(repo.workspace.ledger.number('SELECT count(*) FROM receipts')).toBe(0);
});

test.each([
  ['request: terraform state', /does not lead to it/],
  ['request: round invoices\n    budget: 20', /does not fit the budget/],
  ['request: round invoices\n    agent: tiny', /does not fit the budget/],
  ['request: round invoices\n    cwd: src/gone', /src\/gone is not a folder/],
])('%s', async (asked, failure) => {
  const repo = shop(`expectations:\n  - ${asked}\n    must: half to even\n`);
  repo.write({ '.ctxl/config.yaml': 'agents:\n  tiny:\n    budget: 20\n' });
  expect(await failures(repo)).toEqual([expect.stringMatching(failure)]);
});

test.each([
  ['.ctxl/config.yaml', 'budget: [\n', /\.ctxl\/config\.yaml:2: is not valid YAML/],
  ['.ctxl/config.yaml', 'budget: lots\n', /\.ctxl\/config\.yaml:1: budget/],
  ['infra/.ctx', 'gotchas: [\n', /infra\/\.ctx:2: is not valid YAML/],
])('nothing passes while %s holds %j', async (path, text, cause) => {
  await expect(failures(shop().write({ [path]: text }))).rejects.toThrow(cause);
});

test('a warning, an import from outside and a broken file that is never read do not stop the check', async () => {
  const repo = shop().write({
    '.ctxl/config.yaml': 'bugdet: 9\nignore:\n  never_read: [fixtures/]\n',
    'fixtures/.ctx': 'gotchas: [\n',
    'CLAUDE.md': '@../team.md\n',
  });
  expect(await checkExpectations(repo.workspace, {})).toMatchObject({ passed: 2, warnings: { length: 2 } });
});

test('a must_not that nothing could match passes with a warning', async () => {
  const repo = shop('expectations:\n  - request: round invoices\n    must_not: half to evne\n');
  const { passed, warnings } = await checkExpectations(repo.workspace, {});
  expect([passed, warnings]).toEqual([1, [`${FILE}:2: must_not "half to evne" matches no fact in memory`]]);
});

test('part of a word names a fact in memory, as it does one in a pack', async () => {
  const repo = shop(`expectations:
  - { request: round invoices, must_not: Terraf }
  - { request: round invoices, must: Terraf }
`);
  expect((await checkExpectations(repo.workspace, {})).warnings).toEqual([]);
  expect(await failures(repo)).toEqual(['Lacks "Terraf": the request does not lead to it.']);
});

test('a text of backticks alone, which every fact would match, is refused', async () => {
  const repo = shop('expectations:\n  - request: round invoices\n    must: "``"\n');
  await expect(failures(repo)).rejects.toThrow(`${FILE}:3: a fact must be some text.`);
});

test('a proposal is checked before it is applied, and its history entry does not stand in for the fact', async () => {
  const repo = shop();
  const removal = { op: 'remove', section: 'gotchas', key: 'Invoices round half to even, as agreed in SHOP-12.' };
  const { id: proposal } = await repo.propose(removal, {
    ctx_path: 'src/billing',
    reason: 'Invoices no longer round half to even',
  });
  expect(await failures(repo, { proposal })).toHaveLength(1);
  expect((await replay(repo.workspace, { proposal, limit: 200 })).broken_expectations).toMatchObject([{ line: 7 }]);
  expect(await failures(repo)).toEqual([]);
  await repo.apply(proposal);
  expect(await failures(repo)).toHaveLength(1);
});

test.each([
  ['', /no expectations in/],
  ['expectation:\n  - request: a\n', /:1: the file has the unknown field "expectation"/],
  ['expectations:\n  request: a\n', /:2: expectations must be a list/],
  ['expectations:\n  - request: a\n    must-not: [b]\n', /:3: an expectation has the unknown field "must-not"/],
  ['expectations:\n  - request: a\n    must: []\n', /:2: an expectation needs a fact/],
  ['expectations:\n  - must: [b]\n', /:2: request is required/],
  ['expectations:\n  - request: a\n    budget: lots\n    must: b\n', /:2: budget: expected a whole number/],
  ['expectations:\n  - request: a\n    must:\n      - test: npm test\n', /:4: a fact is a key/],
  ['expectations:\n  - request: a\n    must: [""]\n', /:3: a fact must be some text/],
  ['expectations:\n\t- request: a\n', /:2: is indented with a tab/],
])('%j is refused rather than passed', async (text, message) => {
  await expect(checkExpectations(shop(text).workspace, {})).rejects.toThrow(message);
});

test('saving keeps the rest of the file, and a second save for a request adds to the first', async () => {
  const repo = shop();
  const { key } = itemWith(await repo.preview('refunds'), 'original card');
  const request = 'refund: "a card"\n# twice';
  const saved = await save(repo, {
    request,
    files: [repo.path('src/billing/invoice.ts')],
    must: [key],
    must_not: [LOCKOUT],
  });
  expect(saved.result.passed).toBe(true);
  expect(repo.read(FILE).startsWith(EXPECTED)).toBe(true);
  const entry = { request, files: ['src/billing/invoice.ts'] };
  const refunds = { key, text: 'Refunds go back to the original card.' };
  expect(repo.data(FILE).expectations[2]).toEqual({ ...entry, must: [refunds], must_not: [LOCKOUT] });

  const again = await save(repo, { ...entry, must: [LOCKOUT] });
  expect(repo.data(FILE).expectations.slice(2)).toEqual([{ ...entry, must: [refunds, LOCKOUT] }]);
  expect(again.result.failures).toEqual([`Lacks ${LOCKOUT}: the request does not lead to it.`]);
  expect((await save(repo, { ...entry, must: [LOCKOUT] })).diff).toBe('');
});

test('a saved fact is still found after it moves to another file, and no secret is saved', async () => {
  const repo = new ChangeRepo().init(SHOP);
  const { key } = itemWith(await repo.preview('terraform'), 'one bucket');
  await save(repo, { request: 'terraform state at postgres://app:hunter2hunter2@db/shop', must: [key] });
  expect(repo.read(FILE)).not.toContain('hunter2');
  repo.git('mv', 'infra/.ctx', '.ctx');
  expect(await failures(repo)).toEqual([]);
});

test('a save that is refused leaves the file alone', async () => {
  const broken = 'expectations:\n  - request: a\n    musts: b\n';
  const repo = shop(broken);
  await expect(save(repo, { request: 'a' })).rejects.toThrow(/Name a fact/);
  await expect(save(repo, { request: 'a', must: [LOCKOUT], must_not: [LOCKOUT] })).rejects.toThrow(/under both/);
  await expect(save(repo, { request: 'a', must: ['.ctx#gotchas/none'] })).rejects.toThrow(/no fact/);
  await expect(save(repo, { request: 'a', must: [LOCKOUT] })).rejects.toThrow(/:3: .*"musts"/);
  expect(repo.read(FILE)).toBe(broken);
});

test('saving finds an entry whose paths are spelt otherwise, past one whose folder has gone', async () => {
  const repo = shop(`expectations:
  - { request: round invoices, cwd: src/gone, must: half to even }
  - { request: round invoices, cwd: ./src/billing/, must: half to even }
`);
  const { result } = await save(repo, { request: 'round invoices', cwd: 'src/billing', must_not: [LOCKOUT] });
  expect(result).toMatchObject({ line: 3, passed: true });
  expect(repo.read(FILE).match(/request:/g)).toHaveLength(2);
});
