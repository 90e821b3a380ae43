import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { BLOCK_MARK } from '#hosts/events';
import { TestAgent } from '#testing/agent';
import { CopilotTranscript, shellOutput } from '#testing/copilot';
import { OpenCodeStore } from '#testing/opencode';
import { forgetHostFolders } from '#testing/programs';
import { makeRepo, type TestRepo } from '#testing/repo';
import { scratchFolder } from '#testing/sandbox';
import { countWaiting } from './find';
import { importSessions, type ImportOptions } from './import';
import { replayTranscripts } from './replay';

const FILES = { 'AGENTS.md': '- Run `make lint` often.\n', 'src/a.js': 'a\n' };
const NOTHING = { sessions: 0, tool_calls: 0, skipped: [] };
const PATCH = '*** Begin Patch\n*** Update File: src/a.js\n@@\n-a\n+b\n*** End Patch';

beforeEach(forgetHostFolders);

const run = (repo: TestRepo, options: ImportOptions = {}) => importSessions(repo.workspace, options);
const detailOf = (repo: TestRepo, { id }: { id: string }) => new TestAgent(repo, 'claude', id).detail;

function timeline(repo: TestRepo, { id }: { id: string }) {
  const sql = `SELECT iif(subagent IS NULL, NULL, '>'), iif(type LIKE 'tool_%', substr(type, 6), NULL), kind, summary, exit_code
    FROM events WHERE session_id = ? AND kind != 'host_rules' ORDER BY at, seq`;
  return repo.workspace.ledger.tuples(sql, id).map((words) => words.filter((word) => word || word === 0).join(' '));
}

describe('Copilot CLI', () => {
  test('each call has the outcome that it had, and a subagent’s work is its own', async () => {
    const repo = makeRepo(FILES);
    const session = new CopilotTranscript(repo, { branch: 'fix' }).begin().prompt('Fix it.');
    session
      .tool('view', { path: repo.path('src/a.js') })
      .tool('apply_patch', PATCH)
      .run('make test', 2);
    session.tool('bash', { command: 'make old' }, '<exited with exit code 0>');
    session.tool('bash', { command: 'make watch', mode: 'async' }, '<command started in background with shellId: 1>');
    session.tool('bash', { command: 'git push' }, '', { error: { message: 'Denied', code: 'denied' } });
    session.tool('view', { path: 'gone.js' }, '', { error: { message: 'Path does not exist', code: 'failure' } });
    const toolCallId = session.use('task', { prompt: 'Look.' });
    session.agentId = 'sub-1';
    session.row('subagent.started', { toolCallId, agentType: 'explore' }).prompt('Look.').run('ls').say('Found.');
    session.agentId = undefined;
    session.result(toolCallId, 'Found.').prompt('The skill’s text.', { source: 'skill-pdf' });
    session.row('session.compaction_complete', { success: true }).say('Done.').prompt(`${BLOCK_MARK} run lint.`);
    session
      .say('Done again.')
      .row('session.shutdown')
      .row('session.resume')
      .prompt('More.')
      .use('bash', { command: 'x' });
    session.save();
    new CopilotTranscript(repo, { cwd: scratchFolder() }).begin().prompt('Elsewhere.').save();
    new CopilotTranscript(repo).begin().save();

    expect(await run(repo)).toEqual({ ...NOTHING, sessions: 1, tool_calls: 9 });
    expect(detailOf(repo, session)).toMatchObject({ agent_id: 'copilot', branch: 'fix', title: 'Fix it.' });
    expect(timeline(repo, session)).toEqual([
      'start startup',
      'prompt Fix it.',
      'success read src/a.js',
      'success edit src/a.js',
      'failure run make test 2',
      'success run make old 0',
      'success run make watch',
      'refused run git push',
      'failure read gone.js',
      '> subagent Look.',
      '> success run ls 0',
      expect.stringMatching(/^success tool/),
      'compaction',
      'turn_end Done.',
      'turn_end Done again.',
      'start resume',
      'prompt More.',
      expect.stringMatching(/^gap A call has no result/),
    ]);
    expect(await run(repo, { paths: [repo.home] })).toMatchObject({ sessions: 0, tool_calls: 0 });
  });

  test('what hooks saw is not added again, though they give no ids and other names', async () => {
    const repo = makeRepo(FILES);
    const session = new CopilotTranscript(repo, { at: new Date().toISOString() }).begin().prompt('Go.');
    const agent = new TestAgent(repo, 'copilot', session.id);
    await agent.start('new');
    await agent.prompt('Go.');
    for (const timestamp of [1, 2]) {
      const tool_result = { text_result_for_llm: shellOutput(0) };
      await agent.send('PostToolUse', { timestamp, tool_name: 'Bash', tool_input: { command: 'make' }, tool_result });
    }
    await agent.send('PostToolUse', { timestamp: 3, tool_name: 'Edit', tool_input: PATCH });
    session.run('make').run('make').tool('apply_patch', PATCH).run('make').save();
    expect(await run(repo)).toEqual({ ...NOTHING, tool_calls: 1 });
    expect(timeline(repo, session)).toHaveLength(6);
  });

  test('a broken line is named and leaves a gap, and the rest is read', async () => {
    const repo = makeRepo(FILES);
    const session = new CopilotTranscript(repo).begin().prompt('Go.').raw('{"type":"tool.exe').run('make').save();
    appendFileSync(session.path, `${JSON.stringify({ type: 'tool.execution_start', data: null })}\n`);
    const { tool_calls, skipped } = await run(repo);
    expect([tool_calls, skipped[0].reason]).toEqual([1, expect.stringContaining('Line 3 and 1 other')]);
    expect(timeline(repo, session)[2]).toMatch(/^gap/);
  });
});

describe('OpenCode', () => {
  test('each call has the outcome that it had, and a subagent’s session is part of its parent’s', async () => {
    const repo = makeRepo(FILES);
    const store = new OpenCodeStore(repo);
    const session = store
      .session()
      .prompt('Fix it.')
      .tool('read', { filePath: repo.path('src/a.js') });
    session.tool('apply_patch', { patchText: PATCH }).run('make test', 2).run('make slow', null);
    session.tool(
      'bash',
      { command: 'git push' },
      { error: 'The user rejected permission to use this specific tool call.' },
    );
    session.tool('bash', { command: 'rm -r src' }, { error: `${BLOCK_MARK} never.` });
    session.tool('read', { filePath: 'gone.js' }, { error: 'File not found' });
    const child = store.session({ parent: session.id }).prompt('Look.', 'explore');
    store.session({ parent: child.id }).prompt('Look closer.', 'explore').run('ls');
    session.tool('task', { prompt: 'Look.' }, { output: 'Found.', metadata: { sessionId: child.id } });
    session
      .message({ role: 'user' }, [{ type: 'compaction' }])
      .say('A summary.', { summary: true })
      .say('Done.');
    session.message({ role: 'user' }, [
      { type: 'text', synthetic: true, text: 'The following tool was executed by the user' },
    ]);
    session
      .run('make mine')
      .prompt('More.')
      .say('Half a', { error: { name: 'MessageAbortedError' } });
    store.session({ directory: scratchFolder() }).prompt('Elsewhere.');
    store.session();
    const bytes = [store.path, `${store.path}-wal`].map((path) => readFileSync(path));

    expect(await countWaiting(repo.workspace)).toMatchObject({ hosts: [{ name: 'opencode', sessions: 1 }] });
    expect(await run(repo)).toEqual({ ...NOTHING, sessions: 1, tool_calls: 9 });
    expect(timeline(repo, session)).toEqual([
      'start startup',
      'prompt Fix it.',
      'success read src/a.js',
      'success edit src/a.js',
      'failure run make test 2',
      'success run make slow',
      'refused run git push',
      'refused run rm -r src',
      'failure read gone.js',
      '> subagent Look.',
      '> subagent Look closer.',
      '> success run ls 0',
      expect.stringMatching(/^success tool/),
      'compaction',
      'turn_end Done.',
      expect.stringMatching(/^gap The user ran a command/),
      'prompt More.',
    ]);
    expect([store.path, `${store.path}-wal`].map((path) => readFileSync(path))).toEqual(bytes);
    expect(await replayTranscripts(repo.workspace, [session.id], () => {})).toEqual([session.id]);
  });

  test('only a session that has changed is read again, and a fork adds only its own events', async () => {
    const repo = makeRepo(FILES);
    const store = new OpenCodeStore(repo);
    const session = store.session().prompt('Go.').run('make').say('Done.');
    store.session().prompt('Other.');
    expect(await run(repo, { paths: [store.path] })).toEqual({ ...NOTHING, sessions: 2, tool_calls: 1 });
    const fork = session.fork().prompt('Another way.').run('make other');
    session.prompt('Go.').run('make');
    expect((await countWaiting(repo.workspace)).sessions).toBe(2);
    expect(await run(repo)).toEqual({ ...NOTHING, sessions: 1, tool_calls: 2 });
    expect(timeline(repo, fork)).toEqual([
      'start fork',
      expect.stringMatching(/^gap This session goes on from another/),
      'prompt Another way.',
      'success run make other 0',
    ]);
    expect(await run(repo)).toEqual(NOTHING);
  });

  test('a rule file that came with a read is taken as it was then', async () => {
    const repo = makeRepo(FILES);
    const loaded = [repo.path('src/deep/AGENTS.md'), repo.path('src/CLAUDE.md')];
    const texts = loaded.map((path, place) => `Instructions from: ${path}\n- Never use version ${place}.\n`);
    const output = `<content>1: a</content>\n\n<system-reminder>\n${texts.join('\n\n')}\n</system-reminder>\n\nNotes.`;
    const session = new OpenCodeStore(repo).session().prompt('Go.');
    session.tool('read', { filePath: 'src/deep/a.js' }, { output, metadata: { loaded } });
    await run(repo);
    const { facts } = new TestAgent(repo, 'opencode', session.id).receipts.at(-1);
    expect(facts.map(({ source, content }) => `${source} ${content}`).sort()).toEqual([
      'src/CLAUDE.md Never use version 1.',
      'src/deep/AGENTS.md Never use version 0.',
    ]);
  });

  test('what the plugin saw is not added again', async () => {
    const repo = makeRepo(FILES);
    const session = new OpenCodeStore(repo).session().prompt('Go.').run('make', 0, 'call_1').run('make').say('Done.');
    const agent = new TestAgent(repo, 'opencode', session.id);
    await agent.start();
    await agent.prompt('Go.');
    await agent.tool('bash', { command: 'make' }, { tool_use_id: 'call_1' });
    await agent.send('Stop', { last_assistant_message: 'Done.' });
    expect(await run(repo)).toEqual({ ...NOTHING, tool_calls: 1 });
    expect(timeline(repo, session)).toHaveLength(5);
  });

  test('a session larger than a page is read whole, past a part that is broken', async () => {
    const repo = makeRepo(FILES);
    const session = new OpenCodeStore(repo).session().prompt('Go.').message({ role: 'assistant' }, ['{"type":']);
    for (let count = 0; count < 5; count++)
      session.tool('read', { filePath: 'src/a.js' }, { output: 'x'.repeat(2 ** 20) });
    expect(await run(repo)).toMatchObject({
      tool_calls: 5,
      skipped: [{ reason: expect.stringContaining('malformed') }],
    });
  });

  test('a damaged database is named, and the other hosts are imported', async () => {
    const repo = makeRepo(FILES);
    const path = join(repo.home, '.local/share/opencode/opencode.db');
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, 'This is no database, though it has the name of one.');
    new CopilotTranscript(repo).begin().prompt('Go.').save();
    expect(await run(repo)).toMatchObject({
      sessions: 1,
      skipped: [{ path, reason: expect.stringContaining('not a database') }],
    });
  });
});
