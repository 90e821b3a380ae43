import { chmodSync, cpSync, existsSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { expect, test, vi } from 'vitest';
import { rulesReport } from '#features/observe/rules/rules';
import { sessionsWithBreaks } from '#features/observe/rules/summary';
import { ownBytes } from '#memory/ledger/team/state';
import { exportLedger } from '#memory/ledger/transfer/rows-out';
import { DAY_MS, withClock } from '#platform/time';
import { ESCAPES, SECRET, TOKEN_TEXT } from '#testing/planted';
import { scratchFolder } from '#testing/sandbox';
import { Member, Team } from '#testing/team';
import { BOTH, counts, FILES, PAGE, pair, work } from '#testing/team-work';
import { shownUrl } from './remote';
import { teamStatusOf } from './status';
import { leaveTeam } from './sync';

test('nothing private is shared, and nothing of a teammate’s goes onward, into an export or towards the size cap', async () => {
  const team = new Team(FILES);
  const [one, two] = [team.clone('Person 1'), team.clone('Person 2')];
  one.write({ 'CLAUDE.local.md': '- Never run `git commit`, heron.\n', 'notes/CLAUDE.md': '- Otters.\n' });
  await (await work(one, 'first')).read('notes/CLAUDE.md');
  expect((await rulesReport(one.workspace, { source: 'CLAUDE.local.md' })).rules[0].broken).toBe(1);
  await expect(one.sync()).rejects.toThrow('has not joined');
  expect(team.refs).toEqual([]);

  await one.join();
  expect(team.sharedText).toContain('CLAUDE.md#rules/');
  expect(team.sharedText).not.toMatch(/walrus|pelican|heron|local\.md|notes\/|invoice|make lint|git commit/i);
  expect(team.sharedText).not.toContain(one.root);

  const before = ownBytes(two.workspace.ledger);
  const { ref } = await two.join();
  expect(JSON.stringify(team.files(ref))).not.toMatch(/first|Person 1/);
  expect(ownBytes(two.workspace.ledger)).toBe(before);
  let exported = '';
  const output = new PassThrough().on('data', (chunk) => (exported += chunk));
  await exportLedger(two.workspace.ledger, output);
  expect(exported).not.toMatch(/first|Person 1/);

  one.git('rm', '--quiet', '--cached', 'CLAUDE.md');
  const { ref: own } = await one.sync();
  expect(JSON.stringify(team.files(own))).not.toContain('CLAUDE.md');
});

test('a sync touches nothing of the clone, runs none of its hooks, and leaves no history', async () => {
  const { team, one, ref } = await pair();
  for (const hook of ['pre-push', 'reference-transaction'])
    chmodSync(
      one.write({ [`.git/hooks/${hook}`]: '#!/bin/sh\ntouch ran; exit 1\n' }).path(`.git/hooks/${hook}`),
      0o755,
    );
  one.git('config', 'remote.origin.mirror', 'true');
  const state = () => ['for-each-ref', 'count-objects', 'status'].map((command) => one.git(command));
  const before = state();
  expect(await one.sync()).toMatchObject({ pushed: false, fetched: 0 });
  await work(one, 'third');
  expect(await one.sync()).toMatchObject({ pushed: true, fetched: 0 });
  expect(state()).toEqual(before);
  expect([team.refs.length, team.remote.git('rev-list', '--count', ref)]).toEqual([2, '1']);
});

test('someone else’s sessions that were imported into the ledger are not shared', async () => {
  const team = new Team(FILES);
  const [one, two] = [team.clone('Person 1'), team.clone('Person 2')];
  await work(one, 'first');
  const file = join(scratchFolder(), 'ledger.jsonl');
  one.json('ledger', 'export', file);
  two.json('ledger', 'import', file);
  await two.join();
  two.workspace.ledger.run('DELETE FROM sessions');
  await two.sync();
  expect(team.sharedText).not.toContain('first');
});

test('a damaged, oversized or newer member is named and skipped, and what it shared before stays', async () => {
  const { team, two, ref } = await pair();
  const good = team.files(ref);
  const [name] = Object.keys(good).filter((each) => each.startsWith('sessions'));
  const cases: [Record<string, string>, RegExp][] = [
    [{ ...good, [name]: good[name].slice(0, 40) }, /damaged: sessions.* is not JSON/],
    [{ ...good, [name]: good[name].replace('"agent"', '"prompt":"x","agent"') }, /damaged.* at sessions\.0/],
    [{ ...good, [name]: good[name].replace('"loaded":0', '"loaded":99') }, /damaged/],
    [{ ...good, 'a/b': 'x' }, /holds a,/],
    [{ [name]: good[name] }, /no member\.json/],
    [{ ...good, [name]: ' '.repeat(9 * 2 ** 20) }, /too large/],
    [{ 'member.json': '{"format":99}', other: 'x' }, /newer ctxkit/],
  ];
  for (const [files, problem] of cases) {
    team.forge(ref, files);
    expect((await two.sync()).members).toMatchObject([{ person: 'Person 1', problem: expect.stringMatching(problem) }]);
    expect(await counts(two)).toEqual(BOTH);
  }
  team.remote.git('update-ref', 'refs/ctxkit/team/blob', team.remote.git('rev-parse', 'main:CLAUDE.md'));
  team.forge('refs/ctxkit/team/forsaken', good, 1000);
  team.forge('refs/ctxkit/team/unfetchable', { ...good, '.git': 'x' });
  team.forge(ref, good);
  expect((await two.sync()).members.map(({ problem }) => problem)).toEqual([
    null,
    expect.stringContaining('not a commit'),
    expect.stringContaining('retention.history'),
    expect.stringContaining('Could not fetch'),
  ]);
  expect(await counts(two)).toEqual(BOTH);
});

test('a member’s text is redacted again, and it cannot replace another’s rows', async () => {
  const { team, two, ref } = await pair();
  const [[, head], [name, sessions]] = Object.entries(team.files(ref));
  const planted = JSON.stringify(`x ${ESCAPES} ${TOKEN_TEXT}`);
  team.forge('refs/ctxkit/team/0', {
    'member.json': head.replace('"Person 1"', planted),
    [name]: sessions.replace('"broken"', '"followed"'),
    'sessions-more.json': sessions.replaceAll(/"(first|claude|main)"/g, planted).replaceAll(/"\d{4}-/g, '"2999-'),
  });
  const status = await two.sync();
  expect((await counts(two, { person: 'Person 1' })).slice(0, 2)).toEqual([1, 'broken 0 1 0']);
  const shown = JSON.stringify([status, await sessionsWithBreaks(two.workspace, PAGE)]);
  expect(shown).toContain('[REDACTED]');
  for (const text of [SECRET, '\\u001b', '2999']) expect(shown).not.toContain(text);
});

test('leaving removes the ref and what was fetched, and is finished later if the remote is away', async () => {
  const { team, one, two, ref } = await pair();
  renameSync(team.remote.root, `${team.remote.root}.away`);
  await expect(one.sync()).rejects.toThrow(/Could not reach .*remote\.git.* a git repository\.$/);
  expect(await counts(one)).toEqual(BOTH);
  await expect(leaveTeam(one.workspace, 'script')).rejects.toThrow('Could not reach');
  expect(teamStatusOf(one.workspace)).toMatchObject({ state: 'leaving', error: expect.stringContaining('next sync') });
  renameSync(`${team.remote.root}.away`, team.remote.root);
  expect(await one.sync()).toMatchObject({ state: 'alone', members: [], error: null });
  expect(team.refs).not.toContain(ref);
  await two.sync();
  for (const member of [one, two]) expect((await counts(member))[0]).toBe(1);
  for (const table of ['mark_tallies', 'outcome_tallies', 'outcomes', 'details', 'links', 'files'])
    expect(two.workspace.ledger.number(`SELECT count(*) FROM team_${table}`)).toBe(0);
});

test('an unfinished leaving is still finished after joining another team', async () => {
  const { team, one, ref } = await pair();
  const elsewhere = new Team(FILES);
  renameSync(team.remote.root, `${team.remote.root}.away`);
  await expect(leaveTeam(one.workspace, 'script')).rejects.toThrow('Could not reach');
  expect(await one.join(elsewhere.remote.root)).toMatchObject({ error: expect.stringContaining('is still at') });
  renameSync(`${team.remote.root}.away`, team.remote.root);
  expect(await one.sync()).toMatchObject({ error: null });
  expect([team.refs.includes(ref), elsewhere.refs]).toEqual([false, [ref]]);
});

test('joining holds for one person, one clone and one address', async () => {
  const { team, one, two } = await pair();
  const copy = new Member();
  cpSync(one.root, copy.root, { recursive: true });
  expect(teamStatusOf(copy.workspace).ref).toBeNull();

  const elsewhere = new Team(FILES);
  await expect(one.join(elsewhere.remote.root)).rejects.toThrow('has joined the team at');
  one.git('remote', 'set-url', 'origin', elsewhere.remote.root);
  await expect(one.sync()).rejects.toThrow('no longer leads there');
  expect(elsewhere.refs).toEqual([]);
  one.git('remote', 'set-url', 'origin', team.remote.root);

  await leaveTeam(one.workspace, 'script');
  expect(teamStatusOf(copy.workspace).ref).toBeNull();

  const [{ ref }, moved] = [teamStatusOf(two.workspace), new Member()];
  renameSync(two.root, moved.root);
  expect(await moved.sync()).toMatchObject({ ref });
  vi.stubEnv('CTXKIT_HOME', scratchFolder());
  await expect(moved.sync()).rejects.toThrow('has not joined');
});

test.each([
  ['https://me:p@ss@example.com/a.git?token=x', 'https://example.com/a.git'],
  ['ssh://git:pass@example.com:22/a.git', 'ssh://git@example.com:22/a.git'],
  ['git@example.com:a.git', 'git@example.com:a.git'],
])('%s is shown without its credentials', (url, shown) => expect(shownUrl(url)).toBe(shown));

test('a store that is damaged, or was left locked, costs nothing', async () => {
  const { one, two, ref } = await pair();
  const store = two.path('.git/ctxkit/team.git');
  const harms = [
    () => writeFileSync(join(store, 'shallow.lock'), '') ?? writeFileSync(join(store, `${ref}.lock`), ''),
    () =>
      readdirSync(join(store, 'objects')).forEach((name) => rmSync(join(store, 'objects', name), { recursive: true })),
    () => rmSync(join(store, 'HEAD')),
  ];
  for (const [index, harm] of harms.entries()) {
    await work(one, `more-${index}`);
    await one.sync();
    harm();
    expect(await two.sync()).toMatchObject({ fetched: 1, members: [{ problem: null }] });
    expect((await counts(two))[0]).toBe(3 + index);
  }
  expect(existsSync(join(store, 'HEAD'))).toBe(true);
});

test('over HTTP it uses the clone’s credentials, asks for none, and moves only what changed', async () => {
  const team = new Team(FILES);
  const [one, two, served] = [team.clone('Person 1'), team.clone('Person 2'), await team.serve()];
  served.gate = ({ headers }, response) =>
    headers.authorization !== 'Basic eDp5' && Boolean(response.writeHead(401, { 'www-authenticate': 'Basic' }).end());
  for (const member of [one, two]) member.git('remote', 'set-url', 'origin', served.url);
  const start = Date.now();
  for (let week = 4; week > 0; week--) {
    await withClock(
      () => start - week * 7 * DAY_MS,
      () => one.inject('invoices', { session: `week-${week}` }),
    );
  }
  await expect(one.join()).rejects.toMatchObject({ hint: expect.stringMatching(/needs credentials.*You have joined/) });
  for (const member of [one, two]) member.git('config', 'http.extraHeader', 'Authorization: Basic eDp5');
  await one.sync();
  await two.sync(true);
  expect(served.packs).toEqual([8, 8]);
  await one.inject('invoices', { session: 'latest' });
  await one.sync();
  await two.sync(true);
  await two.sync(true);
  // The commit, its tree and one week's file.
  expect(served.packs).toEqual([8, 8, 3, 3]);
  expect((await counts(two))[0]).toBe(5);
});
