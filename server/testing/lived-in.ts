import { ruleRecord } from '#features/observe/rules/record';
import { proposeChecks } from '#features/review/proposed-checks/propose';
import { judgeFact } from '#memory/ledger/reports/receipts';
import { now } from '#platform/time';
import { labelOf, TestAgent } from './agent';
import { addGotcha, BILLING, ChangeRepo, setRetries } from './changes';
import { SHOP } from './shop';

const CONFIG = `budget: 3000
history: { inline: true }
ignore: { never_log: [customers.csv] }
retention: { sessions: 36500d, audit_log: 36500d, history: 36500d, proposals: 36500d }
`;

/** A small repository in which the real features have put rows in every table of the ledger. */
export async function livedInRepo(root?: string) {
  const repo = new ChangeRepo(root).init({
    ...SHOP,
    '.ctx': BILLING,
    '.ctxl/config.yaml': CONFIG,
    'CLAUDE.md': '- Run `npm test` before a commit.\n',
    'retry.ts': 'export const ATTEMPTS = 3;\n',
  });
  const agent = new TestAgent(repo);
  await agent.start();
  const served = await agent.prompt('Why do invoices round like this? 发票');
  await agent.edit('src/billing/invoice.ts');
  await agent.run('npm test');
  await agent.send('PostToolUse', { tool_name: 'Write', tool_input: { file_path: repo.path('src/auth/login.ts') } });
  await agent.run('git commit -am "Round invoices"');
  await agent.send('Stop', { last_assistant_message: `As [${labelOf(served, 'half to even')}] says.` });
  const { context_receipt, pack } = await repo.inject('retry failed charges', { session: 'review', agent: 'codex' });
  judgeFact(repo.workspace.ledger, context_receipt.receipt_id, pack.items[0].id, 'helpful');

  await repo.change(addGotcha('Credits expire after a year.'), { session: 'review', reason: 'Seen in support.' });
  await repo.propose(setRetries('Failed charges retry 5 times.'));
  await repo.propose(setRetries('Failed charges retry twice.'));
  await repo.resolve({ text: 'Failed charges retry 4 times.' });
  await repo.change(addGotcha('The state bucket is versioned.'), { ctx_path: 'infra/.ctx' });
  await repo.remember('Seats are billed in advance.');
  await repo.propose(setRetries('Failed charges retry 6 times.'));
  await repo.propose(setRetries('Failed charges never retry.'));
  const [{ key }] = (await repo.facts()).filter(({ source }) => source === 'CLAUDE.md');
  await proposeChecks(repo.workspace, { checks: [{ key, check: { run: 'npm run lint', before: 'commit' } }] });
  repo.write({ 'CLAUDE.md': '- Always run `npm test` before a commit.\n' });
  await ruleRecord(repo.workspace);
  // A suggestion arises only from far more sessions than this.
  repo.workspace.ledger.insert('answered_suggestions', { id: 'dismissed', proposal_id: null, at: now() });
  return repo;
}
