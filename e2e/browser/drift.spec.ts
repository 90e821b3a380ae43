import { expect, expectWellMade, hook, open, test } from './fixtures';

test('a file is renamed with git, the rename is followed from the Drift page, and the .ctx is corrected', async ({
  page,
  repo,
}) => {
  await open(page, repo, '/drift');
  await expect(page.getByText('Memory agrees with the code')).toBeVisible();
  repo.git('mv', 'src/billing/invoice.ts', 'src/billing/bill.ts');
  await expect(page.getByRole('list', { name: 'Findings' })).toContainText('Renamed');
  await expect(page.getByRole('link', { name: 'Drift 1' })).toBeVisible();
  await expectWellMade(page);
  await page.getByRole('link', { name: /^src\/billing\/.ctx:/ }).click();
  await expect(page.getByRole('note')).toContainText('was renamed to src/billing/bill.ts');
  await page.getByRole('link', { name: 'Correct it in Drift' }).click();
  await page.getByRole('button', { name: 'Follow the rename' }).click();
  await expect(page.getByText('Memory agrees with the code')).toBeVisible();
  await page.getByRole('button', { name: 'Check every source' }).click();
  await expect(page).not.toHaveURL(/path=/);
  expect(repo.read('src/billing/.ctx')).toContain('  - path: bill.ts\n    why: Adds up invoice lines.\n');
});

test('a new finding leaves the open one in place, and both are retired together', async ({ page, repo }) => {
  repo.git('rm', '--quiet', 'src/billing/invoice.ts');
  await open(page, repo.commit('Remove invoices'), '/drift');
  await expect(page.getByText('src/billing/invoice.ts was deleted.')).toBeVisible();
  repo.git('rm', '--quiet', 'src/auth/login.ts');
  const rows = page.getByRole('list', { name: 'Findings' }).getByRole('button');
  await expect(rows).toContainText(['src/auth/.ctx', 'src/billing/.ctx']);
  await expect(rows.last()).toHaveAttribute('aria-current', 'true');
  await page.getByLabel('Select all').check();
  await page.getByRole('button', { name: 'Retire (2)' }).click();
  await expect(page.getByText('2 findings resolved')).toBeVisible();
  expect(repo.json('search', 'cookie', 'adds').results.filter(({ section }) => section === 'key_files')).toEqual([]);
});

test('on a phone a pick scrolls to its finding, whose commit leads to its session; a held key retires one', async ({
  page,
  repo,
}) => {
  repo.json('hooks', 'init');
  hook(repo, 'UserPromptSubmit', { prompt: 'Drop what is unused' });
  hook(repo, 'PostToolUse', { tool_name: 'Edit', tool_input: { file_path: repo.path('src/billing/invoice.ts') } });
  repo.git('rm', '--quiet', 'src/billing/invoice.ts', 'src/auth/login.ts');
  await page.setViewportSize({ width: 390, height: 500 });
  await open(page, repo.commit('Remove both'), '/drift');
  const rows = page.getByRole('list', { name: 'Findings' }).getByRole('button');
  await expect(page.getByRole('link', { name: 'Remove both' })).toBeVisible();
  await rows.last().click();
  await expect(page.getByText('src/billing/invoice.ts was deleted.')).toBeInViewport();

  await page.keyboard.down('x');
  await expect(rows).toHaveCount(1);
  await expect(page.getByRole('button', { name: 'Retire' })).toBeEnabled();
  await page.keyboard.down('x');
  await page.getByRole('link', { name: 'Remove both' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Drop what is unused');
  expect(repo.git('status', '--porcelain', '--', ':!.ctxl/history')).toBe(' M src/billing/.ctx');
});

test('a line of AGENTS.md leads from the Rules page to its finding, and is reworded there', async ({ page, repo }) => {
  repo.commit('Rules', { 'AGENTS.md': '# Shop\n\n- Shared helpers live in `src/common/`.\n- Keep it small.\n' });
  await open(page, repo, '/rules');
  await page.getByRole('button', { name: /Shared helpers.*Folder is gone/ }).click();
  await page.getByRole('link', { name: 'Correct it in Drift' }).click();
  await expect(page.getByText('What “Remove the line” changes')).toBeVisible();
  await expectWellMade(page);
  await page.keyboard.press('e');
  await page.getByLabel('New wording').fill('Shared helpers live in `src/billing/`.');
  await page.getByRole('button', { name: 'Save to the file' }).click();
  await expect(page.getByText('Memory agrees with the code')).toBeVisible();
  expect(repo.read('AGENTS.md')).toBe('# Shop\n\n- Shared helpers live in `src/billing/`.\n- Keep it small.\n');
});

test('a wording outlasts its finding, and is not offered again once it is saved', async ({ page, repo }) => {
  const mail = '- Mail is in `src/mail/`.\n';
  await open(page, repo.commit('Rules', { 'AGENTS.md': `- Rates are in \`src/rates/\`.\n${mail}` }), '/drift');
  const [rows, wording] = [
    page.getByRole('list', { name: 'Findings' }).getByRole('button'),
    page.getByLabel('New wording'),
  ];
  await page.getByRole('button', { name: /^Reword/ }).click();
  await wording.fill('Rates are fi');
  repo.write({ 'AGENTS.md': mail });
  await expect(page.getByRole('note')).toContainText('went away while you were typing');
  await page.keyboard.type('xed.');
  await expect(wording).toHaveValue('Rates are fixed.');
  expect(repo.read('AGENTS.md')).toBe(mail);

  await page.getByRole('button', { name: 'Cancel' }).click();
  await page.getByRole('button', { name: /^Reword/ }).click();
  await wording.fill('Mail is sent at night.');
  await page.getByRole('button', { name: 'Save to the file' }).click();
  await expect(page.getByText('Memory agrees with the code')).toBeVisible();
  await page.getByRole('button', { name: 'Undo', exact: true }).click();
  await expect(page.getByRole('button', { name: /^Remove the line/ })).toBeVisible();
  await open(page, repo, '/drift?offset=50');
  await expect(rows).toHaveCount(1);
});

test('a key acts on the row that j marked, and removing, muting and dismissing can be undone', async ({
  page,
  repo,
}) => {
  const text = '- Rates are in `src/rates/`.\n- Mail is in `src/mail/`.\n';
  await open(page, repo.commit('Rules', { '.cursorrules': text }), '/drift');
  const rows = page.getByRole('list', { name: 'Findings' }).getByRole('button');
  await expect(rows).toHaveCount(2);
  for (const key of ['j', 'j', 'x']) await page.keyboard.press(key);
  await expect(rows).toHaveCount(1);
  expect(repo.read('.cursorrules')).toBe('- Rates are in `src/rates/`.\n');
  for (const next of [/^Mute/, /^Dismiss/, null]) {
    await page.getByRole('button', { name: 'Undo', exact: true }).click();
    await expect(rows).toHaveCount(2);
    if (!next) break;
    await page.getByRole('button', { name: next }).click();
    await expect(rows).toHaveCount(1);
  }
  expect(repo.read('.cursorrules')).toBe(text);
  await page.getByRole('button', { name: /^Dismiss/ }).click();
  await page.getByLabel('Only dismissed (1)').click();
  await page.getByRole('button', { name: /^Restore/ }).click();
  await expect(page.getByText('1 finding restored')).toBeVisible();

  repo.write({ '.cursorrules': '', 'CLAUDE.md': text });
  await page.getByLabel(/^Only dismissed/).click();
  await expect(page.getByText(/Still loaded by Claude Code/)).toBeVisible();
  await expect(page.getByRole('button', { name: /^Mute/ })).toHaveCount(0);
});

test("the Map shows use by folder, and a folder's effective context", async ({ page, repo }) => {
  repo.write({
    '.ctx': 'contracts: [{ name: money, content: Prices are in cents. }]\ngotchas: [Invoices print in black.]\n',
    'src/.ctx': 'summary: The whole shop.\n',
  });
  const { context_receipt, pack } = repo.json('inject', '--request', 'terraform');
  const { id } = pack.items.find(({ content }) => content.includes('Terraform'));
  repo.json('usage', '--receipt', context_receipt.receipt_id, '--cite', id);
  await open(page, repo, '/map');
  await expect(page.getByRole('button', { name: /^infra.*100% used/ })).toBeVisible();
  await page.getByRole('button', { name: /^src\/auth.*not served/ }).click();
  await page.getByRole('tab', { name: 'Effective' }).click();
  const facts = page.getByRole('list', { name: 'Facts' }).getByRole('listitem');
  await expect(facts.filter({ hasText: 'Prices are in cents' })).toContainText('from .ctx');
  await expect(facts.filter({ hasText: 'The whole shop' })).toContainText('Overridden');
  // No agent gets it for these files.
  await expect(facts.filter({ hasText: 'Invoices print' })).toHaveCount(0);
  await expectWellMade(page);
  await page.getByRole('button', { name: 'Links' }).click();
  await expect(page.getByTitle('src/auth/.ctx. Inherits from src/.ctx.')).toBeVisible();
  await page.getByRole('button', { name: 'Table' }).click();
  await page.getByRole('button', { name: 'src/', exact: true }).click();
  await expect(page.getByRole('rowheader', { name: /^billing/ })).toBeVisible();
});
