import { SPEC, SPEC_CTX, SPEC_PROJECT } from '#testing/spec-project';
import { expect, expectWellMade, open, test } from './fixtures';

test('Config shows what the CLI imported, previews a sync and leads to its conflict', async ({ page, repo }) => {
  repo.write({ ...SPEC_PROJECT, '.ctxl/config.yaml': 'speckit:\n  enabled: true\n' });
  expect(repo.run(['speckit', 'validate']).status).toBe(1);
  expect(repo.run(['speckit', 'import', '--dry-run']).stdout).toContain('+  - name: FR-001');
  expect(repo.run(['speckit', 'import']).stdout).toContain('3 principles, 3 requirements, 1 clarification');
  expect(repo.run(['speckit', 'validate']).status).toBe(0);
  expect(repo.run(['speckit', 'export', SPEC_CTX]).stdout).toContain('- **FR-002 (limit)**: A refund');
  await open(page, repo, '/config');
  const card = page.getByRole('region', { name: 'Spec-kit' });
  await expect(card).toContainText('In sync');

  repo.write({
    [SPEC]: repo.read(SPEC).replace('5 days', '3 days'),
    [SPEC_CTX]: repo.read(SPEC_CTX).replace('5 days', '7 days').replace('the charge', 'the <b>total</b>'),
  });
  await expect(card).toContainText('Changed in the .ctx: FR-002');
  await card.getByRole('button', { name: 'Preview sync' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('button', { name: 'Both ways' }).click();
  await expect(dialog).toContainText('+- **FR-002 (limit)**: A refund MUST NOT exceed the <b>total</b>.');
  await expectWellMade(page);
  repo.write({ [SPEC]: repo.read(SPEC).replace('its reason', 'its cause') });
  await expect(dialog).toContainText('The files changed while this was open');
  expect(repo.read(SPEC)).toContain('exceed the charge');

  await dialog.getByRole('button', { name: 'Sync', exact: true }).click();
  await card.getByRole('link', { name: 'FR-001' }).click();
  await expect(page).toHaveURL(/\/conflicts\/./);
  await expect(page.getByRole('main')).toContainText('spec-kit');
  expect(repo.read(SPEC)).toContain('exceed the <b>total</b>');
  expect(repo.read(SPEC_CTX)).toContain('its cause');
});
