import { expect, expectWellMade, open, test } from './fixtures';

test('contradictions in memory appear on the Conflicts page with both citations, and go once mended', async ({
  page,
  repo,
}) => {
  await open(page, repo, '/conflicts');
  await expect(page.getByText(/None found.*Prose is not judged/)).toBeVisible();
  const decisions = (status: string) =>
    `decisions:\n  - {id: d1, title: Use Redis, status: ${status}}\n  - {id: d2, title: Use SQLite, supersedes: [d1]}\n`;
  repo.write({ 'src/auth/AGENTS.md': '- Test: `make test <b>auth</b>`\n', '.ctx': decisions('accepted') });

  const findings = page.getByRole('list', { name: 'Contradictions' });
  await expect(findings.getByRole('link')).toHaveText(['.ctx:2', '.ctx:3', 'src/auth/.ctx:11', 'src/auth/AGENTS.md:1']);
  await expect(findings).toContainText('make test <b>auth</b>');
  await expectWellMade(page);

  repo.write({ '.ctx': decisions('superseded') });
  await expect(findings.getByRole('heading')).toHaveText(['The command “test” has different values']);
  await findings.getByRole('link', { name: 'src/auth/.ctx:11' }).click();
  await expect(page).toHaveURL(/\/facts\//);
  await expect(page.getByRole('main')).toContainText('npm run test:auth');
});
