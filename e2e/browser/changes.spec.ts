import { Checkout } from '#testing/checkout';
import { expect, expectWellMade, goTo, open, test } from './fixtures';

const CTX = 'src/billing/.ctx';
const BILLING = `# Kept by the payments team.
key_files:
    - path: invoice.ts   # the only place that adds
      why: Adds up invoice lines.
contracts:
    - name: retries
      content: Failed charges retry 3 times. Every attempt reuses the key.
gotchas:
    - Refunds go back to the original card.
`;

function propose(repo: Checkout, session: string, operations: unknown[]) {
  const args = ['propose', CTX, '--ops', '-', '--session', session, '--reason', `Learnt in ${session}`, '--json'];
  return JSON.parse(repo.run(args, { input: JSON.stringify(operations) }).stdout);
}

const retries = (content: string) => [{ op: 'update', section: 'contracts', key: 'retries', value: { content } }];

test.beforeEach(({ repo }) => {
  repo.commit('Describe billing', { [CTX]: BILLING });
});

test('by keyboard alone, two of three operations are applied after an edit, and then undone', async ({
  page,
  repo,
}) => {
  propose(repo, 'one', [
    { op: 'update', section: 'key_files', key: 'invoice.ts', value: { why: 'Adds up invoice lines and tax.' } },
    ...retries('Failed charges retry 5 times. Every attempt reuses the key.'),
    { op: 'remove', section: 'gotchas', key: 'Refunds go back to the original card.' },
  ]);
  await open(page, repo, '/proposals');
  await expect(page.getByRole('list', { name: 'Changes' }).getByRole('listitem')).toHaveCount(3);
  await expect(page.getByRole('link', { name: 'Proposals 1' })).toBeVisible();
  await expectWellMade(page);

  await page.keyboard.press('e');
  await expect(page.getByLabel('New why')).toBeFocused();
  await page.keyboard.type(' Rounds at the end.');
  await page.keyboard.press('Escape');
  await page.keyboard.press('3');
  await page.reload();
  await expect(page.getByRole('button', { name: 'Apply 2 of 3' })).toBeEnabled();
  await page.keyboard.press('a');
  await expect(page.getByRole('link', { name: 'revision 1' })).toBeVisible();
  expect(repo.read(CTX)).toBe(
    BILLING.replace('lines.', 'lines and tax. Rounds at the end.').replace('3 times', '5 times'),
  );

  await expect(page.getByRole('button', { name: 'Undo' })).toBeEnabled();
  await page.keyboard.press('u');
  await expect(page.getByRole('button', { name: /^Apply/ })).toBeVisible();
  expect(repo.read(CTX)).toBe(BILLING);
});

test("a conflict is resolved with one side's word and the other's sentence", async ({ page, repo }) => {
  await open(page, repo, '/conflicts');
  await expect(page.getByText('No open conflicts')).toBeVisible();
  propose(repo, 'one', retries('Failed charges retry 5 times. Every attempt reuses the key.'));
  propose(repo, 'two', retries('Failed charges retry 4 times. Every attempt reuses the key. The last starts dunning.'));
  await goTo(page, 'Proposals');
  await expect(page.getByRole('button', { name: 'Apply' })).toBeVisible();
  await goTo(page, 'Conflicts');
  await page.getByRole('list', { name: 'Conflicts' }).getByRole('link').click();
  await expect(page.getByRole('button', { name: 'Resolve' })).toBeDisabled();
  await page.getByRole('button', { name: /^5 · / }).click();
  await expectWellMade(page);
  expect(repo.read(CTX)).toBe(BILLING);

  await page.getByRole('button', { name: 'Resolve' }).click();
  await expect(page.getByRole('region', { name: 'Resolved' })).toBeVisible();
  expect(repo.read(CTX)).toBe(
    BILLING.replace('3 times', '5 times').replace('the key.', 'the key. The last starts dunning.'),
  );
  expect(repo.json('proposals', '--status', 'pending').total).toBe(0);
  await page.evaluate(() => history.go(-2));
  await expect(page.getByRole('tab', { name: 'File diff' })).toBeVisible();
  await expect(page.getByRole('button', { name: 'Apply' })).toHaveCount(0);
});

test('a file that git could not merge is resolved on the Conflicts page', async ({ page, repo }) => {
  repo.git('switch', '--quiet', '--create', 'other');
  repo.commit('Four', { [CTX]: BILLING.replace('3 times', '4 times') }).git('switch', '--quiet', 'main');
  repo.commit('Five', { [CTX]: BILLING.replace('3 times', '5 times') });
  expect(() => repo.git('merge', 'other')).toThrow();
  await open(page, repo, '/conflicts');
  await page.getByRole('link', { name: /git merge/ }).click();
  await page.getByRole('button', { name: /^4 · / }).click();
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(page.getByRole('region', { name: 'Resolved' })).toBeVisible();
  expect(repo.read(CTX)).toBe(BILLING.replace('3 times', '4 times'));
});

test('a proposal that changes while it is being read cannot be applied unseen', async ({ page, repo }) => {
  propose(repo, 'one', retries('Failed charges retry 5 times. Every attempt reuses the key.'));
  await open(page, repo, '/proposals');
  await expect(page.getByRole('button', { name: 'Apply' })).toBeEnabled();
  repo.write({ [CTX]: BILLING.replace('name: retries\n', 'name: retries\n      owner: payments\n') });
  await expect(page.getByRole('alert')).toContainText('This changed while you were reading it');
  await expect(page.getByRole('button', { name: 'Apply' })).toBeDisabled();
  await page.getByRole('button', { name: 'Show the new version' }).click();
  await page.getByRole('button', { name: 'Apply' }).click();
  await expect(page.getByRole('link', { name: 'revision 1' })).toBeVisible();
  expect(repo.read(CTX)).toMatch(/owner: payments\n.*retry 5 times/);
});

test('when one of two reviewers applies a proposal, the other is told and keeps what they type', async ({
  page,
  context,
  repo,
}) => {
  propose(repo, 'one', retries('Failed charges retry 5 times. Every attempt reuses the key.'));
  await open(page, repo, '/proposals');
  await page.getByRole('button', { name: 'Reject…' }).click();
  await page.keyboard.type('Too many');

  const other = await context.newPage();
  await other.goto(page.url());
  await other.getByRole('button', { name: 'Apply' }).click();
  await expect(other.getByRole('link', { name: 'revision 1' })).toBeVisible();

  await expect(page.getByRole('alert')).toContainText('This was decided elsewhere');
  // On the page of an applied proposal, U would undo it.
  await page.keyboard.type(' for us');
  await expect(page.getByLabel('Reason for rejecting')).toHaveValue('Too many for us');
  await expect(page.getByRole('button', { name: 'Reject', exact: true })).toBeDisabled();
  await page.getByRole('button', { name: 'Show the outcome' }).click();
  await expect(page.getByRole('link', { name: 'revision 1' })).toBeVisible();
  expect(repo.read(CTX)).toBe(BILLING.replace('3 times', '5 times'));
});

test('a fact is muted, and a change to it proposed and rejected, from its own page', async ({ page, repo }) => {
  await open(page, repo, `/facts/${encodeURIComponent(`${CTX}#key_files/invoice.ts`)}`);
  await page.getByRole('button', { name: 'Mute' }).click();
  await expect(page.getByRole('button', { name: 'Mute' })).toHaveAttribute('aria-pressed', 'true');
  expect(repo.json('inject', '--request', 'invoice.ts').pack.omitted).toContainEqual(
    expect.objectContaining({ reason: 'MUTED' }),
  );
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(page.getByRole('button', { name: 'Mute' })).toHaveAttribute('aria-pressed', 'false');

  await page.getByRole('button', { name: 'Propose a change' }).click();
  await page.getByLabel('New why').fill('Totals: lines # and tax');
  await page.getByRole('button', { name: 'Propose', exact: true }).click();
  await page.getByRole('button', { name: 'Reject…' }).click();
  await page.getByLabel('Reason for rejecting').fill('Tax is elsewhere');
  await page.getByRole('button', { name: 'Reject', exact: true }).click();
  await expect(page.getByText('“Tax is elsewhere”')).toBeVisible();
  expect(repo.read(CTX)).toBe(BILLING);
});

test('the Timeline compares revisions and reverts by a proposal, and the audit log has each write', async ({
  page,
  repo,
}) => {
  for (const count of [5, 7])
    repo.json('apply', propose(repo, `s${count}`, retries(`Failed charges retry ${count} times.`)).id);
  await open(page, repo, '/activity?tab=audit');
  await expect(page.getByRole('list', { name: 'Audit entries' }).getByText(/^Changed/)).toHaveCount(2);
  await expectWellMade(page);
  await page.getByRole('link', { name: 'Timeline' }).click();
  await page.getByRole('button', { name: /revision 1/ }).click();
  await page.getByLabel('Compare with').selectOption('current');
  await expect(page.getByRole('tabpanel')).toContainText(
    /- +content: Failed charges retry 5 times.*\+ +content: Failed charges retry 7 times/,
  );
  await expectWellMade(page);
  await page.getByRole('button', { name: 'Revert to this…' }).click();
  await page.getByRole('button', { name: 'Apply' }).click();
  await expect(page.getByRole('link', { name: 'revision 3' })).toBeVisible();
  expect(repo.read(CTX)).toContain('retry 5 times');
});

test('a change that git dropped is applied again, and the other branch is named first', async ({ page, repo }) => {
  repo.git('checkout', '-qb', 'feat');
  const { id } = propose(repo, 'one', retries('Failed charges retry 5 times.'));
  repo.json('apply', id);
  repo.git('checkout', '--force', 'main');
  await open(page, repo, `/proposals/${id}?status=applied`);
  await expect(page.getByRole('note')).toContainText(/no longer holds this.*branch feat, but goes to main/);
  await expectWellMade(page);
  await page.getByRole('button', { name: 'Apply again' }).click();
  await expect(page.getByRole('button', { name: 'Undo' })).toBeVisible();
  expect(repo.read(CTX)).toContain('retry 5 times');
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(page.getByRole('note')).toHaveText('It was proposed on the branch feat, but goes to main.');
});

test('the Overview counts expired proposals, and Config names what the repository asks for', async ({ page, repo }) => {
  repo.write({ '.ctxl/config.yaml': 'auto_approve: { sections: [contracts] }\n' });
  propose(repo, 'one', retries('Failed charges retry 5 times.'));
  new Checkout(repo.env.CTXKIT_HOME, repo.home).write({ 'config.yaml': 'retention: { proposals: 0.000001 }\n' });
  await open(page, repo);
  await expectWellMade(page);
  await page.getByRole('link', { name: '1 proposal expired without a review' }).click();
  await expect(page.getByRole('tab', { name: /Expired\s*1/ })).toBeVisible();
  await expect(page.getByRole('button', { name: 'Reopen' })).toBeVisible();
  await goTo(page, 'Config');
  await expect(page.getByText('and not allowed: changes to contracts from anyone.').first()).toBeVisible();
  await expectWellMade(page);
});
