import { gzipSync } from 'node:zlib';
import type { Page } from '@playwright/test';
import { Checkout } from '#testing/checkout';
import { cleanUp } from '#testing/sandbox';
import { SHOP } from '#testing/shop';
import { expect, expectLoaded, expectWellMade, goTo, signIn, test, visitEveryPage } from './fixtures';

// These tests write nothing, so they share one demo and one daemon, in one worker.
test.describe.configure({ mode: 'default' });

let shop: Checkout;
let link: string;

test.beforeAll(() => {
  shop = new Checkout().init(SHOP);
  shop.json('validate');
  link = new Checkout(shop.json('demo', '--no-serve').path, shop.home).serve().link;
});
test.afterAll(cleanUp);

const title = (page: Page) => page.getByRole('heading', { level: 1 });

test('every page is well made, with no request that fails, and j reaches its rows', async ({ page }) => {
  test.slow();
  const failed: string[] = [];
  page.on('response', (response) => response.status() >= 400 && failed.push(response.url()));
  await signIn(page, link);
  await visitEveryPage(page, async (name) => {
    await expectWellMade(page);
    if (['Playground', 'Config'].includes(name)) return;
    await page.keyboard.press('j');
    await expect(page.locator('[data-row]:focus'), name).toHaveCount(1);
    if (!['Conflicts', 'Sessions', 'Overview'].includes(name)) return;
    const list = await title(page).innerText();
    await page.keyboard.press('Enter');
    await expect(title(page)).not.toHaveText(list);
    await expectWellMade(page);
  });
  expect(failed).toEqual([]);
});

test('the scripts and styles of the first load are under 200 kB gzipped, and everything comes from the daemon', async ({
  page,
}) => {
  const origins = new Set<string>();
  const sizes: Promise<number>[] = [];
  page.on('request', (request) => origins.add(new URL(request.url()).origin));
  page.on('response', (response) => {
    if (['document', 'script', 'stylesheet'].includes(response.request().resourceType()))
      sizes.push(response.body().then((body) => gzipSync(body).length));
  });
  await signIn(page, link);
  await expect(page.getByRole('region', { name: 'Broken most' }).getByRole('listitem')).toHaveCount(3);
  const bytes = (await Promise.all(sizes)).reduce((sum, size) => sum + size);
  expect(bytes).toBeLessThan(200_000);
  expect([...origins]).toEqual([new URL(link).origin]);
});

test('search takes every letter typed after ⌘K, and opens a page or a fact', async ({ page }) => {
  await signIn(page, link, '/proposals');
  await expect(page.getByRole('button', { name: /^Apply/ })).toBeVisible();
  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type('map');
  await expect(page.getByRole('dialog').getByRole('combobox')).toHaveValue('map');
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(/\/map\?/);

  await page.keyboard.press('/');
  await page.keyboard.type('single-use');
  await expect(page.getByRole('option', { selected: true, name: /single-use.*\.ctx:/ })).toBeVisible();
  await expectWellMade(page);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('region', { name: 'In its source' })).toContainText('single-use');
});

test('a selection survives back, forward and being pasted into another tab', async ({ page, context }) => {
  await signIn(page, link);
  for (const name of ['Proposals', 'Drift', 'Timeline', 'Work']) {
    await goTo(page, name);
    const selected = 'main [data-row][aria-current=true]';
    const rows = page.locator('main [data-row][aria-current]');
    await rows.nth(1).click();
    await expect(rows.nth(1)).toHaveAttribute('aria-current', 'true');
    await rows.nth(0).click();
    await expect(rows.nth(0)).toHaveAttribute('aria-current', 'true');
    await page.goBack();
    await expect(rows.nth(1), name).toHaveAttribute('aria-current', 'true');
    const [address, text] = [page.url(), await page.locator(selected).innerText()];
    await page.goForward();
    await expect(rows.nth(0), name).toHaveAttribute('aria-current', 'true');

    const tab = await context.newPage();
    await tab.goto(address);
    await expect(tab.locator(selected), name).toContainText(text.split('\n')[0] ?? '');
    await tab.close();
  }
});

test('each repository keeps its own pages and its own typed text', async ({ page }) => {
  await signIn(page, link, '/map?picked=src/auth');
  await expect(page.getByText('Demo data')).toBeVisible();
  await page.getByRole('button', { name: 'Propose a fact' }).click();
  await page.keyboard.type('Half a thought');

  await page.getByLabel('Repository', { exact: true }).selectOption({ label: `shop · main · ${shop.root}` });
  await expect(title(page)).toHaveText('No session has been recorded yet');
  await expect(page.getByText('Demo data')).toHaveCount(0);
  await goTo(page, 'Map');
  await page.getByRole('button', { name: /^src\/auth/ }).click();
  await expect(page.getByRole('list', { name: 'Facts' })).toContainText('Five wrong passwords');
  await expect(page.getByRole('button', { name: 'Propose a fact' })).toBeVisible();

  for (let step = 0; step < 3; step++) await page.goBack();
  await page.reload();
  await expect(page.getByLabel('New fact')).toHaveValue('Half a thought');
});

test('text too long for the address survives a reload', async ({ page }) => {
  const text = 'Refresh fails when two tabs renew at once. '.repeat(200);
  await signIn(page, link, '/playground');
  await page.getByLabel('Request').fill(text);
  await expect(page.getByRole('list', { name: 'Served facts' })).toBeVisible();
  await page.reload();
  await expectLoaded(page);
  await expect(page.getByRole('textbox', { name: 'Request' })).toHaveValue(text);
});
