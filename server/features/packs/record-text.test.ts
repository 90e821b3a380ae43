import { expect, test } from 'vitest';
import { makeRepo } from '#testing/repo';
import { factsQuotedIn, recordText } from './record-text';
import { unscored } from './selection';

test('a loader’s text gets a receipt with the facts that it holds whole, and without its secrets', async () => {
  const repo = makeRepo({
    'AGENTS.md': '# Rules\n\nRound once,\nat the end.\n\nNever log a card,\nnot even in tests.\n',
  });
  const memory = await repo.workspace.memory();
  const text = 'Round once,\nat the end.\n\nNever log a card,\n[cut]\npostgres://shop:hunter2hunter2@db/shop\n';
  const facts = factsQuotedIn(memory, 'AGENTS.md', text).map((fact) => unscored(fact, 'SCOPE_MATCH', {}));
  const occasion = { request: 'Load', cwd: '', files: [], session: 'one', agent: undefined, via: 'cli' };
  const { receipt_id } = recordText(repo.workspace, memory, { text, tokens: 30, facts }, occasion);

  const { body } = await repo.api()('GET', `/receipts/${receipt_id}`);
  expect(body).toMatchObject({ session: 'one', total_tokens: 30, facts: [{ content: 'Round once, at the end.' }] });
  expect(body.text).toContain('Never log a card,\n[cut]');
  expect(body.text).not.toContain('hunter2');
});
