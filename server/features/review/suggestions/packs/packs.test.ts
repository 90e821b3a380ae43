import { expect, test } from 'vitest';
import { logEvent } from '#features/observe/agents/log-event';
import { judgeFact } from '#memory/ledger/reports/receipts';
import { ChangeRepo } from '#testing/changes';
import { contents, itemWith } from '#testing/repo';
import { decideProposal } from '../../changes/proposals/decide';
import { replay } from '../../replay/replay';
import { acceptSuggestion, dismissSuggestion } from '../answer';
import { FEWEST_SESSIONS } from '../finding';
import { listSuggestions } from '../suggestions';

const CONFIG = '.ctxl/config.yaml';
const CODE = { 'src/total.ts': '', 'src/legacy.ts': '', 'lib/mail.ts': '' };
const TOTAL = 'key_files:\n  - path: src/total.ts\n    why: Adds up an invoice.\n';
const LEGACY = `${TOTAL}  - path: src/legacy.ts\n    why: Printed the old invoice.\n`;

class Team extends ChangeRepo {
  private sessions = 0;

  /** Sessions that each ask once and edit one file, and may have one fact marked. */
  async work(count, request = 'fix the invoice', { edit = 'src/total.ts', mark = null, ...options } = {}) {
    for (let done = 0; done < count; done++) {
      const session = `s${this.sessions++}`;
      const served = await this.inject(request, { session, ...options });
      if (edit)
        await logEvent(this.workspace, session, {
          event_type: 'tool_success',
          tool_name: 'Edit',
          tool_input: { file_path: edit },
        });
      if (mark)
        judgeFact(this.workspace.ledger, served.context_receipt.receipt_id, itemWith(served, mark[0]).id, mark[1]);
    }
    return this;
  }

  async suggestions() {
    return (await listSuggestions(this.workspace)).suggestions;
  }

  /** Accepts the only suggestion, and applies its proposal. */
  async follow() {
    const all = await this.suggestions();
    if (all.length !== 1) throw new Error(`Expected one suggestion, not ${JSON.stringify(all)}`);
    const { proposal } = await acceptSuggestion(this.workspace, all[0].id);
    if (proposal) await this.apply(proposal.id);
    return all[0];
  }
}

const team = (ctx, files = {}) => new Team().init({ ...CODE, '.ctx': ctx, ...files });

test('a fact that is served and never used is retired, but only through a proposal and not from a few sessions', async () => {
  const repo = await team(LEGACY).work(FEWEST_SESSIONS - 1);
  for (let count = 0; count < 20; count++) await repo.inject('fix the invoice', { session: 's0' });
  expect(await repo.suggestions()).toEqual([]);
  const [suggestion] = await (await repo.work(1)).suggestions();
  expect(suggestion).toMatchObject({
    kind: 'retire',
    facts: [{ entry_id: 'src/legacy.ts' }],
    counts: { sessions: 8, used: 0 },
  });

  const { proposal } = await acceptSuggestion(repo.workspace, suggestion.id);
  expect(repo.read('.ctx')).toBe(LEGACY);
  expect(await repo.suggestions()).toMatchObject([{ proposal_id: proposal.id }]);
  await repo.apply(proposal.id);
  expect(repo.body()).toBe(TOTAL);
  expect(await repo.suggestions()).toEqual([]);
  await expect(acceptSuggestion(repo.workspace, suggestion.id)).rejects.toThrow(/no suggestion/);
});

test.each([
  ['is locked', `${LEGACY}    locked: true\n`, {}],
  ['is pinned', `${LEGACY}    pinned: true\n`, {}],
  ['is pinned in the config', LEGACY, { [CONFIG]: 'pins: [".ctx#key_files/src/legacy.ts"]\n' }],
  ['names no file or command', `${TOTAL}gotchas:\n  - An invoice is in cents.\n`, {}],
  ['forbids something', `${TOTAL}gotchas:\n  - Never print an invoice with \`src/legacy.ts\`.\n`, {}],
  ['is a contract', `${TOTAL}contracts:\n  - name: old\n    content: An invoice matches \`src/legacy.ts\`.\n`, {}],
])('silence proves nothing against a fact that %s', async (_, ctx, files) => {
  const repo = await team(ctx, files).work(FEWEST_SESSIONS);
  expect(contents(await repo.preview('fix the invoice'))).toHaveLength(2);
  expect(await repo.suggestions()).toEqual([]);
});

test('silence proves nothing in sessions that left no evidence at all, or once the fact has been used', async () => {
  const repo = await team(LEGACY).work(FEWEST_SESSIONS, undefined, { edit: null });
  expect(await repo.suggestions()).toEqual([]);
  expect(await (await repo.work(FEWEST_SESSIONS)).suggestions()).toHaveLength(1);
  expect(await (await repo.work(1, undefined, { edit: 'src/legacy.ts' })).suggestions()).toEqual([]);
});

test('a harmful rule in a rule file is removed from it, since its host would load a muted one', async () => {
  const repo = team(TOTAL, { 'AGENTS.md': '- Always round an invoice up.\n- Be kind.\n' });
  await repo.work(FEWEST_SESSIONS - 2);
  await repo.work(2, undefined, { mark: ['round', 'harmful'] });
  expect(await repo.suggestions()).toEqual([]);
  await repo.work(1, undefined, { mark: ['round', 'harmful'] });
  const { counts } = await repo.follow();
  expect(counts).toEqual({ sessions: 9, used: 0, harmful: 3 });
  expect(repo.read('AGENTS.md')).toBe('- Be kind.\n');
});

test.each(['- Never round an invoice up.\n', '1. Print the invoice with `src/legacy.ts`.\n2. Round the invoice up.\n'])(
  'neither silence nor a verdict takes %j away',
  async (rule) => {
    const repo = await team(TOTAL, { 'AGENTS.md': rule }).work(FEWEST_SESSIONS, undefined, {
      mark: ['invoice up', 'harmful'],
    });
    expect(await repo.suggestions()).toEqual([]);
  },
);

test('a line that another rule file says more fully is only muted, since a host may load just one of them', async () => {
  const line = '- Invoice totals are rounded in 2 steps.\n';
  const repo = team(TOTAL, { 'CLAUDE.md': line, 'AGENTS.md': '- Invoice totals get rounded in 2 separate steps.\n' });
  const { action } = await (await repo.work(FEWEST_SESSIONS)).follow();
  expect(repo.read('CLAUDE.md')).toBe(line);
  expect(repo.workspace.ledger.column('SELECT reason FROM audit')).toEqual([`Mute ${action.key}`]);
});

test('a fact that a tag brings to the wrong requests loses that tag', async () => {
  const repo = team(`${TOTAL}  - path: lib/mail.ts\n    why: Sends reminders.\n    tags: [invoice, smtp]\n`);
  await repo.work(FEWEST_SESSIONS);
  await repo.work(2, 'smtp reminders', { edit: 'lib/mail.ts' });
  expect((await repo.follow()).kind).toBe('narrow');
  expect(repo.data().key_files[1].tags).toEqual(['smtp']);
});

test('a contract that helps in one folder and harms in another is narrowed to the first', async () => {
  const repo = team('contracts:\n  - name: cents\n    content: Amounts are whole cents.\n');
  await repo.work(4, 'fix it', { files: ['src/total.ts'], mark: ['cents', 'helpful'] });
  await repo.work(4, 'fix it', { files: ['lib/mail.ts'], mark: ['cents', 'harmful'] });
  expect((await repo.follow()).kind).toBe('narrow');
  expect(repo.data().contracts[0].scope.paths).toEqual(['src/**']);
});

test.each([
  ['tag', 'key_files:\n  - path: lib/mail.ts\n    why: Sends reminders.\n'],
  [
    'scope',
    'contracts:\n  - name: plain\n    scope:\n      paths: ["lib/**"]\n    content: Sends reminders as plain text.\n',
  ],
])('a fact that is often missed gets a %s from the word that those requests share', async (kind, ctx) => {
  const repo = team(ctx);
  for (const topic of ['footer', 'subject', 'logo', 'links', 'sender', 'dates', 'title', 'width']) {
    await repo.work(1, `fix the customer newsletter ${topic}`, { edit: 'lib/mail.ts' });
    await repo.work(1, `fix the customer page ${topic}`);
  }
  expect(contents(await repo.preview('shorten the newsletter'))).toEqual([]);
  expect(await repo.follow()).toMatchObject({
    kind,
    title: expect.stringContaining('`newsletter`'),
    counts: { missed: 8 },
  });
  expect(contents(await repo.preview('shorten the newsletter'))).toContainEqual(
    expect.stringContaining('Sends reminders'),
  );
});

test.each([
  ['Invoice totals are rounded in 2 steps.', true],
  ['Invoice totals are rounded in 3 steps.', false],
  ['Invoice totals are not rounded in 2 steps.', false],
  ['Invoice totals are printed in 2 steps.', false],
])('beside a fuller fact, %j is merged: %s', async (other, isMerged) => {
  const fuller = 'Invoice totals get rounded in 2 separate steps.';
  const repo = await team(`gotchas:\n  - ${other}\n  - ${fuller}\n`).work(FEWEST_SESSIONS);
  const merges = (await repo.suggestions()).map(({ kind, facts }) => [kind, ...facts.map(({ content }) => content)]);
  expect(merges).toEqual(isMerged ? [['merge', other, fuller]] : []);
});

function withTail(config, more = '') {
  const names = Array.from({ length: 40 }, (_, n) => `old/part${n}.ts`);
  const tail = names.map(
    (path) => `  - path: ${path}\n    why: One of the many parts that once printed some invoice or other.\n`,
  );
  return team(`${TOTAL}${tail.join('')}${more}`, {
    [CONFIG]: config,
    ...Object.fromEntries(names.map((path) => [path, ''])),
  });
}

test.each([
  ['budget: 900 # ours\n', 'budget: 100 # ours\n'],
  ['budget:\n  default_tokens: 900\n', 'budget:\n  default_tokens: 100\n'],
  [
    'budget: 50\nagents:\n  Codex:\n    budget_tokens: 900\n',
    'budget: 50\nagents:\n  Codex:\n    budget_tokens: 100\n',
  ],
])('a budget whose tail is never used is lowered where %j sets it', async (before, after) => {
  const floor = 'scoring:\n  floor: 0\n';
  const repo = await withTail(`${before}${floor}`).work(20, 'add up the invoice total', { agent: 'codex' });
  const lower = (await repo.suggestions()).find(({ kind }) => kind === 'lower_budget');
  await acceptSuggestion(repo.workspace, lower.id);
  expect(repo.read(CONFIG)).toBe(`${after}${floor}`);
  const { facts, tokens } = await replay(repo.workspace, { limit: 200 });
  expect(facts.used_pushed_out).toBe(0);
  expect(tokens.after).toBeLessThan(tokens.before / 4);
});

test('a budget stays when its tail holds a rule that could leave no evidence', async () => {
  const rule = `gotchas:\n  - ${'Be kind to whoever reads it. '.repeat(8)}That goes for an invoice too.\n`;
  const repo = await withTail('budget: 1600\nscoring:\n  floor: 0\n', rule).work(20, 'add up the invoice total');
  const { pack } = await repo.preview('add up the invoice total');
  expect(pack.items.toSorted((a, b) => a.score - b.score)[0].section).toBe('gotchas');
  expect((await repo.suggestions()).map(({ kind }) => kind)).not.toContain('lower_budget');
});

test('a suggestion that was dismissed, or whose proposal was rejected, stays away', async () => {
  const repo = await team(`${LEGACY}  - path: lib/mail.ts\n    why: Mailed the old invoice.\n`).work(FEWEST_SESSIONS);
  const [first, second] = await repo.suggestions();
  await dismissSuggestion(repo.workspace, first.id);
  const { proposal } = (await repo.api()('POST', `/suggestions/${second.id}/accept`)).body;
  await decideProposal(repo.workspace, proposal.id, { status: 'rejected' });
  expect(await (await repo.work(2)).suggestions()).toEqual([]);
});
