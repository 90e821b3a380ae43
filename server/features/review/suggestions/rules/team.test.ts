import { expect, test } from 'vitest';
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
