import { existsSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { listOutcomes } from '#features/observe/rules/rules';
import { setCheck } from '#features/review/changes/set-check';
import { parseInput } from '#platform/input';
import { packInput } from '#shared/packs';
import { TestAgent } from '#testing/agent';
import { makeRepo } from '#testing/repo';
import { runAgent } from './run-agent';

test('a file that changes meanwhile breaks no rule, and another session’s is not the agent’s', async () => {
  const repo = makeRepo({
    '.ctx': 'gotchas:\n  - text: Never edit `gen/api.ts`.\n    pinned: true\n',
    'gen/api.ts': '',
  });
  const command = ['sh', '-c', 'touch .git/up; until [ -e .git/done ]; do sleep 0.05; done # claude'];
  const running = runAgent(repo.workspace, { command, pack: parseInput(packInput, { request: 'go' }), warn: () => {} });
  await vi.waitFor(() => expect(existsSync(repo.path('.git/up'))).toBe(true), 20_000);
  repo.write({ 'gen/api.ts': 'By a person.', 'own.ts': '', 'other.ts': '' });
  await new TestAgent(repo, 'claude').edit('own.ts');
  await new TestAgent(repo, 'gemini').tool('write_file', { file_path: 'other.ts', content: '' });
  repo.write({ '.git/done': '' });
  expect((await running).edited_files).toEqual(['gen/api.ts', 'own.ts']);

  const outcomes = async () => (await listOutcomes(repo.workspace, { limit: 20, offset: 0 })).outcomes;
  expect(await outcomes()).toEqual([]);
  const [{ key, check }] = await repo.facts();
  expect(check).toBeDefined();
  await setCheck(repo.workspace, { key, check: { never_edit: 'gen/**' } });
  expect(await outcomes()).toEqual([]);
});
