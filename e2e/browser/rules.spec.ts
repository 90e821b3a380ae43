import { ClaudeTranscript } from '#testing/transcripts';
import { expect, expectWellMade, goTo, hook, open, test } from './fixtures';

const RULES = `# Shop

## Commits

- Run \`make lint\` before committing.
- Keep <img src=x> out of the way of people.
`;

test('an imported session shows a broken rule, which leads to the action that broke it', async ({ page, repo }) => {
  const files = { 'CLAUDE.md': RULES.replace('\n\n## Commits\n', '\nThis is a shop.\n## Commits\n') };
  repo.write(files);
  const begin = (prompt: string) =>
    new ClaudeTranscript(repo).instructions(files).prompt(prompt).edit('src/billing/invoice.ts');
  begin('Round the totals').run('make lint').run('git commit -am Round').save();
  begin('Add tax lines').run('git commit -am Tax').raw('{"type": "cut sh').say('Done', 'end_turn').save();

  await open(page, repo, '/rules?source=CLAUDE.md');
  await page.getByRole('button', { name: 'Import 2 past sessions' }).click();
  await page.getByText('1 transcript could not be read whole').click();
  await expect(page.getByRole('list', { name: 'Skipped' })).toContainText('cut short');
  await expect(page.getByRole('heading', { name: 'Broken 1 of 2 times' })).toBeVisible();
  await goTo(page, 'Overview');
  await page.getByRole('link', { name: '1 rule that can be checked' }).click();
  await expect(page.getByRole('list', { name: 'Rules' }).locator('[data-row]')).toHaveText([/make lint/]);
  await page.getByRole('link', { name: /^CLAUDE.md:/ }).click();
  await expect(page.getByRole('region', { name: 'What the agent reads' })).toContainText('Broken 1 of 2');
  await goTo(page, 'Overview');
  const broken = page.getByRole('region', { name: 'Broken most' }).getByRole('link', { name: /make lint/ });
  await expect(broken).toContainText('1 of 2');
  await expectWellMade(page);

  await broken.click();
  const rule = page.getByRole('list', { name: 'Rules' }).getByRole('button', { name: /make lint/ });
  await expect(rule).toContainText('Broken 1 of 2');
  await page.getByRole('button', { name: 'Not a break' }).click();
  await expect(rule).toContainText('Followed 1 of 1');
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(rule).toContainText('Broken 1 of 2');
  await expectWellMade(page);

  await page
    .getByRole('list', { name: 'Breaks' })
    .getByRole('link', { name: /Add tax lines/ })
    .click();
  const action = page.getByRole('list', { name: 'Events' }).locator('[aria-current=true]');
  await expect(action).toContainText(/git commit -am Tax.*Broke CLAUDE.md:5/);
  await expect(page.getByRole('region', { name: 'Broken here' })).toContainText('make lint');
  await expectWellMade(page);

  await goTo(page, 'Sessions');
  await page.getByLabel('Breaks').selectOption('Broke a rule');
  await expect(page.getByRole('list', { name: 'Sessions' }).getByRole('listitem')).toHaveText([/Add tax.*1 break/]);
});

test('without sessions a file is browsed with no statuses, and its checks can be set', async ({ page, repo }) => {
  repo.write({ 'CLAUDE.md': RULES });
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
  await open(page, repo, '/rules?source=CLAUDE.md');
  const rules = page.getByRole('list', { name: 'Rules' });
  await expect(rules).toContainText('Keep <img src=x> out');
  await expect(page.getByRole('main')).not.toContainText(/Never came up|Cannot tell/);

  await press('That is right');
  await expect(page.getByRole('heading', { name: 'Check, confirmed' })).toBeVisible();
  expect(repo.read('.ctxl/checks.yaml')).toContain('on_break: remind');
  await press('Turn off');
  await expect(page.getByRole('heading', { name: 'Check turned off' })).toBeVisible();
  await press('Reset');
  await expect(page.getByRole('heading', { name: 'Check, read from the text' })).toBeVisible();

  await rules.getByRole('button', { name: /out of the way/ }).click();
  await press('Write a check');
  await page.getByLabel('Kind of check').selectOption('Files are not to be edited');
  await page.getByLabel('Files', { exact: true }).fill('x'.repeat(5000));
  await press('Save');
  await expect(page.getByRole('form', { name: 'Check' }).getByRole('alert')).toContainText('never_edit');
  await page.getByLabel('Files', { exact: true }).fill('infra/**\n');
  await page.reload();
  await expect(page.getByRole('form', { name: 'Check' })).toBeVisible();
  await expectWellMade(page);
  await press('Save');
  await expect(page.getByText('The agent does not edit infra/**.')).toBeVisible();
});

test('a rule is set to block, and shows its reminders and blocked attempts', async ({ page, repo }) => {
  repo.write({ 'CLAUDE.md': RULES });
  const run = (event: string, command: string) => hook(repo, event, { tool_name: 'Bash', tool_input: { command } });
  hook(repo, 'SessionStart');
  run('PostToolUse', 'sed -i s/a/b/ src/billing/invoice.ts; git commit -am Round');
  run('PostToolUse', 'make lint');
  await open(page, repo, '/rules?source=CLAUDE.md');
  await expect(page.getByText('The agent put it right after 1 of 1 reminder.')).toBeVisible();
  await page.getByRole('button', { name: 'Block', exact: true }).click();
  await expect(page.getByRole('button', { name: 'Block', pressed: true })).toBeVisible();

  expect(run('PreToolUse', 'sed -i s/b/c/ src/billing/invoice.ts; git commit -am Tax')).toContain('"deny"');
  await page.getByText('1 attempt blocked').click();
  await expect(page.getByRole('list', { name: 'Blocked attempts' })).toContainText('git commit -am Tax');
  await expectWellMade(page);
});

test('a proposed check is reviewed with what it would have flagged', async ({ page, repo }) => {
  repo.write({ 'CLAUDE.md': RULES });
  hook(repo, 'SessionStart');
  hook(repo, 'PostToolUse', { tool_name: 'Edit', tool_input: { file_path: 'src/billing/invoice.ts' } });
  const [{ key }] = JSON.parse(repo.run(['checks', 'draft', 'CLAUDE.md', '--json']).stdout).rules;
  repo.run(['checks', 'propose', '-'], { input: JSON.stringify({ key, check: { never_edit: 'src/billing/' } }) });
  await open(page, repo, '/proposals');
  const card = page.getByRole('region', { name: 'Proposed checks' });
  await expect(card).toContainText(/Keep <img src=x>.*would have flagged 1 of 1 action.*invoice.ts was edited/);
  await expectWellMade(page);
  await card.getByRole('button', { name: 'Apply check' }).click();
  await expect(card).toContainText('Saved in .ctxl/checks.yaml');
  expect(repo.read('.ctxl/checks.yaml')).toContain('never_edit');
  await card.getByRole('button', { name: 'Take back' }).click();
  await expect(card.getByRole('button', { name: 'Apply check' })).toBeVisible();
  expect(repo.read('.ctxl/checks.yaml')).not.toContain('never_edit');
});

test('the next page of a file with thousands of rules starts at its top', async ({ page, repo }) => {
  repo.write({ 'CLAUDE.md': Array.from({ length: 3000 }, (_, n) => `- Shelf ${n + 1} holds spare parts.\n`).join('') });
  await open(page, repo, '/rules?source=CLAUDE.md');
  await expect(page.getByText('1–400 of 3,000')).toBeVisible();
  await page.getByText('Shelf 400 holds').scrollIntoViewIfNeeded();
  await page.getByRole('button', { name: 'Next' }).click();
  await expect(page.getByText('Shelf 401 holds')).toBeInViewport();
});
