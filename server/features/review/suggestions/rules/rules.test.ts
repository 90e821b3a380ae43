import { describe, expect, test } from 'vitest';
import { TestAgent } from '#testing/agent';
import { ChangeRepo } from '#testing/changes';
import { decideProposal } from '../../changes/proposals/decide';
import { outlineRuleFile } from '../../editing/outline';
import { acceptSuggestion, dismissSuggestion, restoreSuggestion, showSuggestion } from '../answer';
import { listSuggestions } from '../suggestions';

const [INVOICE, RETRY, TASKS] = ['src/billing/invoice.ts', 'src/billing/retry.ts', 'src/api/tasks.ts'];
const CODE = { [INVOICE]: '', [RETRY]: '', [TASKS]: '', 'src/tax/rates.ts': '', 'src/tax/zones.ts': '' };
const TOP = '# Shop\n\n## Style\n\n- Prefer small modules.\n- Name things as a customer would.\n';
const BILLING = `## Billing

- \`${INVOICE}\` adds up the lines of an invoice, and rounds half to even on the total alone, through \`roundTotal()\`.
- \`${RETRY}\` tries a failed charge again after one, three and seven days, each time with the same idempotency key.
- A credit note is an invoice with negative lines, and carries the number of the invoice that it corrects in its reference.
- Seats that are added in the middle of a month are charged by the day, and those removed are credited in the next month.
`;

class Team extends ChangeRepo {
  private sessions = 0;

  async play(count, work, host = 'claude') {
    for (let done = 0; done < count; done++) {
      const agent = new TestAgent(this, host, `s${this.sessions++}`);
      await agent.start();
      await agent.prompt('go on');
      await work(agent, done);
    }
    return this;
  }

  /** Three sessions in billing, and five elsewhere. */
  async work(inBilling = change(INVOICE)) {
    await this.play(3, inBilling);
    return this.play(5, change(TASKS));
  }

  async suggested(kind) {
    return (await listSuggestions(this.workspace)).suggestions.filter((each) => each.kind === kind);
  }

  async follow({ id }, input = {}) {
    const { proposal } = await acceptSuggestion(this.workspace, id, input);
    if (proposal) await this.apply(proposal.id);
  }
}

const team = (files) => new Team().init({ ...CODE, ...files });
const change = (path) => async (agent) => {
  await agent.read(path);
  await agent.edit(path);
};
const write = (agent, path, new_string) =>
  agent.tool('Edit', { file_path: agent.repo.path(path), old_string: 'a', new_string });

describe('moving a section', () => {
  test('it goes to the folder that it comes up in, where the next agent gets it on arriving', async () => {
    const repo = await team({ 'CLAUDE.md': `${TOP}\n${BILLING}` }).work();
    const [move] = await repo.suggested('move');
    expect(move).toMatchObject({
      place: { source: 'CLAUDE.md', line: 8 },
      loaded_with: ['src/billing/'],
      counts: { sessions: 8, spared: 5, came_up: 3, in_time: 3 },
    });
    expect((await showSuggestion(repo.workspace, move.id)).diff).toContain('+++ b/src/billing/CLAUDE.md');
    expect(repo.git('status', '--porcelain')).toBe('');

    await repo.follow(move);
    expect(repo.read('CLAUDE.md')).toBe(TOP);
    expect(repo.read('src/billing/CLAUDE.md')).toContain(BILLING.replace('## ', ''));
    await repo.play(1, async (agent) => {
      const loaded = () => agent.deliveries('A credit note').filter(([via]) => via === 'host');
      expect(loaded()).toHaveLength(0);
      await agent.read(RETRY);
      expect(loaded()).toHaveLength(1);
    });
    expect(await repo.suggested('move')).toEqual([]);
  });

  test('for several folders it goes to a file with globs', async () => {
    const tax = '- `src/tax/rates.ts` has the rates.\n- `src/tax/zones.ts` has the zones.\n';
    const repo = await team({ 'CLAUDE.md': `${TOP}\n${BILLING}${tax}` }).work();
    await repo.follow((await repo.suggested('move'))[0]);
    expect(repo.read('.claude/rules/billing.md')).toMatch(
      /^---\npaths:[^]*src\/billing\/\*\*[^]*src\/tax\/\*\*[^]*---/,
    );
  });

  test('it stays when a host that reads the file would not load it there', async () => {
    const repo = await team({ 'AGENTS.md': `${TOP}\n${BILLING}` }).work();
    expect(await repo.suggested('move')).toMatchObject([{ title: expect.stringContaining('src/billing/AGENTS.md') }]);
    await repo.play(1, () => {}, 'codex');
    expect(await repo.suggested('move')).toEqual([]);
  });

  test.each([
    ['its code is written elsewhere', (agent) => write(agent, TASKS, 'roundTotal(x)')],
    ['its file is edited unread', (agent) => agent.edit(INVOICE)],
    ['it never comes up', (agent) => agent.read(INVOICE)],
    [
      'only a subagent had read there',
      async (agent) => {
        await agent.read(RETRY, { agent_id: 'scout' });
        await agent.edit(INVOICE);
      },
    ],
  ])('it stays when %s', async (_, inBilling) => {
    const repo = await team({ 'CLAUDE.md': `${TOP}\n${BILLING}` }).work(inBilling);
    expect(await repo.suggested('move')).toEqual([]);
  });

  test.each(['Never run `stripe deploy`.', 'Always charge through `src/billing/`.'])(
    'it stays when it holds %j, which is for agents anywhere',
    async (rule) => {
      const repo = await team({ 'CLAUDE.md': `${TOP}\n${BILLING}- ${rule}\n` }).work();
      expect(await repo.suggested('move')).toEqual([]);
    },
  );
});

describe('corrections', () => {
  const SAID = ['no stash please', 'Don’t stash, other worktrees share it.', 'why did you stash my work?'];
  const correct = (said) => async (agent, index) => {
    await agent.run('git stash && git pull');
    await agent.edit(TASKS);
    await agent.prompt(said[index]);
  };

  test('the same one in three sessions asks for a rule, in the words of the person', async () => {
    const repo = await team({ 'CLAUDE.md': TOP }).play(2, correct(SAID));
    expect(await repo.suggested('write_rule')).toEqual([]);
    const [found] = await (await repo.play(1, correct(SAID.slice(2)))).suggested('write_rule');
    expect(found.title).toContain('`git stash` in 3 sessions');
    expect(found.quotes.map(({ text }) => text).sort()).toEqual(SAID.toSorted());
    await expect(repo.follow(found)).rejects.toThrow(/needs the words/);
    await repo.follow(found, { text: 'Never run `git stash`.' });
    expect(repo.read('CLAUDE.md')).toContain('- Never run `git stash`.');
    expect((await listSuggestions(repo.workspace)).dismissed).toEqual([]);
    expect(await repo.suggested('write_rule')).toEqual([]);
  });

  test.each([
    [['stop adding emojis', 'Do not use emoji in headings.', 'No more emojis!'], '“emoji'],
    [['do not touch tasks.ts', 'no, not tasks.ts', 'Why did you change `tasks.ts`?'], `\`${TASKS}\``],
    [['no problem', 'no problem at all', 'No problem.'], null],
    [['do not pull yet', 'don’t pull for now', 'do not pull until I say'], null],
    [['can you stash it again?', 'the stash does not apply', 'I don’t mind the stash'], null],
    [['never mind the stash', 'don’t worry about the stash', 'don’t we have a stash?'], null],
  ])('%j are about %s', async (said, about) => {
    const repo = await team({ 'CLAUDE.md': TOP }).play(3, correct(said));
    const titles = (await repo.suggested('write_rule')).map(({ title }) => title);
    expect(titles.join()).toMatch(about ?? /^$/);
  });

  test('one session that repeats itself makes no case', async () => {
    const repo = await team({ 'CLAUDE.md': TOP }).play(1, async (agent) => {
      for (const index of [0, 1, 2]) await correct(SAID)(agent, index);
    });
    expect(await repo.suggested('write_rule')).toEqual([]);
  });
});

describe('a rule that is often broken', () => {
  const RULE = 'Run `make lint` before committing.';
  const broken = () =>
    team({ 'CLAUDE.md': `${TOP}- ${RULE}\n` }).play(3, async (agent) => {
      await agent.edit(TASKS);
      await agent.run('git commit -am x');
    });

  test('is set to block, after its diff has been shown', async () => {
    const repo = await broken();
    const [found] = await repo.suggested('enforce');
    expect(found).toMatchObject({ counts: { sessions: 3, broken: 3, followed: 0 }, facts: [{ content: RULE }] });
    expect((await showSuggestion(repo.workspace, found.id)).diff).toMatch(/^\+.*on_break: block/m);
    expect(repo.git('status', '--porcelain')).toBe('');
    await repo.follow(found);
    expect(repo.read('.ctxl/checks.yaml')).toContain('on_break: block');
    expect(await repo.suggested('enforce')).toEqual([]);
  });

  test('gets a fresh start when it is reworded', async () => {
    const repo = await broken();
    await repo.change(
      { op: 'update', key: RULE, value: 'Always run `make lint` before committing.' },
      { ctx_path: 'CLAUDE.md' },
    );
    expect(await repo.suggested('enforce')).toEqual([]);
  });
});

describe('a copy', () => {
  const rules = (agent, day, more = '') =>
    `${TOP}- Releases go out on ${day}.\n- Keep functions short.\n${more}- Write dates in full.\n- Ask ${agent} to plan first.\n`;
  function drifted() {
    const repo = team({
      'CLAUDE.md': rules('Claude', 'Friday'),
      'GEMINI.md': `${rules('Gemini', 'Friday')}- Use the sandbox.\n`,
    });
    return repo.write({ 'CLAUDE.md': rules('Claude', 'Tuesday', '- Money is in cents.\n') });
  }

  test('gets the changes that it missed, and keeps what is its own', async () => {
    const repo = drifted();
    expect((await outlineRuleFile(repo.workspace, 'CLAUDE.md')).copies).toMatchObject([
      { path: 'GEMINI.md', differing_lines: 4 },
    ]);
    const found = await repo.suggested('sync_copy');
    expect(found).toMatchObject([{ place: { source: 'GEMINI.md' }, counts: { lines: 2 } }]);
    await repo.follow(found[0]);
    expect(repo.read('GEMINI.md')).toBe(`${rules('Gemini', 'Tuesday', '- Money is in cents.\n')}- Use the sandbox.\n`);
    repo.git('commit', '-am', 'Catch up');
    expect(await repo.suggested('sync_copy')).toEqual([]);
  });

  test('keeps a section that its original has only moved', async () => {
    const repo = team({
      'CLAUDE.md': `${rules('it', 'Friday')}\n${BILLING}`,
      'GEMINI.md': `${rules('it', 'Friday')}\n${BILLING}`,
    });
    repo.write({ 'CLAUDE.md': rules('it', 'Friday'), 'src/billing/CLAUDE.md': BILLING });
    expect(await repo.suggested('sync_copy')).toEqual([]);
  });

  test('of which git tells nothing follows the file that sessions read, and loses no line', async () => {
    const repo = team({
      'CLAUDE.md': rules('Claude', 'Tuesday'),
      'GEMINI.md': rules('Gemini', 'Friday', '- Never force a push.\n'),
    });
    expect(await repo.suggested('sync_copy')).toEqual([]);
    await repo.play(1, () => {});
    await repo.follow((await repo.suggested('sync_copy'))[0]);
    expect(repo.read('GEMINI.md')).toBe(rules('Gemini', 'Tuesday', '- Never force a push.\n'));
  });

  test('that was dismissed stays away as it drifts on, and can be restored, as can one that was rejected', async () => {
    const repo = drifted();
    await dismissSuggestion(repo.workspace, (await repo.suggested('sync_copy'))[0].id);
    repo.write({ 'CLAUDE.md': rules('Claude', 'Monday') });
    const { suggestions, dismissed } = await listSuggestions(repo.workspace);
    expect([suggestions.length, dismissed.length]).toEqual([0, 1]);
    const [{ id }] = dismissed;
    await restoreSuggestion(repo.workspace, id);
    expect(await repo.suggested('sync_copy')).toMatchObject([{ id }]);

    const { proposal } = await acceptSuggestion(repo.workspace, id);
    await decideProposal(repo.workspace, proposal.id, { status: 'rejected' });
    expect(await repo.suggested('sync_copy')).toEqual([]);
    await restoreSuggestion(repo.workspace, id);
    expect(await repo.suggested('sync_copy')).toMatchObject([{ id, proposal_id: null }]);
    await repo.follow({ id });
    expect(repo.read('GEMINI.md')).toContain('Monday');
  });
});
