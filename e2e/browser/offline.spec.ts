import { expect, open, test } from './fixtures';

test.use({ expectedError: /Failed to (load resource|fetch dynamically)/ });

test('without the daemon, typed text stays, and the page catches up when it is back', async ({ page, repo }) => {
  const { url } = await open(page, repo, '/map?picked=infra');
  await page.getByRole('button', { name: 'Propose a fact' }).click();
  await page.keyboard.type('Plans expire after a day.');
  repo.json('daemon', 'stop');
  await expect(page.getByLabel('Connection')).toHaveText('Offline');
  await page.getByRole('button', { name: 'Propose', exact: true }).click();
  await expect(page.getByRole('alert')).toContainText('The daemon is not answering');

  repo.write({ 'infra/.ctx': 'gotchas:\n  - Each region has a bucket.\n' });
  const command = await page.getByRole('note').locator('code').innerText();
  expect(repo.json(...command.split(' ').slice(1)).url).toBe(url);
  await expect(page.getByRole('list', { name: 'Facts' })).toContainText('Each region has a bucket.');
  await expect(page.getByLabel('Connection')).toHaveText('Live');
  await expect(page.getByLabel('New fact')).toHaveValue('Plans expire after a day.');
});

test('a page that is first opened without the daemon appears once it is back', async ({ page, repo }) => {
  const { url } = await open(page, repo);
  repo.json('daemon', 'stop');
  await page.getByRole('link', { name: 'Receipts', exact: true }).click();
  await expect(page.getByText('This page could not be shown')).toBeVisible();
  await expect(page.getByLabel('Connection')).toHaveText('Offline');
  repo.json('daemon', 'start', '--port', new URL(url).port);
  await expect(page.getByText('No receipts yet')).toBeVisible();
});

test('a slow answer is explained, and then shown', async ({ page, repo }) => {
  await page.clock.install();
  await open(page, repo, '/timeline');
  await page.route(
    '**/api/v1/overview*',
    async (route) => {
      await page.clock.runFor(5000);
      await expect(page.getByLabel('Loading')).toContainText('Still working');
      await route.continue();
    },
    { times: 1 },
  );
  await page.getByRole('link', { name: 'Overview' }).click();
  await expect(page.getByText('No session has been recorded yet')).toBeVisible();
});
