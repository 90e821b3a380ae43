import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeRepo } from '#testing/repo';
import { scratchFolder } from '#testing/sandbox';
import { CodexTranscript } from '#testing/transcripts';
import { importSessions } from './import';

/** Node 20 cannot compress, so this is a Zstandard frame whose blocks are stored as they are. */
function pack({ path }: CodexTranscript, lostBytes = 0) {
  const [plain, parts] = [readFileSync(path), [Buffer.from('28b52ffd0058', 'hex')]];
  for (let start = 0; start < plain.length; start += 700) {
    const [block, header] = [plain.subarray(start, start + 700), Buffer.alloc(3)];
    header.writeUIntLE(8 * block.length + Number(start + 700 >= plain.length), 0, 3);
    parts.push(header, block);
  }
  const frame = Buffer.concat(parts);
  writeFileSync(`${path}.zst`, frame.subarray(0, frame.length - lostBytes));
  rmSync(path);
}

function sessionIn(repo, cwd = repo.root) {
  const session = new CodexTranscript(repo, { cwd }).begin().prompt('Go.');
  for (let count = 0; count < 100; count++) session.run(`make part-${count}`);
  return session.save();
}

test('a compressed transcript is read, and adds nothing to what was imported before it was compressed', async () => {
  const repo = makeRepo({ 'AGENTS.md': '- Be brief.\n' });
  const earlier = sessionIn(repo);
  await importSessions(repo.workspace);
  for (const session of [earlier, sessionIn(repo), sessionIn(repo, scratchFolder())]) pack(session);
  expect(await importSessions(repo.workspace)).toEqual({ sessions: 1, tool_calls: 100, skipped: [] });
});

test('one that is cut short is named', async () => {
  const repo = makeRepo({ 'AGENTS.md': '- Be brief.\n' });
  const session = sessionIn(repo);
  pack(session, 10);
  expect((await importSessions(repo.workspace)).skipped).toEqual([
    { path: `${session.path}.zst`, reason: 'It could not be read to its end: unexpected EOF' },
  ]);
});
