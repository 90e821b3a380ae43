import { expect, test } from 'vitest';
import { excuseBreak, listOutcomes, ruleDetail, rulesReport } from '#features/observe/rules/rules';
import { rulesSummary, sessionsWithBreaks } from '#features/observe/rules/summary';
import { describePullRequest } from '#features/review/pull-request/pull-request';
import { parseInput } from '#platform/input';
import { DAY_MS, withClock } from '#platform/time';
import { pullRequestInput } from '#shared/pull-request';
import { TestAgent } from '#testing/agent';
import { Team } from '#testing/team';
import { BOTH, counts, FILES, PAGE, pair, work } from '#testing/team-work';
import { factsOfTeamSession } from './session';
import { leaveTeam } from './sync';

test('every report counts everyone once, and one person when asked', async () => {
  const { one, two } = await pair();
  for (const member of [one, two]) expect(await counts(member)).toEqual(BOTH);
  for (const query of [{ since: '1d' }, { since: new Date(Date.now() - 60_000).toJSON() }, { agent: 'claude' }])
    expect(await counts(two, query)).toEqual(BOTH);
  for (const query of [{ since: '2999-01-01' }, { agent: 'codex' }])
    expect(await counts(two, query)).toEqual([0, ...Array(3).fill('cannot_tell 0 0 0')]);
  await expect(counts(two, { person: 'person 1' })).rejects.toMatchObject({
    code: 'UNKNOWN_PERSON',
    hint: 'The names are: Person 1, Person 2.',
  });
  for (const person of ['Person 1', 'Person 2'])
    expect(await counts(one, { person })).toEqual(await counts(two, { person }));
  expect((await counts(two, { person: 'Person 1' })).slice(0, 2)).toEqual([1, 'broken 0 1 0']);
  expect(await rulesSummary(two.workspace, {})).toEqual(await rulesSummary(one.workspace, {}));

  const { total, outcomes } = await listOutcomes(two.workspace, { ...PAGE, outcome: 'broken' });
  const { rule, broken_sessions } = await ruleDetail(two.workspace, { key: outcomes[0].key });
  expect([total, broken_sessions]).toEqual([1, 1]);
  expect(outcomes).toMatchObject([
    { person: 'Person 1', session: 'first', action: null, reason: `Expected: ${rule.check.description}` },
  ]);
  expect(await sessionsWithBreaks(two.workspace, { ...PAGE, broken: true })).toMatchObject({
    total: 1,
    sessions: [{ id: 'first', from_teammate: true, title: null, branch: 'main', breaks: 1, prompt_count: 1 }],
  });
  expect((await sessionsWithBreaks(two.workspace, PAGE)).sessions.map(({ id }) => id)).toEqual(['second', 'first']);
  expect((await factsOfTeamSession(two.workspace, 'first')).facts[0]).toMatchObject({ line: 2, evidence: ['edited'] });

  const mark = { key: rule.key, event_id: outcomes[0].event_id, excused: true };
  await expect(excuseBreak(two.workspace, mark)).rejects.toThrow('of this clone');
  await excuseBreak(one.workspace, mark);
  await one.sync();
  await two.sync();
  expect((await counts(two))[1]).toBe('followed 1 0 1');
});

test('a period that begins or ends within a day counts a teammate’s sessions as their own clone does', async () => {
  const team = new Team(FILES);
  const [one, lead] = [team.clone('Person 1'), team.clone('Person 2')];
  const midnight = Math.floor(Date.now() / DAY_MS - 3) * DAY_MS;
  const at = (hours: number) => midnight + hours * 3_600_000;
  for (const [session, hours] of Object.entries({ early: [-9], late: [-2], overnight: [-3, 2], next: [5] }))
    for (const hour of hours)
      await withClock(
        () => at(hour),
        () => work(one, session),
      );
  await one.join();
  await lead.sync(true);
  const seen = [];
  for (const hour of [-10, -5, -2.5, 0, 3, 6]) {
    const query = { since: new Date(at(hour)).toJSON() };
    const [own, shared] = [await counts(one, query), await counts(lead, query)];
    const figures = (rows: unknown[]) => rows.join().replaceAll(/[a-z_]/g, '');
    expect(figures(shared)).toBe(figures(own));
    seen.push(own[0]);
  }
  expect(seen).toEqual([4, 3, 3, 2, 1, 0]);
  for (const [from, to, sessions] of [
    [-30, -5, 1],
    [-30, -1, 3],
    [-5, 1, 2],
    [-30, 3, 3],
    [1, 30, 2],
  ]) {
    const query = { since: new Date(at(from)).toJSON(), until: new Date(at(to)).toJSON() };
    const [own, shared] = [await rulesSummary(one.workspace, query), await rulesSummary(lead.workspace, query)];
    expect([own.sessions, shared.sessions, shared.broken]).toEqual([sessions, sessions, own.broken]);
  }
});

test('reminders and blocked attempts are counted for everyone, in the words of their check', async () => {
  const { one, two } = await pair();
  const [{ key }] = (await rulesReport(one.workspace, {})).rules;
  one.write({ '.ctxl/checks.yaml': `checks: { "${key}": { on_break: block } }` });
  const agent = new TestAgent(one, 'claude', 'stopped');
  await agent.start();
  await agent.edit('src/invoice.ts');
  await agent.send('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'git commit -am x' }, tool_use_id: 'x' });
  await one.sync();
  await two.sync();
  const [[own], [shared]] = await Promise.all(
    [one, two].map(async ({ workspace }) => (await rulesReport(workspace, {})).rules),
  );
  for (const rule of [own, shared]) expect(rule).toMatchObject({ blocked: 1, reminded: 1, repaired: 0 });
  expect(await listOutcomes(two.workspace, { ...PAGE, outcome: 'blocked' })).toMatchObject({
    total: 1,
    outcomes: [{ session: 'stopped', action: null, reason: `Expected: ${own.check.description}` }],
  });
});

test('outcomes follow a rule that someone with no sessions rewords, and outlive their session', async () => {
  const { team, one } = await pair();
  const lead = team.clone('Person 3');
  await lead.sync(true);
  lead.write({ 'CLAUDE.md': FILES['CLAUDE.md'].replace('Run `make', 'Always run `make') });
  expect(await counts(lead)).toEqual(BOTH);
  expect(team.refs).toHaveLength(2);

  one.workspace.ledger.run('DELETE FROM sessions');
  await one.sync();
  await lead.sync(true);
  expect(await counts(lead)).toEqual(BOTH);
  for (const member of [one, lead])
    expect((await counts(member, { person: 'Person 1' })).slice(0, 3)).toEqual([1, 'broken 0 1 0', 'came_up 0 0 1']);
  expect((await sessionsWithBreaks(lead.workspace, PAGE)).total).toBe(1);
});

test('a session that two clones have counts once, and two that only share a name are both kept', async () => {
  const team = new Team(FILES);
  const [one, two, lead] = ['Person 1', 'Person 2', 'Person 3'].map((name) => team.clone(name));
  for (const member of [one, two]) {
    await work(member, 'review');
    await work(member, '0bb9a2d9-a51e-4d5a-8275-566c766a0ff2');
    await member.join();
    await lead.sync(true);
  }
  await one.sync();
  for (const member of [one, two, lead]) expect((await counts(member)).slice(0, 2)).toEqual([3, 'broken 0 3 0']);
  await leaveTeam(one.workspace, 'script');
  await lead.sync(true);
  expect((await counts(lead, { person: 'Person 2' })).slice(0, 2)).toEqual([2, 'broken 0 2 0']);
  await work(lead, '0bb9a2d9-a51e-4d5a-8275-566c766a0ff2', true);
  expect((await counts(lead)).slice(0, 2)).toEqual([2, 'broken 1 1 1']);
});

test('a read-only clone reports the rules that a teammate broke on a branch', async () => {
  const team = new Team(FILES);
  const one = team.clone('Person 1');
  await work(one, 'on-main');
  one.git('switch', '--quiet', '--create', 'topic');
  await work(one, 'on-topic');
  await new TestAgent(one, 'claude', 'only-looked').start();
  one.commit('Round', { 'src/invoice.ts': 'b\n' }).git('push', '--quiet', 'origin', 'topic');
  await one.join();

  const ci = team.clone('CI');
  ci.git('checkout', '--quiet', '--detach', 'origin/topic');
  await ci.sync(true);
  const describe = (input = {}) =>
    describePullRequest(ci.workspace, parseInput(pullRequestInput, { base: 'origin/main', ...input }));
  const report = await describe();
  expect(report.sessions).toMatchObject([{ id: 'on-topic', person: 'Person 1', found_by: 'branch' }]);
  expect(report.broken_rules).toMatchObject([{ fact: { line: 1 }, broken: 1 }]);
  expect(report.markdown).toMatch(/Rules broken[^]*make lint[^]*on a teammate’s machine/);
  expect(report.markdown).not.toContain('No run of');
  await expect(describe({ person: 'Nobody' })).rejects.toMatchObject({ code: 'UNKNOWN_PERSON' });
  expect((await describe({ person: 'CI' })).broken_rules).toEqual([]);
  expect(team.refs).toHaveLength(1);
});

test('of two copies of one session every clone counts the fuller, whichever it read first', async () => {
  const team = new Team(FILES);
  const [one, early, late] = ['Person 1', 'Person 2', 'Person 3'].map((name) => team.clone(name));
  const agent = await work(one, '0bb9a2d9-a51e-4d5a-8275-566c766a0ff2');
  await agent.edit('src/invoice.ts');
  await agent.run('git commit -am again');
  const { ref } = await one.join();
  const whole = team.files(ref);
  const [name] = Object.keys(whole).filter((each) => each.startsWith('sessions'));
  const having = (outcomes: number) => {
    const file = JSON.parse(whole[name]);
    file.sessions[0].outcomes = file.sessions[0].outcomes.filter(({ check }) => check === 'text').slice(0, outcomes);
    return { ...whole, [name]: JSON.stringify(file) };
  };
  team.remote.git('update-ref', '-d', ref);
  team.forge('refs/ctxkit/team/0', having(1));
  await early.sync(true);
  for (const [files, expected] of [
    [whole, 'broken 0 2 0'],
    [having(0), 'broken 0 1 0'],
  ]) {
    team.forge(ref, files);
    for (const member of [early, late]) {
      await member.sync(true);
      expect((await counts(member)).slice(0, 2)).toEqual([1, expected]);
    }
  }
});

test('a break on a branch is reported however many sessions came after it', async () => {
  const team = new Team(FILES);
  const one = team.clone('Person 1');
  one.git('switch', '--quiet', '--create', 'topic');
  await work(one, 'on-topic');
  one.commit('Round', { 'src/invoice.ts': 'b\n' }).git('push', '--quiet', 'origin', 'topic');
  const files = team.files((await one.join()).ref);
  const file = JSON.parse(Object.entries(files).find(([name]) => name.startsWith('sessions'))[1]);
  const at = new Date().toISOString();
  const later = [0, 1, 2].map((part) => {
    const sessions = Array.from({ length: 100 }, (_, index) => ({
      ...file.sessions[0],
      id: `later-${part}-${index}`,
      started_at: at,
      last_seen_at: at,
      uses: [],
      outcomes: [],
    }));
    return [`sessions-${part}.json`, JSON.stringify({ ...file, sessions })];
  });
  team.forge('refs/ctxkit/team/0', {
    'member.json': files['member.json'].replace('Person 1', 'Person 2'),
    ...Object.fromEntries(later),
  });

  const ci = team.clone('CI');
  ci.git('checkout', '--quiet', '--detach', 'origin/topic');
  await ci.sync(true);
  const describe = (input = {}) =>
    describePullRequest(ci.workspace, parseInput(pullRequestInput, { base: 'origin/main', ...input }));
  const report = await describe();
  expect(report.broken_rules).toMatchObject([{ broken: 1 }]);
  expect(report.notes).toContain('Only the latest 100 sessions are described. Broken rules are counted over all 301.');
  expect((await describe({ person: 'Person 1' })).sessions).toMatchObject([{ id: 'on-topic' }]);
});
