import type { Checkout } from '#testing/checkout';
import { expect, expectWellMade, open, test } from './fixtures';

const RETRY = 'Retry a failed charge 3 times, and log each attempt.';
const MOCK = 'Mock the payment gateway in unit tests.';
const AGENTS = `# Shop\n\n## Billing\n\n* ${RETRY}\n* Keep prices in integer cents.\n\n## Testing\n\n* ${MOCK}\n`;

function propose(repo: Checkout, operations: object | object[], session = 'one', reason = `Learnt in ${session}`) {
  const args = ['propose', 'AGENTS.md', '--ops', '-', '--session', session, '--reason', reason, '--json'];
  return JSON.parse(repo.run(args, { input: JSON.stringify([operations].flat()) }).stdout);
}

const reword = (key: string, value: string) => ({ op: 'update', key, value });

test.beforeEach(({ repo }) => {
  repo.commit('Write the rules', { 'AGENTS.md': AGENTS, 'CLAUDE.md': `- ${RETRY}\n` });
});

test("two agents' edits of one AGENTS.md line are resolved, in its copy too, and undone", async ({ page, repo }) => {
  const reason = 'The gateway gives up on a card only after the fifth attempt, as its changelog says.';
  propose(repo, reword(RETRY, RETRY.replace('3', '5')), 'one', reason);
  const { conflicts } = propose(repo, reword(RETRY, RETRY.replace('3', '4').replace('log', 'count')), 'two');
  await open(page, repo, `/conflicts/${conflicts[0]}`);
  await expect(page.getByText(reason)).toBeVisible();

  await page.getByRole('button', { name: 'Take this side' }).first().click();
  await page.getByRole('button', { name: 'Edit as text' }).click();
  await expect(page.getByLabel('Resolved text')).toHaveValue(RETRY.replace('3', '5'));
  await page.getByRole('button', { name: 'Merge' }).click();
  await page.getByRole('button', { name: /^5 · / }).click();
  await page.getByLabel('Change the same line in CLAUDE.md too').check();
  await expectWellMade(page);
  await page.getByRole('button', { name: 'Resolve' }).click();
  await expect(page.getByText('Merged in')).toHaveCount(2);
  const merged = RETRY.replace('3', '5').replace('log', 'count');
  expect([repo.read('AGENTS.md'), repo.read('CLAUDE.md')]).toEqual([AGENTS.replace(RETRY, merged), `- ${merged}\n`]);

  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(page.getByRole('region', { name: 'Undone' })).toBeVisible();
  expect([repo.read('AGENTS.md'), repo.read('CLAUDE.md')]).toEqual([AGENTS, `- ${RETRY}\n`]);
  await page.getByRole('link', { name: 'It is open again' }).click();
  await expect(page.getByRole('button', { name: 'Resolve' })).toBeVisible();
});

test('a proposal that says the opposite of a rule shows it, and replaces it as a conflict', async ({ page, repo }) => {
  const never = 'Never mock the payment gateway in unit tests.';
  propose(repo, { op: 'add', heading: 'Testing', value: never });
  await open(page, repo, '/proposals');
  await expect(page.getByRole('list', { name: 'Nearest rules' })).toContainText(`${MOCK}AGENTS.md:10Says the opposite`);
  await expect(page.getByRole('button', { name: 'Apply' })).toBeDisabled();
  await expectWellMade(page);
  await page.getByRole('link', { name: 'Resolve the conflict' }).click();
  await page.getByRole('button', { name: 'Take this side' }).last().click();
  await expect(page.getByText('The rule is removed from AGENTS.md.')).toBeVisible();
  await expectWellMade(page);
  await page.getByRole('button', { name: 'Resolve' }).click();
  await expect(page.getByRole('region', { name: 'Resolved' })).toContainText('Taken from agent');
  expect(repo.read('AGENTS.md')).toBe(AGENTS.replace(MOCK, never));
});

test('an edit from the diff tab is typed, checked, applied with its copy, and credited', async ({ page, repo }) => {
  const { id } = propose(repo, [
    reword(RETRY, 'Retry a failed charge twice.'),
    { op: 'move', heading: 'Testing', to: { path: '.claude/rules/testing.md', paths: ['**/*.test.ts'] } },
  ]);
  await open(page, repo, `/proposals/${id}?view=diff`);
  await expect(page.getByRole('tabpanel').last()).toContainText('.claude/rules/testing.md');
  await page.keyboard.press('e');
  await page.keyboard.press('a');
  const editor = page.getByLabel('New content');
  await editor.fill(`Use the key ghp_${'a1B2c3'.repeat(6)}.`);
  await expect(page.getByRole('region', { name: 'Checks' })).toContainText('looks like a secret');
  await expect(page.getByText('No secrets')).toHaveCount(0);
  await page.getByRole('button', { name: 'Apply' }).click();
  await expect(page.getByRole('alert').first()).toContainText('looks like a secret');
  expect(repo.read('AGENTS.md')).toBe(AGENTS);

  await editor.fill('Retry a failed charge once.');
  await expect(page.getByRole('alert')).toHaveCount(0);
  await page.getByLabel('Change the same line in CLAUDE.md too').check();
  await expect(page.getByText('To .claude/rules/testing.md, for **/*.test.ts')).toBeVisible();
  await expectWellMade(page);
  await page.getByRole('button', { name: 'Apply' }).click();
  await expect(page.getByText('Changed in review. agent had proposed:')).toBeVisible();
  expect([repo.read('CLAUDE.md'), repo.read('.claude/rules/testing.md')]).toEqual([
    '- Retry a failed charge once.\n',
    expect.stringContaining(MOCK),
  ]);
});

test('a link opens its own revision, which a new write leaves open and which can be reverted', async ({
  page,
  repo,
}) => {
  const apply = (value: string) => repo.json('apply', propose(repo, { op: 'add', heading: 'Billing', value }).id).id;
  const [first] = ['Round half to even.', 'Invoices are immutable.'].map(apply);
  await open(page, repo, '/timeline');
  await expect(page).toHaveURL(/revision=/);
  apply('Seats are whole numbers.');
  await expect(page.getByRole('button', { name: /revision 3/ })).toBeVisible();
  await expect(page.getByRole('region', { name: 'Revision 2' })).toBeVisible();

  await page.goto(new URL(`/proposals/${first}`, page.url()).href);
  await page.getByRole('link', { name: 'revision 1' }).click();
  await page
    .getByRole('region', { name: 'Revision 1' })
    .getByRole('button', { name: 'Revert to before this…' })
    .click();
  await page.getByRole('button', { name: 'Apply' }).click();
  await expect(page.getByRole('link', { name: 'revision 4' })).toBeVisible();
  expect(repo.read('AGENTS.md')).toBe(AGENTS);
});

test('a line that a host loads is removed in place of a mute, and an emptied page gives way', async ({
  page,
  repo,
}) => {
  const { key } = repo.json('rules', 'AGENTS.md').rules.find(({ text }) => text === MOCK);
  await open(page, repo, `/facts/${encodeURIComponent(key)}`);
  await expect(page.getByText(/this line without ctxkit, so muting could not hide it/)).toBeVisible();
  await expect(page.getByRole('button', { name: 'Mute' })).toHaveCount(0);
  await page.getByRole('button', { name: 'Propose removal' }).click();
  await page.getByRole('button', { name: 'Apply' }).click();
  await expect(page.getByRole('link', { name: 'revision 1' })).toBeVisible();
  expect(repo.read('AGENTS.md')).not.toContain(MOCK);

  await page.goto(new URL('/proposals?status=applied&offset=20', page.url()).href);
  await expect(page.getByRole('list', { name: 'Proposals' }).getByRole('link')).toHaveCount(1);
});

test('code in a proposal’s title is shown as code', async ({ page, repo }) => {
  repo.commit('Add rules', { 'CLAUDE.md': '- Keep builds quiet.\n' });
  const input = JSON.stringify([{ op: 'add', value: 'Run `make lint` first.' }]);
  expect(repo.run(['propose', 'CLAUDE.md', '--ops', '-'], { input }).status).toBe(0);
  await open(page, repo, '/proposals');
  await expect(page.getByRole('list', { name: 'Proposals' }).locator('code')).toHaveText('make lint');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Run make lint first.');
});
