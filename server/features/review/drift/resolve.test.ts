import { expect, test } from 'vitest';
import { driftChange, driftReport, resolvedDrift } from '#shared/drift';
import { makeRepo } from '#testing/repo';

const RETRY = 'export function giveUp() {}\n';
const KEY_FILE = 'key_files:\n  - path: retry.ts\n    why: Retries failed charges.\n';

test('over HTTP, findings show their change and are followed, verified, retired or muted', async () => {
  const repo = makeRepo({ 'retry.ts': RETRY, 'a.ts': 'a', 'b.ts': 'b', 'c.ts': 'c' });
  repo.commit('Note', {
    '.ctx': `# Ours.\n${KEY_FILE}    anchor: { path: retry.ts, text: giveUp }\n  - path: a.ts\n    verified_at: "${repo.git('rev-parse', 'HEAD')}"\n  - { path: b.ts, locked: true }\n`,
    'AGENTS.md': '`c.ts` counts.\n',
  });
  repo.git('mv', 'retry.ts', 'again.ts');
  repo.git('rm', '--quiet', 'b.ts', 'c.ts');
  repo.commit('Move on', { 'a.ts': 'changed' });
  const api = repo.api();
  const list = async () =>
    driftReport.parse((await api('GET', '/drift')).body).results.flatMap((each) => each.stale_entries);
  const ids = Object.fromEntries((await list()).map(({ path, id }) => [path, id]));
  const act = async (action: string, path: string, unlock = false) =>
    resolvedDrift.parse((await api('POST', '/drift/resolve', { action, ids: [ids[path]], unlock })).body);

  expect(driftChange.parse((await api('GET', `/drift/${ids['a.ts']}/change`)).body)).toMatchObject({
    diff: expect.stringContaining('+changed'),
    commits: [{ subject: 'Move on' }],
  });
  expect((await act('retire', 'b.ts')).skipped).toMatchObject([{ message: 'The entry is locked.' }]);
  expect((await act('verify', 'c.ts')).skipped).toMatchObject([
    { message: 'This finding allows only: retire, reword, dismiss, mute.' },
  ]);
  await act('follow', 'retry.ts');
  await act('verify', 'a.ts');
  await act('retire', 'b.ts', true);
  await act('mute', 'c.ts');
  expect(await list()).toEqual([]);
  expect(repo.read('.ctx')).toMatch(
    /^# Ours\.\n[^]*- path: again\.ts\n.*\n {4}anchor: \{ path: again\.ts, text: giveUp \}/,
  );
  expect((await act('follow', 'retry.ts')).skipped).toMatchObject([
    { message: 'There is no such finding, or it no longer stands.' },
  ]);
  expect((await api('GET', '/drift?ctx_path=../x')).status).toBe(400);
  expect((await api('GET', '/drift?ctx_path=nowhere/.ctx')).status).toBe(404);
});
