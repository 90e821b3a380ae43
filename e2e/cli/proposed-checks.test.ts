import { expect, test } from 'vitest';
import { proposeChecks } from '#features/review/proposed-checks/propose';
import { listUnchecked } from '#features/review/proposed-checks/unchecked';
import { makeRepo } from '#testing/repo';

test('`apply` and `undo` take a proposed check as they take any proposal', async () => {
  const repo = makeRepo({ 'CLAUDE.md': '- Never cut a release yourself.\n' });
  const [{ key }] = (await listUnchecked(repo.workspace, { limit: 1, offset: 0 })).rules;
  const [{ id }] = (await proposeChecks(repo.workspace, { checks: [{ key, check: { never_run: 'npm publish' } }] }))
    .proposals;
  const said = (...args) => repo.run(args).stdout;
  expect(said('apply', id.slice(0, 10))).toContain(`${id} is now applied.`);
  expect(repo.read('.ctxl/checks.yaml')).toContain('npm publish');
  expect(said('undo', id)).toContain('is now pending.');
  expect(said('apply', id, '--reject')).toContain('is now rejected.');
});
