import { cpSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { configReport } from '#shared/config';
import { addGotcha, billingRepo, ChangeRepo, setRetries } from '#testing/changes';
import { scratchFolder } from '#testing/sandbox';
import { allowAutoApproval, withdrawAutoApproval } from './auto-approve';

const CONFIG = '.ctxl/config.yaml';
const FOR_CODEX = 'agents: {codex: {auto_approve: true}}';

let proposals = 0;

async function statusOf(repo: ChangeRepo, author = 'codex', operation = addGotcha(`Gotcha ${proposals++}.`)) {
  return (await repo.propose(operation, { author })).status;
}

test.each(['auto_approve: true', 'auto_approve.all: true', 'auto_approve: {sections: [gotchas]}', FOR_CODEX])(
  'a repository’s "%s" holds only while it is allowed',
  async (config) => {
    const repo = billingRepo({ [CONFIG]: config });
    expect(await statusOf(repo)).toBe('proposed');
    await allowAutoApproval(repo.workspace);
    expect(repo.git('status', '--porcelain')).toBe('');
    expect(await statusOf(repo)).toBe('applied');
    await withdrawAutoApproval(repo.workspace);
    expect(await statusOf(repo)).toBe('proposed');
  },
);

test.each([
  ['auto_approve: false', FOR_CODEX, 'proposed'],
  ['auto_approve: {all: false}', 'auto_approve: {sections: [gotchas]}', 'proposed'],
  ['agents: {Codex: {auto_approve: false}}', FOR_CODEX, 'proposed'],
  ['auto_approve: true\nagents: {codex: {auto_approve: false}}', FOR_CODEX, 'proposed'],
  ['auto_approve: false\nbudget: [', FOR_CODEX, 'proposed'],
  ['auto_approve: never', FOR_CODEX, 'proposed'],
  ['agents: {claude: {auto_approve: false}}', FOR_CODEX, 'applied'],
  ['budget: lots', FOR_CODEX, 'applied'],
])('with %j of my own and an allowed %j, a proposal is %s', async (own, asked, status) => {
  const repo = billingRepo({ [CONFIG]: asked });
  repo.setOwnConfig(own);
  await allowAutoApproval(repo.workspace);
  expect(await statusOf(repo)).toBe(status);
});

test('my own setting needs no allowing; a repository can narrow it, and cannot lift my excluded owners', async () => {
  const repo = billingRepo({
    [CONFIG]: 'auto_approve: {excluded_owners: []}\nagents: {claude: {auto_approve: false}}',
  });
  repo.setOwnConfig('auto_approve: {all: true, excluded_owners: [legal]}');
  expect([await statusOf(repo), await statusOf(repo, 'claude')]).toEqual(['applied', 'proposed']);
  expect(await statusOf(repo, 'codex', setRetries({ owner: 'legal' }))).toBe('proposed');
});

test('a wider request needs allowing again, whether by section, agent or owner', async () => {
  const repo = billingRepo({
    [CONFIG]: 'agents: {codex: {auto_approve: {sections: [gotchas], excluded_owners: [legal]}}}',
  });
  await allowAutoApproval(repo.workspace);
  repo.write({ [CONFIG]: 'auto_approve: true' });
  const statuses = async (round: string) => [
    await statusOf(repo),
    await statusOf(repo, 'claude'),
    await statusOf(repo, 'codex', { op: 'add', section: 'tags', value: round }),
    await statusOf(repo, 'codex', addGotcha({ text: `Owned ${round}.`, owner: 'legal' })),
  ];
  expect(await statuses('first')).toEqual(['applied', 'proposed', 'proposed', 'proposed']);
  await allowAutoApproval(repo.workspace);
  expect(await statuses('second')).toEqual(['applied', 'applied', 'applied', 'applied']);
});

test('an allowance follows its clone, and reaches neither a new clone in its place nor another user', async () => {
  const repo = billingRepo({ [CONFIG]: FOR_CODEX });
  repo.json('auto-approve', 'allow');
  const [moved, copy] = [join(scratchFolder(), 'moved'), scratchFolder()];
  renameSync(repo.root, moved);
  cpSync(moved, copy, { recursive: true });
  const there = new ChangeRepo(moved);
  there.git('clone', '--quiet', '.', repo.root);
  expect([await statusOf(there), await statusOf(repo)]).toEqual(['applied', 'proposed']);
  rmSync(repo.env.CTXKIT_HOME, { recursive: true });
  expect(await statusOf(new ChangeRepo(copy))).toBe('proposed');
});

test('doctor and the config report name what is asked for and what is in force', async () => {
  const repo = billingRepo({ [CONFIG]: FOR_CODEX });
  const check = () => JSON.parse(repo.run(['doctor', '--json']).stdout).checks.find(({ id }) => id === 'auto_approve');
  const report = async () => configReport.parse((await repo.api()('GET', '/config?agent=codex')).body);
  expect(check()).toMatchObject({ status: 'warning', message: expect.stringMatching(/not allowed.* from codex/) });
  expect(await report()).toMatchObject({
    effective_config: { auto_approve: { all: false } },
    auto_approve: [{ agent: 'codex', standing: 'not_allowed' }],
  });
  repo.json('auto-approve', 'allow');
  expect(check()).toMatchObject({ status: 'ok', message: expect.stringMatching(/^In force.* from codex/) });
  expect((await report()).effective_config).toMatchObject({ auto_approve: { all: true } });
  await expect(allowAutoApproval(billingRepo().workspace)).rejects.toThrow('nothing to allow');
});

test.each([
  ['remind', 'applied'],
  ['block', 'proposed'],
])('a rewording of an entry that is set to %s is %s', async (on_break, status) => {
  const repo = billingRepo({
    '.ctx': `contracts:\n  - name: tags\n    content: Never run \`git tag\`.\n    check: { on_break: ${on_break} }\n`,
  });
  repo.setOwnConfig('auto_approve: true');
  const reword = { op: 'update', section: 'contracts', key: 'tags', value: { content: 'Never run `git push`.' } };
  expect((await repo.propose(reword, { author: 'codex', ctx_path: '.ctx' })).status).toBe(status);
});
