import { expect, test } from 'vitest';
import { TestAgent } from '#testing/agent';
import { makeRepo } from '#testing/repo';
import { listOutcomes } from './rules';

const PATCH = '*** Begin Patch\n*** Update File: cart.ts\n@@\n-a\n+console.log(unlisted)\n*** End Patch';
const FED = `apply_patch <<'END'\n${PATCH}\nEND`;
const [LINTED, LOGGED] = ['It ran `make lint`.', '`console.log` was added to web/cart.ts.'];

test.each([
  [`cd web && ${FED}\ncd .. && make lint`, LINTED],
  [`(cd web; apply_patch '${PATCH}') && make lint`, LINTED],
  [`cd web\ncat <<'END' | apply_patch\n${PATCH}\nEND\ncd ..\nmake lint`, LINTED],
  [`cd web && apply_patch "$(cat <<'END'\n${PATCH}\nEND\n)" && cd .. && make lint`, LINTED],
  [`make lint\ncd web\n${FED}`, 'web/cart.ts was edited after `make lint`.'],
  [`cd web; ${FED}`, '`make lint` was not run.'],
])('a patch and the commands beside it all count, and its text is not kept: %j', async (line, reason) => {
  const rules = '- Run `make lint` before committing.\n- Never use `console.log`.\n';
  const repo = makeRepo({ 'AGENTS.md': rules, 'web/cart.ts': 'a' });
  const agent = new TestAgent(repo, 'codex');
  await agent.start();
  await agent.run(line);
  await agent.run('git commit -am x');
  const { outcomes } = await listOutcomes(repo.workspace, { limit: 20, offset: 0 });
  expect(outcomes.map((each) => each.reason).toSorted()).toEqual([reason, LOGGED].toSorted());
  expect(JSON.stringify(agent.detail)).not.toContain('unlisted');
});
