import { readFileSync, rmSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { listSessions } from '#memory/ledger/reports/sessions';
import { planRetention, retentionRounds } from '#memory/ledger/retention';
import { quickHash } from '#platform/ids';
import { atOnce } from '#platform/turns';
import { TestAgent } from '#testing/agent';
import { daysLater } from '#testing/changes';
import { storesWithSecret, TOKEN_TEXT } from '#testing/planted';
import { makeRepo, type TestRepo } from '#testing/repo';
import { scratchFolder } from '#testing/sandbox';
import { ClaudeTranscript, CodexTranscript, GeminiTranscript } from '#testing/transcripts';
import { keepUp } from './background';
import { countWaiting } from './find';
import { importSessions, type ImportOptions } from './import';
import { replayTranscripts } from './replay';

const FILES = { 'CLAUDE.md': '- Run `make lint` often.\n', 'GEMINI.md': '- Be brief.\n', 'src/a.js': 'a\n' };
const NOTHING = { sessions: 0, tool_calls: 0, skipped: [] };

const run = (repo: TestRepo, options: ImportOptions = {}) => importSessions(repo.workspace, options);
const view = (repo: TestRepo, { id }: { id: string }) => new TestAgent(repo, 'claude', id);
const timeline = (repo: TestRepo, session: { id: string }) =>
  view(repo, session).detail.events.map(({ kind, summary }) => `${kind} ${summary}`);
const sessionIds = ({ workspace }: TestRepo) =>
  listSessions(workspace.ledger, { limit: 100, offset: 0 }).sessions.map(({ id }) => id);

test('the sessions of every host are imported once, as completed, and no transcript is changed', async () => {
  const repo = makeRepo(FILES);
  const claude = new ClaudeTranscript(repo, { branch: 'fix' }).prompt('Fix it.').edit('src/a.js').say('Done.').save();
  new CodexTranscript(repo).begin().prompt('Test it.').run('make test', 2).save();
  new GeminiTranscript(repo).begin().prompt('Read it.').tool('read_file', { file_path: 'src/a.js' }).save();
  const bytes = readFileSync(claude.path);
  expect(await countWaiting(repo.workspace)).toMatchObject({ sessions: 3, following: false });
  expect(await run(repo, { dry_run: true })).toEqual({ ...NOTHING, sessions: 3, tool_calls: 3 });
  expect(sessionIds(repo)).toEqual([]);

  expect(await run(repo)).toEqual({ ...NOTHING, sessions: 3, tool_calls: 3 });
  expect(view(repo, claude).detail).toMatchObject({
    title: 'Fix it.',
    branch: 'fix',
    status: 'completed',
    started_at: '2026-03-02T09:00:00.000Z',
    ended_at: '2026-03-02T09:00:03.000Z',
    imported_at: expect.any(String),
  });
  expect(timeline(repo, claude)).toEqual(['start startup', 'prompt Fix it.', 'edit src/a.js', 'turn_end Done.']);
  expect(await run(repo)).toEqual(NOTHING);
  expect(await run(repo, { paths: [repo.home] })).toEqual(NOTHING);
  expect(await countWaiting(repo.workspace)).toEqual({ sessions: 0, hosts: [], following: true });
  expect(readFileSync(claude.path)).toEqual(bytes);
  expect(repo.git('status', '--porcelain')).toBe('');
});

test('a transcript that has grown adds only what is new', async () => {
  const repo = makeRepo(FILES);
  const session = new ClaudeTranscript(repo).prompt('Go.').instructions({ 'CLAUDE.md': '- One.' }).run('make').save();
  await run(repo);
  session.prompt('Go.').run('make').save();
  expect(await run(repo)).toEqual({ ...NOTHING, tool_calls: 1 });
  expect(timeline(repo, session).slice(1)).toEqual([
    'host_rules CLAUDE.md',
    'prompt Go.',
    'run make',
    'prompt Go.',
    'run make',
  ]);
});

test('calls whose ids are the same are each kept', async () => {
  const repo = makeRepo(FILES);
  const session = new ClaudeTranscript(repo).prompt('Go.');
  for (const error of ['Exit code 1', undefined])
    session.result(session.use('Bash', { command: 'make' }, 'call_1'), error);
  session.save();
  expect((await run(repo)).tool_calls).toBe(2);
});

test.each([false, true])(
  'a fork has only its own events, and the rules that it took over (apart: %s)',
  async (isApart) => {
    const repo = makeRepo(FILES);
    const parent = new ClaudeTranscript(repo).prompt('Go.').instructions({ 'CLAUDE.md': '- One.' }).run('make').save();
    if (isApart) await run(repo);
    const fork = new ClaudeTranscript(repo, { at: '2026-03-02T10:00:00Z' });
    fork.rows = parent.rows.map((row) => ({ ...Object(row), sessionId: fork.id, requestSessionId: parent.id }));
    fork.prompt('Try another way.').run('make other').save();
    utimesSync(fork.path, 0, 0);
    expect(await run(repo, { dry_run: true })).toEqual(await run(repo));
    expect(timeline(repo, parent).slice(2)).toEqual(['prompt Go.', 'run make']);
    expect(timeline(repo, fork)).toEqual([
      'start fork',
      'host_rules CLAUDE.md',
      expect.stringMatching(/^gap This session goes on from another/),
      'prompt Try another way.',
      'run make other',
    ]);
  },
);

test.each(['now', '0.1.0'])(
  'a session that hooks saw (%s) gets only what they missed, and keeps its receipts',
  async (version) => {
    const repo = makeRepo(FILES);
    const session = new ClaudeTranscript(repo).prompt('Go.').instructions({ 'CLAUDE.md': FILES['CLAUDE.md'] });
    const agent = view(repo, session);
    await agent.start();
    await agent.prompt('Go.');
    const tool_use_id = session.use('Bash', { command: 'make lint' });
    await agent.run('make lint', { tool_use_id });
    await agent.send('Stop', { last_assistant_message: 'Done.' });
    session.result(tool_use_id).run('git push', "The user doesn't want to proceed.").say('Done.').save();
    if (version === '0.1.0')
      repo.workspace.ledger.run(
        "UPDATE events SET id = 'evt_old', call_id = ? WHERE kind = 'run'",
        quickHash(tool_use_id),
      );
    const [before, receipts] = [timeline(repo, session), agent.receipts];

    expect(await run(repo)).toEqual({ ...NOTHING, tool_calls: 1 });
    expect(timeline(repo, session).toSorted()).toEqual([...before, 'run git push'].toSorted());
    expect(agent.receipts).toEqual(receipts);
    expect(agent.detail.status).toBe('active');
  },
);

test("Gemini CLI's hooks have no ids, so its calls are matched by what they were", async () => {
  const repo = makeRepo(FILES);
  const session = new GeminiTranscript(repo).begin().prompt('Go.');
  for (let count = 0; count < 3; count++) session.tool('run_shell_command', { command: 'make' });
  const agent = new TestAgent(repo, 'gemini', session.save().id);
  await agent.prompt('Go.');
  for (const timestamp of [1, 2])
    await agent.tool('run_shell_command', { command: 'make' }, { tool_use_id: undefined, timestamp });
  expect((await run(repo)).tool_calls).toBe(1);
  expect(agent.detail).toMatchObject({ prompt_count: 1, tool_call_count: 3 });
});

test('a refused call edits nothing and is no evidence', async () => {
  const repo = makeRepo(FILES);
  const session = new ClaudeTranscript(repo).prompt('Go.').instructions({ 'CLAUDE.md': FILES['CLAUDE.md'] });
  session.run('make lint > src/a.js', "The user doesn't want to proceed.").save();
  await run(repo);
  expect(view(repo, session).detail.events.at(-1)).toMatchObject({
    event_type: 'tool_refused',
    payload: { outcome: 'refused', edited: [], steps: [] },
  });
  expect(view(repo, session).deliveries('make lint')).toEqual([['host']]);
});

test('sessions of worktrees are found, also of one that was removed, and those of others are not', async () => {
  const repo = makeRepo(FILES);
  const inner = repo.path('vendor/lib');
  repo.git('init', '--quiet', inner);
  const own = [repo.addWorktree('other'), repo.path('.claude/worktrees/gone')].map((cwd) =>
    new ClaudeTranscript(repo, { cwd }).prompt('Go.').edit('src/a.js').save(),
  );
  for (const cwd of [`${repo.root}-two`, inner, scratchFolder()]) {
    new ClaudeTranscript(repo, { cwd }).prompt('Go.').save();
    new CodexTranscript(repo, { cwd }).begin().prompt('Go.').save();
  }
  expect(await run(repo)).toEqual({ ...NOTHING, sessions: 2, tool_calls: 2 });
  for (const session of own) expect(timeline(repo, session)).toContain('edit src/a.js');
  expect(view(repo, own[0]).detail.repo_path).toBe(own[0].cwd);
});

test('what cannot be imported is named, and the rest goes on', async () => {
  const repo = makeRepo(FILES);
  const good = new ClaudeTranscript(repo).prompt('Go.').raw('{"cut').run('make').save();
  const beside = (name: string) => join(dirname(good.path), name);
  new ClaudeTranscript(repo, { cwd: '/elsewhere' }).prompt('Go.').save(beside('a.jsonl'));
  new ClaudeTranscript(repo).prompt('Go.', { cwd: undefined }).save(beside('b.jsonl'));
  new ClaudeTranscript(repo).raw({ other: 'data' }).save(beside('c.jsonl'));
  new ClaudeTranscript(repo).raw('not a transcript').save(beside('d.jsonl'));
  expect(await run(repo, { paths: [dirname(good.path)] })).toEqual({
    sessions: 1,
    tool_calls: 1,
    skipped: [
      { path: beside('a.jsonl'), reason: 'It ran in /elsewhere, which is not part of this repository.' },
      { path: beside('b.jsonl'), reason: 'It does not say which folder it ran in.' },
      { path: beside('c.jsonl'), reason: expect.stringContaining('no conversation') },
      { path: beside('d.jsonl'), reason: 'None of its lines is a JSON object.' },
      { path: good.path, reason: expect.stringMatching(/^Line 2 is cut short/) },
    ],
  });
  await expect(run(repo, { paths: ['missing.jsonl'] })).rejects.toThrow('missing.jsonl does not exist');
  expect(() => run(repo, { host: 'vim' })).toThrow('"vim" is not a host');
  expect(() => run(repo, { since: 'lately' })).toThrow('"lately" is not a time');
});

test('--host and --since choose sessions, and the daemon keeps to that choice', async () => {
  const repo = makeRepo(FILES);
  const claude = (at: string) => new ClaudeTranscript(repo, { at }).prompt('Go.');
  claude('2026-01-01').save();
  const resumed = claude('2026-01-01').prompt('Go on.', { timestamp: '2026-03-01T00:00:00Z' }).save();
  new CodexTranscript(repo).begin().prompt('Go.').save();
  expect(await keepUp(repo.workspace)).toBeNull();
  await run(repo, { host: 'claude', since: '2026-02-01' });
  expect(sessionIds(repo)).toEqual([resumed.id]);
  const later = claude('2026-04-01').save();
  await keepUp(repo.workspace);
  expect(sessionIds(repo)).toEqual([later.id, resumed.id]);
});

test('no secret, private file or written text is stored', async () => {
  const repo = makeRepo({ ...FILES, '.ctx': 'ignore:\n  never_log: [private/]\n' });
  const session = new ClaudeTranscript(repo).prompt(`Use ${TOKEN_TEXT}.`);
  session.instructions({ 'CLAUDE.md': `- The key is ${TOKEN_TEXT}.`, '.env': 'HIDDEN', '../mine.md': '- HIDDEN' });
  session.run(`curl -H "X: ${TOKEN_TEXT}"`, `Exit code 1\nerror: ${TOKEN_TEXT}`).edit('src/a.js', 'HIDDEN');
  session.run('cat private/HIDDEN.txt', 'Exit code 1\nerror: HIDDEN').say(`I used ${TOKEN_TEXT}.`).save();
  expect((await run(repo)).tool_calls).toBe(3);
  repo.workspace.close();
  expect(storesWithSecret(repo)).toEqual([]);
  expect(readFileSync(repo.path('.git/ctxkit/ledger.db'), 'latin1')).not.toContain('HIDDEN');
});

test('its age counts from its import, and once removed it stays out', async () => {
  const repo = makeRepo(FILES);
  const session = new ClaudeTranscript(repo, { at: '2020-01-01' }).prompt('Go.').save();
  await run(repo);
  const [{ ledger }, config] = [repo.workspace, await repo.workspace.config()];
  const clean = async () => atOnce(retentionRounds(ledger, config, planRetention(ledger, config, true)));
  await daysLater(29, clean);
  expect(sessionIds(repo)).toEqual([session.id]);
  await daysLater(31, clean);
  session.run('make').save();
  expect((await countWaiting(repo.workspace)).sessions).toBe(0);
  expect(await run(repo)).toEqual({
    ...NOTHING,
    skipped: [{ path: session.path, reason: expect.stringContaining('removed') }],
  });
  expect(sessionIds(repo)).toEqual([]);
});

test('an import that was stopped goes on from there', async () => {
  const repo = makeRepo(FILES);
  const session = new ClaudeTranscript(repo).prompt('Go.');
  for (let count = 0; count < 3000; count++) session.run(`make part-${count}`);
  session.save();
  const stop = new AbortController();
  const onProgress = ({ tool_calls }) => tool_calls > 0 && stop.abort();
  await expect(run(repo, { signal: stop.signal, onProgress })).rejects.toThrow('aborted');
  const { tool_call_count: kept, status } = view(repo, session).detail;
  expect([status, kept > 0, kept < 3000]).toEqual(['completed', true, true]);
  expect((await run(repo)).tool_calls).toBe(3000 - kept);
});

test('an imported wording dates from its session, and not from the import', async () => {
  const repo = makeRepo(FILES);
  new ClaudeTranscript(repo, { at: '2026-03-02T09:00:00Z' })
    .instructions({ 'CLAUDE.md': '- Run `make`.\n' })
    .prompt('Go.')
    .save();
  await run(repo);
  const [{ key }] = (await repo.api()('GET', '/usage/facts')).body.facts;
  const { revisions } = (await repo.api()('GET', `/facts/${encodeURIComponent(key)}`)).body;
  expect(revisions.at(-1).first_seen_at).toMatch(/^2026-03-02T09/);
});

test('progress counts a session only once it is recorded', async () => {
  const repo = makeRepo(FILES);
  for (let count = 0; count < 20; count++)
    new ClaudeTranscript(repo).prompt(`Go ${count}.`).run(`make ${count}`).save();
  const reports = [];
  const recorded = () => repo.workspace.ledger.number("SELECT count(*) FROM events WHERE kind = 'run'");
  await run(repo, { onProgress: ({ done }) => reports.push([done, recorded()]) });
  expect(reports.filter(([done, inLedger]) => done > inLedger)).toEqual([]);
  expect(reports.at(-1)).toEqual([20, 20]);
});

test('a replay gives the entries again, with their ids and what they wrote', async () => {
  const repo = makeRepo(FILES);
  const [kept, gone] = [1, 2].map(() => new ClaudeTranscript(repo).prompt('Go.').edit('src/a.js', 'added').save());
  await run(repo);
  rmSync(gone.path);
  const entries = [];
  expect(await replayTranscripts(repo.workspace, [kept.id, gone.id], (batch) => entries.push(...batch))).toEqual([
    kept.id,
  ]);
  expect(entries.map(({ id }) => id)).toEqual(view(repo, kept).detail.events.map(({ id }) => id));
  expect(entries.at(-1).whole.written).toEqual([{ path: 'src/a.js', added: 'added', removed: 'a' }]);
});

test('the routes count, start, report and stop', async () => {
  const repo = makeRepo(FILES);
  new ClaudeTranscript(repo).prompt('Go.').run('make').save();
  const api = repo.api();
  const hosts = [{ name: 'claude', title: 'Claude Code', sessions: 1 }];
  expect((await api('GET', '/sessions/import/waiting')).body).toEqual({ sessions: 1, hosts, following: false });
  expect((await api('GET', '/sessions/import')).body.state).toBe('idle');
  expect((await api('POST', '/sessions/import', { host: 'vim' })).status).toBe(400);
  expect(await api('POST', '/sessions/import')).toMatchObject({ status: 202, body: { state: 'running' } });
  expect((await api('POST', '/sessions/import/stop')).body.state).toBe('stopped');
  await api('POST', '/sessions/import');
  const finished = { state: 'finished', done: 1, total: 1, sessions: 1, tool_calls: 1 };
  await vi.waitFor(async () => expect((await api('GET', '/sessions/import')).body).toMatchObject(finished), 20_000);
});
