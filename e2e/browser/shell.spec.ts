import { renameSync } from 'node:fs';
import { Checkout } from '#testing/checkout';
import { expect, expectWellMade, goTo, open, signIn, test } from './fixtures';

test('a tab opened at the bare address stays in its repository when the daemon restarts in another', async ({
  page,
  repo,
}) => {
  const { url, token } = repo.serve();
  await page.goto(`${url}/map?picked=infra#token=${token}`);
  await page.getByRole('button', { name: 'Propose a fact' }).click();
  await expect(page).toHaveURL(/picked=infra&repo=\w+$/);
  await page.keyboard.type('Plans expire after a day.');
  const other = new Checkout(undefined, repo.home).init({ 'infra/.ctx': 'gotchas: [Another.]\n' });
  repo.json('daemon', 'stop');
  other.json('daemon', 'start', '--port', new URL(url).port);
  await page.getByRole('button', { name: 'Propose', exact: true }).click();
  await expect(page).toHaveURL(/proposals/);
  expect([repo, other].map((each) => each.json('proposals').proposals.length)).toEqual([1, 0]);
});

test('a tab whose worktree is removed keeps its text and offers the others, and one that is moved is followed', async ({
  page,
  repo,
}) => {
  const worktree = new Checkout(repo.addWorktree('fix'), repo.home);
  const { link } = repo.serve();
  await signIn(page, link.replace('#', '&worktree=worktrees/fix#'), '/playground');
  await page.getByLabel('Request').fill('terraform state');
  await expect(page.getByRole('list', { name: 'Served facts' })).toBeVisible();
  repo.git('worktree', 'remove', '--force', worktree.root);
  const gone = page.getByRole('region', { name: 'This checkout has been moved or removed' });
  await expect(gone).toContainText(worktree.root);
  await expect(page.getByLabel('Connection')).toHaveText('Not found');
  await expect(page.getByLabel('Request')).toHaveValue('terraform state');
  await page.reload();
  await gone.getByRole('link', { name: /shop · main/ }).click();
  await expect(page.getByLabel('Connection')).toHaveText('Live');

  const moved = `${repo.root}-moved`;
  renameSync(repo.root, moved);
  await expect(gone).toBeVisible();
  repo.root = moved;
  repo.json('dashboard');
  await expect(gone).toBeHidden();
  await expect(page.getByRole('navigation', { name: 'Main' })).toContainText('shop-moved');
});

test('a link with a wrong token leaves a good one in place', async ({ page, repo }) => {
  const { link } = await open(page, repo);
  await signIn(page, link.replace(/token=.*/, 'token=wrong'), '/timeline');
  await page.reload();
  await expect(page.getByLabel('Connection')).toHaveText('Live');
});

test('what is typed into the Playground and the checker comes back, unless a link brings its own', async ({
  page,
  repo,
}) => {
  const { link } = await open(page, repo, '/config');
  await page.getByLabel('Config to check').fill('budget: 12');
  await goTo(page, 'Playground');
  await expect(page.getByRole('tab', { name: 'Planning tiers' })).toHaveCount(0);
  await page.getByLabel('Budget').fill('900');
  await page.getByLabel('Request').fill('terraform state');
  await goTo(page, 'Config');
  await expect(page.getByLabel('Config to check')).toHaveValue('budget: 12');
  for (let visit = 0; visit < 2; visit++) {
    await goTo(page, 'Playground');
    await expect(page).toHaveURL(/request=terraform\+state&budget=900/);
    await expect(page.getByLabel('Request')).toHaveValue('terraform state');
  }
  await signIn(page, link, '/playground?request=refunds');
  await expect(page.getByLabel('Budget')).toHaveValue('');
});

test('a quick Enter in the palette opens what the new text finds', async ({ page, repo }) => {
  await open(page, repo);
  await page.keyboard.press('/');
  await page.keyboard.type('erraform');
  await expect(page.getByRole('dialog').getByRole('option', { selected: true })).toContainText('one bucket');
  await page.getByRole('dialog').getByRole('combobox').fill('original car');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('region', { name: 'In its source' })).toContainText('Refunds go back');
  await expect(page.getByRole('heading', { level: 1 })).not.toContainText('bucket');

  await page.keyboard.press('/');
  await page.keyboard.type('daemon.port');
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(/config\?find=daemon.port/);
});

test('on a phone the repository is named, and a tap outside closes the menu', async ({ page, repo }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await open(page, repo, '/map');
  await expect(page.getByRole('banner').getByText('shop')).toBeVisible();
  await page.getByRole('button', { name: 'Menu', exact: true }).click();
  await expect(page.getByRole('navigation', { name: 'Main' })).toBeVisible();
  await page.mouse.click(340, 400);
  await expect(page.getByRole('navigation', { name: 'Main' })).toBeHidden();
  await page.getByRole('button', { name: /^infra/ }).click();
  await expect(page.getByText('Terraform state lives in one bucket.')).toBeInViewport();
});

test('a rule file without facts still gets the offer of a draft, and every source can be reached', async ({
  page,
  repo,
}) => {
  const bare = new Checkout(undefined, repo.home).init({ 'AGENTS.md': '# Agents\n' });
  await open(page, bare);
  await expect(page.getByRole('button', { name: 'Preview a draft' })).toBeVisible();
  bare.write(Object.fromEntries(Array.from({ length: 13 }, (_, n) => [`m${n}/AGENTS.md`, '- Use tabs.\n'])));
  await page.getByRole('button', { name: /Next/ }).click();
  await expect(page.getByRole('list', { name: 'Sources' }).getByRole('listitem')).toHaveCount(2);
  await expectWellMade(page);
});
