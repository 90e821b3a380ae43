import { expect, test } from 'vitest';
import { toolCall } from './payload';
import { readEvent } from './read-event';
import { findHost } from './registry';
import { guessToolUse } from './tools';

const writtenBy = (host: string, tool: string, input: object) =>
  toolCall(findHost(host).tools, tool, input, null).use.written;

test.each([
  ['claude', 'Edit', { file_path: 'a.ts', old_string: 'old', new_string: 'new' }, 'new', 'old'],
  ['claude', 'Write', { file_path: 'a.ts', content: 'new' }, 'new', null],
  ['claude', 'NotebookEdit', { notebook_path: 'a.ts', new_source: 'new' }, 'new', null],
  ['gemini', 'replace', { file_path: 'a.ts', old_string: 'old', new_string: 'new' }, 'new', 'old'],
  ['gemini', 'write_file', { file_path: 'a.ts', content: 'new' }, 'new', null],
])('%s %s says what it wrote', (host, tool, input, added, removed) => {
  expect(writtenBy(host, tool, input)).toEqual([{ path: 'a.ts', added, removed }]);
});

test('several edits of one file are joined', () => {
  const edits = [
    { old_string: 'a', new_string: 'b' },
    { old_string: 'c', new_string: 'd' },
  ];
  expect(writtenBy('claude', 'MultiEdit', { file_path: 'a.ts', edits })).toEqual([
    { path: 'a.ts', added: 'b\nd', removed: 'a\nc' },
  ]);
});

test('a patch says what it wrote to each file, under the name that the file ends with', () => {
  const command = [
    '*** Begin Patch',
    '*** Add File: new.ts',
    '+one',
    '+two',
    '*** Update File: old.ts',
    '*** Move to: moved.ts',
    '@@',
    ' kept',
    '-before',
    '+after',
    '*** Delete File: gone.ts',
    '*** End Patch',
  ].join('\n');
  const written = [
    { path: 'new.ts', added: 'one\ntwo', removed: '', created: true },
    { path: 'moved.ts', added: 'after', removed: 'before' },
  ];
  expect(writtenBy('codex', 'apply_patch', { command })).toEqual(written);
  expect(writtenBy('codex', 'Bash', { command: `apply_patch <<'END'\n${command}\nEND` })).toEqual(written);
});

test.each([
  ['claude', 'PostToolUse', 'Write', { originalFile: 'old' }],
  ['gemini', 'AfterTool', 'write_file', { returnDisplay: { originalContent: 'old' } }],
])('a file that %s wrote whole loses what it held', (host, hook_event_name, tool_name, tool_response) => {
  const tool_input = { file_path: 'a.ts', content: 'new' };
  const payload = { session_id: 's', hook_event_name, tool_name, tool_input, tool_response };
  expect(readEvent(findHost(host), JSON.stringify(payload)).event).toMatchObject({
    call: { use: { written: [{ path: 'a.ts', added: 'new', removed: 'old' }] } },
  });
});

test.each([
  [['bash', '-lc', 'npm test | tail'], 'npm test | tail'],
  [['git', 'commit', '-m', 'fix: tidy up'], "git commit -m 'fix: tidy up'"],
  [['rg', 'npm publish|git push'], "rg 'npm publish|git push'"],
  [['python3', '-c', 'import os'], "python3 -c 'import os'"],
  [['pwsh.exe', '-NoProfile', '-Command', 'npm test'], 'npm test'],
])('the words %j are one command', (command, line) => {
  expect(toolCall(findHost('codex').tools, 'shell', { command }, null).use.command).toBe(line);
});

test.each([
  ['cd web &&', undefined, 'web'],
  ["cd 'my app' &&", 'web', 'web/my app'],
  ['cd /srv/shop &&', 'web', '/srv/shop'],
  ['', 'web', 'web'],
])('the files of a patch after %j, from %s, are in %s', (move, workdir, folder) => {
  const command = `${move} apply_patch <<'END'\n*** Begin Patch\n*** Delete File: a.ts\n*** End Patch\nEND`;
  const { use } = toolCall(findHost('codex').tools, 'shell_command', { command, workdir }, null);
  expect(use).toMatchObject({ kind: 'edit', paths: ['a.ts'], folder });
});

test('a caller of the API may say what it wrote', () => {
  expect(guessToolUse('str_replace_editor', { path: 'a.ts', old_str: 'old', new_str: 'new' }).written).toEqual([
    { path: 'a.ts', added: 'new', removed: 'old' },
  ]);
});
