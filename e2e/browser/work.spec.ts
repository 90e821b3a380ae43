import { pmFiles } from '#features/admin/demo/pm-files';
import { expect, expectWellMade, open, test } from './fixtures';

function item(id: string, set: Record<string, unknown>) {
  return pmFiles(id, [{ ts: new Date().toISOString(), author: 'codex', op: 'create', set }]);
}

test('a blocked item shows its blocker in the graph, and its handoff is copied', async ({ page, context, repo }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await open(page, repo, '/work');
  await expect(page.getByText('This repository has no tracker')).toBeVisible();
  const inNavigation = page.getByRole('link', { name: 'Work', exact: true });
  await expect(inNavigation).toHaveCount(0);
  repo.write({
    ...item('shop-1', { title: 'Drop repeated <b>webhooks</b>', status: 'in_progress' }),
    ...item('shop-2', {
      title: 'Send dunning e-mails',
      status: 'blocked',
      acceptance_criteria: 'shop-1 is done',
      dependencies: [{ id: 'shop-1', kind: 'blocked_by' }],
    }),
  });

  await expect(inNavigation).toBeVisible();
  await page.getByLabel('Show').selectOption('blocked');
  const items = page.getByRole('list', { name: 'Items' }).getByRole('button');
  await expect(items).toHaveCount(1);
  await items.click();
  const blocker = page.getByRole('list', { name: 'Graph' }).getByRole('button', { name: /Blocks shop-2/ });
  await expect(blocker).toContainText('Drop repeated <b>webhooks</b>');
  await expect(page.getByRole('list', { name: 'Criteria' })).toContainText('shop-1 is done');
  await expect(page.getByRole('region', { name: 'Handoff' })).toContainText('shop-2 waits for shop-1');
  await page.getByRole('button', { name: 'Copy the handoff' }).click();
  await expect(page.getByRole('button', { name: 'Copied' })).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(
    repo.run(['work', 'handoff', '--id', 'shop-2', '--preview']).stdout,
  );
  await expectWellMade(page);

  await blocker.click();
  await page.reload();
  await expect(page.getByRole('heading', { name: 'Drop repeated <b>webhooks</b>' })).toBeVisible();
  await page.getByRole('tab', { name: 'Changes' }).click();
  await expect(page.getByRole('list', { name: 'Changes' }).getByRole('listitem').first()).toContainText(
    'waits for shop-1',
  );
  await expectWellMade(page);
});

test('each figure opens its items, and the filter shows its count whole', async ({ page, repo }) => {
  repo.write({
    ...item('shop-1', { title: 'Drop repeated webhooks', status: 'open' }),
    ...item('shop-2', { title: 'Send dunning e-mails', status: 'closed' }),
    ...item('shop-3', { title: 'Round invoices', status: 'closed' }),
  });
  await open(page, repo, '/work?tab=changes&q=dunning');
  await page.getByRole('link', { name: '1 closed' }).click();
  await expect(page.getByRole('list', { name: 'Items' }).getByRole('button')).toHaveText([/Send dunning e-mails/]);
  const squeezedBy = await page.getByLabel('Show').evaluate((select: HTMLElement) => {
    const shown = select.offsetWidth;
    select.style.position = 'absolute';
    return select.offsetWidth - shown;
  });
  expect(squeezedBy).toBe(0);
});

test('an item that waits for one that the tracker lacks says so', async ({ page, repo }) => {
  repo.write(
    item('shop-1', { title: 'Round invoices', status: 'open', dependencies: [{ id: 'shop-9', kind: 'blocked_by' }] }),
  );
  await open(page, repo, '/work');
  await expect(page.getByText('What it waits for is not in the tracker.')).toBeVisible();
});

test('an open item that waits is badged as its filter is named, and its headings are text', async ({ page, repo }) => {
  repo.write({
    ...item('shop-1', { title: 'Drop repeated webhooks', status: 'open' }),
    ...item('shop-2', {
      title: 'Send dunning e-mails',
      status: 'open',
      description: '## Why <i>now</i>\nSee #12.\n```sh\n# a comment\n```',
      dependencies: [{ id: 'shop-1', kind: 'blocked_by' }],
    }),
  });
  await open(page, repo, '/work?view=blocked');
  await expect(page.getByRole('list', { name: 'Items' }).getByRole('button')).toHaveText([/open blocked/]);
  const about = page.getByRole('region', { name: 'Send dunning e-mails' });
  await expect(about.locator('strong')).toHaveText('Why <i>now</i>');
  await expect(about).toContainText(/See #12\.\s*# a comment/);
});
