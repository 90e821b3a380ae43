import { expect, test } from 'vitest';
import { TestAgent } from '#testing/agent';
import { contents } from '#testing/repo';
import { importedRepo } from '#testing/speckit';

const FILE = 'src/cart.ts';

function feature(name: string) {
  const requirements = Array.from(
    { length: 40 },
    (_, n) => `- **FR-${n + 100}**: Step ${n} of ${name} MUST be written to the journal before anything is sent out.`,
  );
  return {
    [`specs/002-${name}/spec.md`]: `## Requirements\n\n${requirements.join('\n')}\n`,
    [`specs/002-${name}/tasks.md`]: `- [x] T001 Build it in ${FILE}\n`,
  };
}

const crowdedRepo = () =>
  importedRepo({
    ...feature('vouchers'),
    ...feature('disputes'),
    ...feature('payouts'),
    'src/.ctx': 'contracts:\n  - { name: cents, content: Amounts are whole. }\ngotchas:\n  - cart.ts runs twice.\n',
  });

test('under a file that many features touch, the requirements that match the request get a share', async () => {
  const repo = await crowdedRepo();
  const result = await repo.preview(`who approved it is missing in ${FILE}`);
  const requirements = result.pack.items.filter(({ entry_id }) => entry_id.startsWith('FR-'));
  const spent = requirements.reduce((sum, { tokens }) => sum + tokens, 0);
  expect(spent).toBeGreaterThan(500);
  expect(spent).toBeLessThan(result.pack.budget_tokens / 4);
  expect(requirements.flatMap(({ reason_codes }) => reason_codes)).not.toContain('CONTRACT_REQUIRED');
  expect(result.text).toMatch(/Amounts are whole[^]*who approved it/);
  expect(contents(result)).toContain('cart.ts runs twice.');
  expect(result.pack.warnings).toEqual([]);
});

test('naming a feature brings all of its requirements', async () => {
  const { pack } = await (await crowdedRepo()).preview('implement payouts');
  const required = pack.items.filter(({ reason_codes }) => reason_codes.includes('CONTRACT_REQUIRED'));
  expect(required.filter(({ source }) => source === 'specs/002-payouts/.ctx')).toHaveLength(40);
});

test('reading the file again does not bring the next share', async () => {
  const agent = new TestAgent(await crowdedRepo(), 'claude', 'one');
  await agent.start();
  expect(await agent.read(FILE)).toContain('FR-');
  expect(await agent.read(FILE)).toBe('');
});
