import { expect, test } from 'vitest';
import { TestAgent } from '#testing/agent';
import { Team } from '#testing/team';
import { FILES, work } from '#testing/team-work';
import { listSuggestions } from '../suggestions';

test('a suggestion says which of its figures are the team’s, and which this machine’s', async () => {
  const team = new Team(FILES);
  const [one, two] = [team.clone('Person 1'), team.clone('Person 2')];
  const reason = async () =>
    (await listSuggestions(one.workspace)).suggestions.find(({ kind }) => kind === 'enforce').reason;
  for (const session of ['a', 'b', 'c']) await work(one, session);
  expect(await reason()).toMatch(/^Broken 3 of 3 times, in 3 sessions\. Most often: /);
  await work(two, 'd');
  for (const member of [two, one]) await member.join();
  expect(await reason()).toMatch(/^Broken 4 of 4 times, in 4 sessions across the team\. Most often on this machine: /);
});

test('a move says whose sessions it rests on, and is not made on one use where teammates have more', async () => {
  const billing = ['invoice', 'retry', 'refund', 'seats'].map(
    (name) =>
      `- \`billing/${name}.ts\` holds all that there is to know about the ${name} of a customer, and rounds half to even on the total alone.\n`,
  );
  const code = Object.fromEntries(['invoice', 'retry', 'refund', 'seats'].map((name) => [`billing/${name}.ts`, '']));
  const team = new Team({
    ...code,
    'api.ts': '',
    'CLAUDE.md': `## Style\n\n- Prefer small modules.\n\n## Billing\n\n${billing.join('')}`,
  });
  const [one, two] = [team.clone('Person 1'), team.clone('Person 2')];
  let sessions = 0;
  const play = async (member, count, path) => {
    for (let done = 0; done < count; done++) {
      const agent = new TestAgent(member, 'claude', `s${sessions++}`);
      await agent.start();
      await agent.prompt('go on');
      await agent.read(path);
      await agent.edit(path);
    }
  };
  const moves = async () =>
    (await listSuggestions(one.workspace)).suggestions
      .filter(({ kind }) => kind === 'move')
      .map(({ reason }) => reason);
  await play(one, 1, 'billing/invoice.ts');
  await play(one, 7, 'api.ts');
  expect(await moves()).toEqual([expect.stringMatching(/7 of 8 sessions\. It came up in 1,.* in time\.$/)]);
  await play(two, 4, 'billing/invoice.ts');
  for (const member of [two, one]) await member.join();
  expect(await moves()).toEqual([]);
  await play(one, 2, 'billing/invoice.ts');
  expect(await moves()).toEqual([
    expect.stringMatching(/7 of 10 sessions on this machine\. It came up in 3,.* at least 4 of teammates’ sessions/),
  ]);
});
