import { expect, test } from 'vitest';
import { IMPORT_LIMITS } from '#shared/limits/import';
import { Checkout } from '#testing/checkout';
import { ClaudeTranscript } from '#testing/transcripts';

test('sessions import says what it added and what it skipped, and the list marks them', () => {
  const repo = new Checkout().init({ 'CLAUDE.md': '- Be brief.\n' });
  expect(repo.run(['sessions', 'import']).stdout).toContain('No session of this repository was found');
  const session = new ClaudeTranscript(repo).prompt('Fix it.').raw('{"cut').run('make').save();
  expect(repo.run(['sessions', 'import', '--dry-run']).stdout).toContain('Would import 1 new session and 1 tool call.');
  expect(repo.run(['sessions', 'import'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Imported 1 new session and 1 tool call.'),
    stderr: expect.stringContaining(`${session.path}: Line 2 is cut short`),
  });
  expect(repo.json('sessions', 'import')).toEqual({ sessions: 0, tool_calls: 0, skipped: [] });
  expect(repo.run(['sessions', 'import']).stdout).toContain('There are no new sessions');
  expect(repo.run(['sessions']).stdout).toMatch(/imported +claude .* Fix it\./);
  expect(repo.run(['sessions', 'import', '--host', 'vim']).stderr).toContain('"vim" is not a host');
});

test('rules says why nothing is broken, and its FILE:LINE names a rule to other commands', () => {
  const repo = new Checkout().init({
    'CLAUDE.md': '- Be brief.\n',
    'api/jobs/AGENTS.md': '- Be kind.\n',
    'web/AGENTS.md': '# Web\n\n- Never run `npm publish`.\n',
  });
  new ClaudeTranscript(repo).prompt('Go.').instructions({ 'CLAUDE.md': '- Be brief.' }).run('make').save();
  repo.run(['sessions', 'import']);
  const { stdout } = repo.run(['rules']);
  expect(stdout).toContain('No session had 2 rules, in web/AGENTS.md, api/jobs/AGENTS.md.');
  expect(stdout).toContain('No rule that a session had has a check');
  expect(repo.json('checks', 'set', 'web/AGENTS.md:3', '--on-break', 'block').rule).toMatchObject({
    text: 'Never run `npm publish`.',
    check: { on_break: 'block' },
  });
  expect(repo.run(['rules', 'outcomes', '--key', 'web/AGENTS.md:9']).stderr).toContain('no fact web/AGENTS.md:9');
});

test('a large import, which is read in a thread, gives each session its own receipt', () => {
  const repo = new Checkout().init({ 'CLAUDE.md': '- Be brief.\n' });
  const sessions = ['one', 'two', 'three', 'four'].map((branch) => {
    const session = new ClaudeTranscript(repo, { branch }).prompt('Go.').instructions({ 'CLAUDE.md': '- Be brief.' });
    return session
      .raw({ type: 'summary', summary: 'x'.repeat(IMPORT_LIMITS.threadBytes / 4) })
      .run('make')
      .save();
  });
  expect(repo.json('sessions', 'import')).toEqual({ sessions: 4, tool_calls: 4, skipped: [] });
  for (const { id } of sessions)
    expect(repo.json('sessions', 'show', id)).toMatchObject({ tool_call_count: 1, metrics: { served_facts: 1 } });
});
