import { expect, expectWellMade, hook, open, test } from './fixtures';

test("an agent's session fills in live, from the real hook", async ({ page, repo }) => {
  await open(page, repo, '/sessions');
  await expect(page.getByText('ctxkit install claude')).toBeVisible();
  hook(repo, 'SessionStart', { source: 'startup' });
  hook(repo, 'UserPromptSubmit', { prompt: 'Fix how invoices round' });
  await page.getByRole('link', { name: /Fix how invoices round/ }).click();
  const fact = page.getByRole('list', { name: 'Served facts' }).getByRole('listitem').filter({ hasText: 'Adds up' });
  await expect(fact).toContainText('No evidence');

  hook(repo, 'PostToolUse', {
    tool_name: 'Edit',
    tool_use_id: 't1',
    tool_input: { file_path: repo.path('src/billing/invoice.ts') },
    tool_response: {},
  });
  hook(repo, 'PostToolUseFailure', {
    tool_name: 'Bash',
    tool_use_id: 't2',
    tool_input: { command: 'make check' },
    error: 'Exit code 2',
  });
  await expect(fact).toContainText('File edited');
  const events = page.getByRole('list', { name: 'Events' });
  await expect(events.getByRole('button', { name: /^Edit/ })).toContainText('Evidence for 1 fact');
  await events.getByRole('button', { name: /make check/ }).click();
  await page.reload();
  await expect(page.getByRole('region', { name: 'Run' })).toContainText('Failed, exit 2');
  await expectWellMade(page);

  await page.getByRole('link', { name: 'Activity' }).click();
  await page.getByLabel('Kind of event').selectOption('Failures');
  await expect(events.getByRole('listitem')).toHaveText([/make check/]);
  await expectWellMade(page);
});
