import { expect, test } from 'vitest';
import { LIMITS } from '#shared/limits';
import { labelOf, TestAgent } from '#testing/agent';
import { makeRepo } from '#testing/repo';
import { SHOP } from '#testing/shop';
import { addEvent } from '../events';
import { showEvent } from './timeline';

function lastEvent({ repo, session, detail }: TestAgent) {
  return showEvent(repo.workspace.ledger, session, detail.events.at(-1).id);
}

const words = (count: number) => Array.from({ length: count }, (_, index) => `word${index}`).join(' ');

test('an event names the facts that it bore out and missed, whichever pack came last', async () => {
  const agent = new TestAgent(makeRepo(SHOP));
  const label = labelOf(await agent.prompt('fix how invoices round'), 'half to even');
  const first = lastEvent(agent).receipt_id;
  await agent.prompt('terraform state');
  await agent.send('Stop', { last_assistant_message: `Kept to ${label}.` });
  expect(lastEvent(agent)).toMatchObject({
    evidence_facts: 1,
    bore_out: [{ content: expect.stringContaining('half to even'), receipt_id: first, evidence: [{ kind: 'cited' }] }],
    missed: [],
  });
  await agent.edit('src/auth/login.ts');
  const { misses, missed } = lastEvent(agent);
  expect(missed).toHaveLength(misses);
  expect(missed[0]).toMatchObject({ file: 'src/auth/login.ts', served_late: true });
});

test('a fact that never reached the agent is not called late', async () => {
  const repo = makeRepo(SHOP);
  await repo.inject('terraform state', { session: 's' });
  const edit = { event_type: 'tool_success', tool_name: 'Edit', file_paths: ['src/auth/login.ts'] };
  const { event_id } = (await repo.api()('POST', '/sessions/s/events', edit)).body;
  const { missed } = (await repo.api()('GET', `/sessions/s/events/${event_id}`)).body;
  expect(new Set(missed.map(({ served_late }) => served_late))).toEqual(new Set([false]));
});

test('long prompts and answers are kept whole and redacted, and a cut is declared', async () => {
  const agent = new TestAgent(makeRepo(SHOP));
  for (const text of [words(55), `${words(1500)}\n\nThe end.`]) {
    await agent.prompt(text);
    expect(lastEvent(agent)).toMatchObject({ text, is_text_cut: false });
    await agent.send('Stop', { last_assistant_message: `${text} API_TOKEN=hunter2hunter2` });
    expect(lastEvent(agent).text).toContain(text);
    expect(lastEvent(agent).text).not.toContain('hunter2');
  }
  await agent.send('Stop', { last_assistant_message: words(LIMITS.storedMessageCharacters / 5) });
  expect(lastEvent(agent).is_text_cut).toBe(true);
});

test('an agent that has read a private file cannot quote it into the ledger', async () => {
  const agent = new TestAgent(
    makeRepo({ ...SHOP, '.ctxl/config.yaml': 'ignore:\n  never_log: [pay.csv]\n', 'pay.csv': '' }),
  );
  await agent.start();
  await agent.read('pay.csv', { agent_id: 'a1' });
  await agent.send('SubagentStop', { agent_id: 'a1', last_assistant_message: 'The salaries are low.' });
  await agent.send('Stop', { last_assistant_message: `salaries ${words(100)} salaries` });
  expect(lastEvent(agent).text).toBe('Not kept, since the session had touched a private file.');
  expect(JSON.stringify(agent.detail)).not.toContain('salaries');
});

test('a very long session keeps its start', async () => {
  const agent = new TestAgent(makeRepo(SHOP));
  await agent.prompt('the very first');
  const { ledger } = agent.repo.workspace;
  ledger.write(() => {
    for (let count = 0; count < 5100; count++)
      addEvent(ledger, { session: agent.session, type: 'tool_success', summary: '' });
  });
  const { events } = agent.detail;
  expect([events.length, events[0].summary]).toEqual([5101, 'the very first']);
});

test('a receipt with no fact tells how many the agent had already', async () => {
  const agent = new TestAgent(makeRepo(SHOP));
  await agent.prompt('terraform state');
  await agent.prompt('the terraform state again');
  expect(agent.receipts.at(-1)).toMatchObject({ facts: [], already_sent: 1 });
});

test('a commit whose message is a here-document reads as the commit alone', async () => {
  const agent = new TestAgent(makeRepo(SHOP));
  await agent.start();
  await agent.run(`git add -A && git commit -m "$(cat <<'END'\nRound totals\nEND\n)"`);
  expect(lastEvent(agent).summary).toBe("git add -A; git commit -m 'Round totals'");
});

test('sessions and receipts are found by words as people type them', async () => {
  const agent = new TestAgent(makeRepo(SHOP));
  await agent.prompt('Begin');
  await agent.prompt(`Die Überweisung für die Straße fails in two ΤΑΜΕΊΑ ${words(100)} cafe\u0301`);
  const api = agent.repo.api();
  const found = async (list: string, text: string) =>
    (await api('GET', `/${list}?text=${encodeURIComponent(text)}`)).body.total;
  for (const list of ['sessions', 'receipts']) {
    for (const text of ['überweisung', 'UBERWEIS', 'two ', ' two  fails', 'strasse', 'ταμεία', 'café', 'begin '])
      expect(await found(list, text), `${list} ${text}`).toBe(1);
    expect(await found(list, 'two tabs')).toBe(0);
  }
  // An imported session has prompts, and no packs.
  agent.repo.workspace.ledger.run('DELETE FROM receipts');
  expect(await found('sessions', 'word99 überweisung')).toBe(1);
});
