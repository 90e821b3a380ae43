import { join } from 'node:path';
import { Checkout } from '#testing/checkout';
import { scratchFolder } from '#testing/sandbox';
import { expect, expectWellMade, goTo, hook, open, test } from './fixtures';

const RULE = 'Mock the payment gateway in unit tests.';

/** A clone with a home of its own, whose agent has broken a rule and reworded another. */
function cloneWithWork(remote: string, person: string, wording: string) {
  const [clone, session] = [new Checkout(), `session-of-${person.at(-1)}`];
  clone.git('clone', '--quiet', '--config', `user.name=${person}`, remote, '.');
  hook(clone, 'SessionStart', {}, session);
  hook(clone, 'PostToolUse', { tool_name: 'Bash', tool_input: { command: 'npm install' }, tool_use_id: 'a' }, session);
  const input = JSON.stringify([{ op: 'update', key: RULE, value: { content: wording } }]);
  expect(clone.run(['propose', 'CLAUDE.md', '--ops', '-', '--session', session], { input }).status).toBe(0);
  return clone;
}

function rivals(repo: Checkout) {
  repo.commit('Add rules', { 'CLAUDE.md': `- Never run \`npm install\`.\n- ${RULE}\n` });
  const remote = join(scratchFolder(), 'remote.git');
  repo.git('clone', '--quiet', '--bare', '.', remote);
  const theirs = cloneWithWork(remote, 'Person 1', 'Fake the payment gateway in unit tests.');
  const ours = cloneWithWork(remote, 'Person 2', 'Stub the payment gateway in unit tests.');
  theirs.json('team', 'join', '--yes');
  return { remote, theirs, ours };
}

test("a conflict between two clones' agents is resolved in one dashboard, for both", async ({ page, repo }) => {
  const { remote, theirs, ours } = rivals(repo);
  await open(page, ours, '/sessions');
  await page.getByRole('link', { name: 'See your team’s sessions too' }).click();
  await expect(page.getByText(`Everyone who can read ${remote}`)).toBeVisible();
  await page.getByRole('button', { name: 'Join and share' }).click();
  await expect(page.getByRole('list', { name: 'Other clones' })).toContainText('Person 1');
  await expect(page.getByRole('banner')).toContainText('Synced');
  await expectWellMade(page);

  await goTo(page, 'Overview');
  await expect(page.getByRole('main')).toContainText('2 sessions');
  await goTo(page, 'Receipts');
  await expect(page.getByRole('main')).toContainText('1 receipt on this machine');
  await goTo(page, 'Map');
  await expect(page.getByRole('main')).toContainText('were used on this machine');
  await goTo(page, 'Overview');
  await page.getByRole('combobox', { name: 'Person' }).selectOption('Person 1');
  await expect(page.getByRole('main')).toContainText('1 session,');
  await goTo(page, 'Sessions');
  await expect(page.getByRole('list', { name: 'Sessions' }).getByRole('link')).toHaveCount(1);
  await page.getByRole('link', { name: 'Shared by Person 1' }).click();
  await expect(page.getByText('are on their machine')).toBeVisible();
  await expect(page.getByRole('list', { name: 'Breaks' })).toContainText('npm install');
  await expectWellMade(page);

  await goTo(page, 'Conflicts');
  await page.getByRole('list', { name: 'Conflicts' }).getByRole('link').click();
  await page.getByRole('button', { name: 'Take this side' }).first().click();
  await expect(page.getByRole('main')).toContainText('claude for Person 1');
  await page.getByRole('button', { name: 'Resolve' }).click();
  await expect.poll(() => ours.read('CLAUDE.md')).toContain('Fake the payment gateway');

  await page.getByRole('banner').getByRole('link', { name: 'Team' }).click();
  await page.getByRole('button', { name: 'Sync now' }).click();
  await expect(page.getByRole('button', { name: 'Sync now' })).toBeEnabled();
  await expect(page.getByRole('main').getByRole('status')).toContainText('Nothing new came in.');
  theirs.json('team', 'sync');
  expect(theirs.json('conflicts', 'list').conflicts).toEqual([]);
  expect(theirs.json('proposals', '--status', 'applied').proposals).toMatchObject([{ resolved_by: 'Person 2' }]);
  expect(theirs.git('status', '--porcelain')).toBe('');
});

test('a conflict that a teammate resolves while it is open says so, and cannot be resolved again', async ({
  page,
  repo,
}) => {
  const { theirs, ours } = rivals(repo);
  ours.json('team', 'join', '--yes');
  const [{ id }] = ours.json('conflicts', 'list').conflicts;
  await open(page, ours, `/conflicts/${id}`);
  await page.getByRole('button', { name: 'Take this side' }).first().click();
  await expect(page.getByRole('button', { name: 'Resolve' })).toBeEnabled();
  theirs.json('team', 'sync');
  theirs.json('conflicts', 'resolve', id, '--accept', '2');
  for (const clone of [theirs, ours]) clone.json('team', 'sync');
  await expect(page.getByRole('alert')).toContainText(/There is no such conflict\..*a teammate resolves it/);
  await expect(page.getByRole('button', { name: 'Resolve' })).toBeDisabled();
});

test('an address with an unknown person lists the names, and leads back to everyone', async ({ page, repo }) => {
  const { ours } = rivals(repo);
  ours.json('team', 'join', '--yes');
  await open(page, ours, '/sessions?person=Gone');
  for (const name of ['Overview', 'Rules', 'Receipts', 'Map', 'Activity', 'Sessions']) {
    await page.getByRole('navigation').getByRole('link', { name, exact: true }).click();
    await expect(page).toHaveTitle(`${name === 'Map' ? 'All memory' : name} · ctxkit`);
    await expect(page.getByRole('main')).toContainText('The names are: Person 1, Person 2.');
  }
  await page.getByRole('button', { name: 'Show everyone' }).click();
  await expect(page.getByRole('list', { name: 'Sessions' }).getByRole('link')).toHaveCount(2);
});

test('leaving asks first', async ({ page, repo }) => {
  const { theirs } = rivals(repo);
  const shared = () => theirs.git('ls-remote', 'origin', 'refs/ctxkit/*');
  await open(page, theirs, '/team');
  const [leave, dialog] = [page.getByRole('button', { name: 'Leave and remove my data…' }), page.getByRole('dialog')];
  await leave.click();
  await expectWellMade(page);
  await dialog.getByRole('button', { name: 'Cancel' }).click();
  expect(shared()).not.toBe('');
  await leave.click();
  await dialog.getByRole('button', { name: 'Leave and remove my data' }).click();
  await expect(page.getByRole('button', { name: 'Join and share' })).toBeVisible();
  await expect.poll(shared).toBe('');
});
