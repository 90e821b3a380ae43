import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { TestAgent } from '#testing/agent';
import { makeRepo } from '#testing/repo';
import { GeminiTranscript } from '#testing/transcripts';
import { importSessions } from '../import/import';
import { listOutcomes } from '../rules/rules';

const FILES = {
  '.ctx': 'gotchas:\n  - text: Refunds take a week.\n    pinned: true\n',
  'GEMINI.md': '- Never run `git stash`.\n',
  'pay/AGENTS.md': '- Never edit `rates.js`.\n',
  'pay/a.js': '',
};

/** As the host writes it: the summary, its own reply, a copy of the prompt that it kept, and what it dropped. */
function compress(transcript: GeminiTranscript, kept: string) {
  const message = (type, text) => ({
    id: randomUUID(),
    timestamp: new Date().toISOString(),
    type,
    content: [{ text }],
  });
  transcript.raw(message('user', '<state_snapshot>So far.</state_snapshot>'));
  transcript.raw(message('gemini', 'Got it. Thanks for the additional context!')).raw(message('user', kept));
  return transcript.raw({ $patch: { removeIds: [] } });
}

test('facts come again after a compaction, which only the transcript shows', async () => {
  const repo = makeRepo(FILES);
  const transcript = new GeminiTranscript(repo).begin().prompt('Tidy the shop.').save();
  const [agent, fields] = [new TestAgent(repo, 'gemini', transcript.id), { transcript_path: transcript.path }];
  const read = () => agent.tool('read_file', { file_path: 'pay/a.js' }, fields);
  await agent.start();
  expect(await agent.send('BeforeAgent', { prompt: 'Tidy the shop.', ...fields })).toContain('Refunds');
  expect(await read()).toContain('rates.js');
  expect(await read()).toBe('');
  compress(transcript, 'Tidy the shop.').say('x'.repeat(3_000_000)).save();
  const restored = `${await read()}${await read()}`;
  for (const text of ['rates.js', 'Refunds', 'Task before compaction: Tidy']) expect(restored).toContain(text);
  transcript.say('More.').save();
  expect(await read()).toBe('');
  await importSessions(repo.workspace);
  expect(agent.detail.events.filter(({ kind }) => /compaction|prompt/.test(kind))).toHaveLength(2);
});

test('an import takes neither the summary nor a kept message for a prompt', async () => {
  const repo = makeRepo(FILES);
  const transcript = new GeminiTranscript(repo, { at: new Date(Date.now() - 60_000).toISOString() }).begin();
  compress(transcript.prompt('One.'), 'One.').prompt('Two.').save();
  await importSessions(repo.workspace);
  const { events } = new TestAgent(repo, 'gemini', transcript.id).detail;
  expect(events.filter(({ kind }) => kind === 'prompt').map(({ summary }) => summary)).toEqual(['One.', 'Two.']);
  expect(events.filter(({ kind }) => kind === 'compaction')).toHaveLength(1);
});

test('each of several subagents gets a fact, and none answers for one that went to another', async () => {
  const agent = new TestAgent(makeRepo(FILES), 'gemini');
  await agent.prompt('Go.');
  const read = () => agent.tool('read_file', { file_path: 'pay/a.js' });
  const calls = ['one', 'two'].map((prompt) => ({ tool_name: 'invoke_agent', tool_input: { prompt } }));
  for (const call of calls) await agent.send('BeforeTool', call);
  expect(await read()).toContain('rates.js');
  expect(await read()).toContain('rates.js');
  await agent.tool('write_file', { file_path: 'pay/rates.js', content: '' });
  await agent.tool('run_shell_command', { command: 'git stash' });
  const { outcomes } = await listOutcomes(agent.repo.workspace, { limit: 20, offset: 0 });
  expect(outcomes.map(({ source }) => source)).toEqual(['GEMINI.md']);
  await agent.send('AfterTool', calls[0]);
  expect(await read()).toContain('rates.js');
  expect(await read()).toBe('');
});
