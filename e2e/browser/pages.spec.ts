import { expect, expectWellMade, open, test } from './fixtures';

test('the Overview names a broken source until it is mended', async ({ page, repo }) => {
  await open(page, repo);
  await expect(page.getByRole('list', { name: 'Sources' })).toContainText('src/auth/.ctx');
  repo.write({ 'infra/.ctx': 'gotchas:\n\t- One.\n' });
  await expect(page.getByRole('list', { name: 'Problems' })).toContainText('infra/.ctx:2 is indented with a tab');
  await expectWellMade(page);
  repo.write({ 'infra/.ctx': 'gotchas:\n  - One.\n' });
  await expect(page.getByRole('list', { name: 'Problems' })).toHaveCount(0);
});

test('the Playground follows typing, survives a reload and records nothing', async ({ page, repo }) => {
  await open(page, repo, '/playground');
  await page.getByLabel('Request').pressSequentially('terraform state');
  await expect(page.getByRole('list', { name: 'Served facts' })).toContainText('one bucket');
  await page.getByLabel('Files').fill('src/auth/login.ts');
  await expect(page.getByRole('list', { name: 'Served facts' })).toContainText('Contract covers src/auth/*.ts');
  await expectWellMade(page);
  await page.getByLabel('Budget').fill('lots');
  await expect(page.getByRole('alert')).toContainText('expected a whole number');
  await page.getByLabel('Budget').fill('10');
  await page.getByRole('tab', { name: /Omitted/ }).click();
  await expect(page).toHaveURL(/budget=10/);
  await page.reload();
  await expect(page.getByLabel('Request')).toHaveValue('terraform state');
  await expect(page.getByRole('list', { name: 'Omitted facts' })).toContainText('Over budget');
  expect(repo.json('usage').bundles.totals.receipts).toBe(0);
});

test('Config shows which layer set a value, and checks a draft', async ({ page, repo }) => {
  repo.write({ '.ctxl/config.yaml': 'budget: 900\nagents:\n  codex:\n    budget: 700\n' });
  await open(page, repo, '/config');
  const budget = page.getByRole('listitem').filter({ hasText: 'Most tokens in one pack' });
  await expect(budget).toContainText(/900.*repository/);
  await page.getByLabel('Agent', { exact: true }).selectOption('codex');
  await expect(budget).toContainText(/700.*agent/);
  await page.getByLabel('Config to check').fill('budgit: 3');
  await expect(page.getByText('did you mean "budget"')).toBeVisible();
  await expectWellMade(page);
});

test('a setting is changed on Config and taken back, and one that is the user’s own says so', async ({
  page,
  repo,
}) => {
  await open(page, repo.write({ '.ctxl/config.yaml': 'budget: 900 # small\n' }), '/config');
  await page.getByRole('button', { name: 'Change budget', exact: true }).click();
  await page.getByLabel('New value of budget').fill('1200');
  await page.reload();
  await page.getByLabel('New value of budget').press('Enter');
  await expect(page.getByText('Saved in')).toBeVisible();
  expect(repo.read('.ctxl/config.yaml')).toBe('budget: 1200 # small\n');
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(page.getByText('Saved in')).toBeHidden();
  expect(repo.read('.ctxl/config.yaml')).toBe('budget: 900 # small\n');

  await expect(page.getByRole('button', { name: 'Change auto_approve.all' })).toHaveCount(0);
  await page.getByLabel('Find a setting').fill('retention sess');
  await page.getByRole('button', { name: 'Change retention.sessions' }).click();
  await page.getByLabel('New value of retention.sessions').fill('1');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('alert')).toContainText('only your own config can shorten it');
  await expectWellMade(page);
});

test('the Map keeps a broken source in sight, and the palette leads to what one file gets', async ({ page, repo }) => {
  await open(page, repo.write({ 'infra/.ctx': 'gotchas:\n\t- One.\n' }), '/map');
  await page.getByRole('button', { name: /^infra.*cannot be read/ }).click();
  await expect(page.getByRole('list', { name: 'Problems' })).toContainText('infra/.ctx:2');
  await page.keyboard.press('/');
  await page.keyboard.type('login.ts');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('listitem').filter({ hasText: 'Five wrong passwords' })).toContainText('With a file');
});

test('without the token it asks to sign in, and an unknown receipt is explained', async ({ page, repo }) => {
  await page.goto(repo.serve().url);
  await expect(page.getByRole('heading', { name: 'Sign in to ctxkit' })).toBeVisible();
  await open(page, repo, '/receipts/rcpt_1');
  await expect(page.getByText('There is no receipt rcpt_1')).toBeVisible();
});
