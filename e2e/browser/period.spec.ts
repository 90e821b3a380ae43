import { ClaudeTranscript } from '#testing/transcripts';
import { expect, expectWellMade, goTo, hook, open, test } from './fixtures';

test.use({ timezoneId: 'Asia/Tokyo', locale: 'en-US' });

test('one period, in the viewer’s days, holds across pages, and an empty one offers the latest', async ({
  page,
  repo,
}) => {
  const rules = { 'CLAUDE.md': '- Never run `npm install`.\n' };
  repo.write(rules);
  // In Tokyo the first is on the day before the second, and in UTC both are on one day.
  const day = '2026-03-02';
  for (const [time, prompt] of [
    ['14:00', 'Late work'],
    ['16:00', 'Early work'],
  ])
    new ClaudeTranscript(repo, { at: `${day}T${time}:00Z` })
      .instructions(rules)
      .prompt(prompt)
      .run('npm install')
      .save();
  repo.json('sessions', 'import');

  await open(page, repo, '/?dates=2020-01-01');
  await page.getByRole('button', { name: /^Show the latest/ }).click();
  await expect(page.getByRole('region', { name: 'Broken most' })).toContainText('1 of 1');
  await page.getByRole('link', { name: '1 session', exact: true }).click();
  const sessions = page.getByRole('list', { name: 'Sessions' }).getByRole('listitem');
  await expect(sessions).toHaveText([/Early work/]);

  await page.getByLabel('Period').selectOption('Choose dates…');
  await page.getByLabel('From').fill(day);
  await page.getByLabel('To', { exact: true }).fill('');
  await page.getByLabel('From').press('Enter');
  await expect(sessions).toHaveText([/Late work/]);
  await expectWellMade(page);

  // A page that has no period hands it on.
  await goTo(page, 'Proposals');
  await goTo(page, 'Receipts');
  await page.reload();
  await expect(page.getByRole('list', { name: 'Receipts' }).getByRole('listitem')).toHaveText([/Late work/]);
  await goTo(page, 'Activity');
  await page.getByRole('link', { name: '1 prompt' }).click();
  await expect(page.getByRole('list', { name: 'Events' }).getByRole('listitem')).toHaveText([/Late work/]);
  await page.getByLabel('Period').selectOption('All time');
  await expect(page.getByRole('link', { name: '2 prompts' })).toBeVisible();
});

test('a miss leads from the Overview to its edit, and each event shows what is its own', async ({ page, repo }) => {
  const long = `Fix how invoices round. ${'Mind every cent. '.repeat(40)}That is all.`;
  const label = /(f-\w+)[^\\]*half to even/.exec(hook(repo, 'UserPromptSubmit', { prompt: long }))[1];
  hook(repo, 'UserPromptSubmit', { prompt: 'terraform state' });
  const edit = { tool_name: 'Edit', tool_use_id: 't1', tool_input: { file_path: repo.path('src/auth/login.ts') } };
  hook(repo, 'PostToolUse', { ...edit, tool_response: {} });
  hook(repo, 'Stop', { last_assistant_message: `Kept to ${label}. ${'It is done. '.repeat(40)}Goodbye.` });

  await open(page, repo);
  await page.getByRole('link', { name: /served and never used/ }).click();
  await expect(page.getByRole('list', { name: 'Facts' })).toContainText('sets the cookie lifetime');
  await expectWellMade(page);
  await page.getByRole('link', { name: /^\d+ missed$/ }).click();
  await page.getByRole('link', { name: 'Missed in 1 session' }).first().click();
  await page.getByRole('list', { name: 'Misses' }).getByRole('link').click();
  const card = (name: string) => page.getByRole('region', { name, exact: true });
  await expect(card('Missed here')).toContainText(/Served too late.*src\/auth\/login\.ts/);

  await page.getByLabel('Show', { exact: true }).selectOption('Prompts and answers (3)');
  await expect(card('Prompt')).toContainText(long);
  await page.getByRole('list', { name: 'Events' }).getByRole('button').last().click();
  await expect(card('Answer')).toContainText('Goodbye.');
  await expect(card('Evidence for')).toContainText(/Cited.*half to even/);
  await expect(card('Receipt')).toHaveCount(0);
  await expectWellMade(page);
});
