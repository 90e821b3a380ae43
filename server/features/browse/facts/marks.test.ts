import { expect, test } from 'vitest';
import { showFact } from '#features/browse/facts/facts';
import { openSession } from '#memory/ledger/sessions';
import { contents, makeRepo } from '#testing/repo';

const RULE = 'Refunds always go back to the original card of the customer.';

async function twoCopies(files = { 'AGENTS.md': `- ${RULE}\n`, 'CLAUDE.md': `- ${RULE}\n` }) {
  const repo = makeRepo(files);
  const api = repo.api();
  const keyIn = async (source: string) => (await repo.facts()).find((fact) => fact.source === source).key;
  return {
    repo,
    mute: async (source: string, muted: boolean) =>
      (await api('POST', '/facts/marks', { key: await keyIn(source), muted })).body,
    shown: async (source: string) =>
      (await showFact(repo.workspace, await keyIn(source), { limit: 1, offset: 0 })).current,
    served: async () => contents(await repo.preview('refunds to the original card')).length,
  };
}

test('a mute covers the copies, follows a rewording, and is taken off from any of them', async () => {
  const { repo, mute, shown, served } = await twoCopies();
  expect(await served()).toBe(1);
  await mute('AGENTS.md', true);
  expect([await served(), (await shown('CLAUDE.md')).muted]).toEqual([0, true]);
  await mute('CLAUDE.md', false);
  expect([await served(), (await shown('AGENTS.md')).muted]).toEqual([1, false]);

  await mute('AGENTS.md', true);
  repo.write({ 'AGENTS.md': `- ${RULE.replace('customer', 'buyer')}\n` });
  expect([await served(), (await shown('AGENTS.md')).muted, (await shown('CLAUDE.md')).muted]).toEqual([0, true, true]);
});

test('a line says which of the hosts in use load it themselves', async () => {
  const { repo, mute, shown } = await twoCopies({
    'GEMINI.md': `- ${RULE}\n`,
    '.ctx': 'gotchas: [Seats are whole.]\n',
  });
  const hosts = ['Gemini CLI', 'Copilot CLI'];
  expect([(await shown('GEMINI.md')).loaded_by, (await shown('.ctx')).loaded_by]).toEqual([hosts, []]);
  expect(await mute('GEMINI.md', true)).toMatchObject({ muted: true, loaded_by: hosts });
  openSession(repo.workspace.ledger, { id: 's', root: repo.root, folder: '', branch: null, agent: 'codex' });
  expect((await shown('GEMINI.md')).loaded_by).toEqual([]);
});
