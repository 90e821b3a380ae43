import type { Page } from '@playwright/test';
import type { Checkout } from '#testing/checkout';
import { ClaudeTranscript } from '#testing/transcripts';
import { expect, expectWellMade, goTo, open, test } from './fixtures';

const TOP = `# Shop

## Commits

- Run \`make lint\` before committing.
- Keep each one small.
- Say why in its message.
`;
const BILLING = `## Invoices

- \`src/invoices/total.ts\` adds up the lines of an invoice, and rounds half to even on the total alone, after any discount.
- \`src/invoices/credit.ts\` makes a credit note, which is an invoice with negative lines and the number of the one it corrects.
- Seats that are added in the middle of a month are charged by the day, and those removed are credited in the next month.
- The number of an invoice starts with its year, and the numbers of one year have to follow each other in one unbroken run.
`;
const RULES = `${TOP}\n${BILLING}`;

function play(repo: Checkout, count: number, work: (session: ClaudeTranscript) => ClaudeTranscript) {
  for (let done = 0; done < count; done++)
    work(new ClaudeTranscript(repo).instructions({ 'CLAUDE.md': RULES }).prompt('Go on')).save();
}

const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).click();
const diffOf = (page: Page) => page.getByRole('region', { name: 'Diff' });

test('a broken rule is reworded, in its copy too, and its chart marks the change', async ({ page, repo }) => {
  repo.write({ 'CLAUDE.md': RULES, 'GEMINI.md': `${RULES}- Use the sandbox.\n` });
  play(repo, 3, (session) => session.edit('src/billing/invoice.ts').run('git commit -am Round'));
  repo.run(['sessions', 'import']);
  await open(page, repo);
  const suggestion = page.getByRole('listitem').filter({ hasText: 'Reword or enforce' });
  await suggestion.getByRole('button', { name: 'Review' }).click();
  await expect(diffOf(page)).toContainText('on_break: block');
  await press(page, 'Reword instead');

  const wording = 'No commit without it: always run `make lint` before committing.';
  await page.getByLabel('Wording').fill(wording);
  await page.reload();
  await expect(page.getByLabel('Wording')).toHaveValue(wording);
  await page.keyboard.press('Escape');
  await press(page, 'Continue');
  await page.getByLabel('Also change GEMINI.md').check();
  await expect(diffOf(page).getByRole('heading')).toHaveText(['CLAUDE.md', 'GEMINI.md']);
  await expectWellMade(page);
  expect(repo.read('CLAUDE.md')).toBe(RULES);
  await press(page, 'Apply');

  const rule = page.getByRole('list', { name: 'Rules' }).locator('[aria-current=true]');
  await expect(rule).toContainText(/No commit without it.*Broken 3 of 3/);
  await expect(page.getByText('reworded', { exact: true })).toBeVisible();
  expect(repo.read('CLAUDE.md')).toBe(RULES.replace('Run `make lint` before committing.', wording));
  expect(repo.read('GEMINI.md')).toContain(wording);
  await press(page, 'Undo');
  await expect(rule).not.toContainText('No commit without it');
  expect([repo.read('CLAUDE.md'), repo.read('GEMINI.md')]).toEqual([RULES, `${RULES}- Use the sandbox.\n`]);
  await expect.poll(() => repo.json('proposals', '--status', 'pending').total).toBe(0);

  await press(page, 'GEMINI.md is a copy that differs in 1 line');
  await expect(diffOf(page)).toContainText('+- Use the sandbox.');
});

test('a section is moved from its card, after the suggestion was dismissed and restored', async ({ page, repo }) => {
  repo.write({ 'CLAUDE.md': RULES, 'src/invoices/total.ts': '', 'src/invoices/credit.ts': '' });
  play(repo, 3, (session) => session.read('src/invoices/total.ts').edit('src/invoices/total.ts'));
  play(repo, 5, (session) => session.run('git stash').prompt('Do not stash, other worktrees share it.'));
  repo.run(['sessions', 'import']);
  await open(page, repo);
  const move = page.getByRole('listitem').filter({ hasText: 'Move “Invoices”' });
  await expect(move).toContainText('in 5 of 8 sessions');
  await move.getByRole('button', { name: 'Dismiss' }).click();
  await press(page, 'Dismissed 1');
  await press(page, 'Restore');
  await expect(move.getByRole('button', { name: 'Review' })).toBeVisible();

  await goTo(page, 'Rules');
  await page.getByLabel('File').selectOption('CLAUDE.md');
  const heading = page.getByRole('listitem').filter({ has: page.getByRole('heading', { name: 'Invoices' }) });
  await expect(heading).toContainText(/^9Invoices.*came up in 3 of 8 sessions.*reached all 3 in time/);
  await expectWellMade(page);
  await press(page, 'Move it…');
  await expect(diffOf(page)).toContainText('src/invoices/CLAUDE.md (new)');
  await press(page, 'Apply');
  await expect(heading).toHaveCount(0);
  expect(repo.read('CLAUDE.md')).toBe(TOP);
  expect(repo.read('src/invoices/CLAUDE.md')).toContain('makes a credit note');
  await press(page, 'Undo');
  await expect(page.getByRole('button', { name: 'Move it…' })).toBeVisible();
  expect(repo.read('CLAUDE.md')).toBe(RULES);
  await press(page, 'Move it…');
  await press(page, 'Apply');
  await expect(heading).toHaveCount(0);

  await goTo(page, 'Overview');
  await press(page, 'Write a rule');
  await expect(page.getByRole('list', { name: 'What people said' }).getByRole('listitem')).toHaveCount(5);
  await page.getByLabel('The rule', { exact: true }).fill('Never run `git stash`.');
  await expect(diffOf(page)).toContainText('+- Never run `git stash`.');
  await expectWellMade(page);
  await press(page, 'Apply');
  await expect(page.getByText('Changed CLAUDE.md.')).toBeVisible();
  expect(repo.read('CLAUDE.md')).toContain('- Never run `git stash`.');
});

test('What to change says that it is loading', async ({ page, repo }) => {
  repo.write({ 'CLAUDE.md': RULES });
  play(repo, 1, (session) => session.read('src/billing/invoice.ts'));
  repo.run(['sessions', 'import']);
  const card = page.getByRole('region', { name: 'What to change' });
  const shown = () => card.getByText('Reading past sessions').waitFor();
  await page.route(/\/suggestions(\?|$)/, (route) => shown().then(() => route.continue()), { times: 1 });
  await open(page, repo);
  await expect(card).toContainText('Nothing now');
});

test('rules and sections are added, moved and removed, in Markdown and in a .ctx', async ({ page, repo }) => {
  repo.write({
    'CLAUDE.md': RULES,
    'docs/guide/start.md': '',
    'docs/.ctx': 'gotchas:\n  - Pages build slowly.\n  - Links are checked.\n',
  });
  const apply = async (shown: string) => {
    await expect(diffOf(page)).toContainText(shown);
    await press(page, 'Apply');
    await expect(page.getByRole('dialog')).toHaveCount(0);
  };
  await open(page, repo, '/rules?source=CLAUDE.md');
  await press(page, 'Edit the section Commits');
  await page.getByLabel('The new rule').fill('Sign it.\n# Everything else');
  await expect(page.getByRole('dialog').getByRole('alert')).toBeVisible();
  await page.getByLabel('The new rule').fill('Sign it.');
  await apply('+- Sign it.');
  await press(page, 'Edit the section Invoices');
  await press(page, 'Move');
  await page.getByLabel('To the file').fill('.claude/rules/invoices.md');
  await page.getByLabel('Loaded only with').fill('src/invoices/**');
  await apply('src/invoices/**');
  expect(repo.read('CLAUDE.md')).toBe(`${TOP}- Sign it.\n`);

  await page.getByLabel('File').selectOption('docs/.ctx');
  await page.getByRole('button', { name: /Pages build slowly/ }).click();
  await press(page, 'Edit');
  await page.getByLabel('Wording').fill('Pages build in a minute.');
  await apply('in a minute');
  await expect(page.locator('[data-row][aria-current=true]')).toContainText('in a minute');
  await expect(page.getByRole('link', { name: /^docs\/\.ctx:/ })).toBeVisible();
  await press(page, 'Edit');
  await press(page, 'Move');
  await page.getByLabel('To the file').fill('docs/guide');
  await apply('docs/guide/.ctx (new)');
  expect(repo.read('docs/guide/.ctx')).toContain('Pages build in a minute.');
  await expect(page.locator('[data-row]')).toHaveText([/Links are checked/]);
  await press(page, 'Remove');
  await apply('-  - Links are checked.');
  await expect(page.getByText('This file holds no rules')).toBeVisible();
});
