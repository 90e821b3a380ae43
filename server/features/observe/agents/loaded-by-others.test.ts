import { beforeEach, describe, expect, test, vi } from 'vitest';
import { TestAgent } from '#testing/agent';
import { forgetHostFolders } from '#testing/programs';
import { makeRepo } from '#testing/repo';

// What Copilot CLI and OpenCode load by themselves, as seen in the requests of the real clients.

const rule = (word: string, frontMatter = '') => `${frontMatter && `---\n${frontMatter}\n---\n`}- Never use ${word}.\n`;

const FILES = {
  'AGENTS.md': `${rule('eval')}\n@docs/imported.md\n`,
  'CLAUDE.md': rule('goto'),
  'GEMINI.md': `${rule('globals')}\n@docs/other.md\n`,
  '.claude/CLAUDE.md': rule('macros'),
  'docs/imported.md': rule('tabs'),
  'docs/other.md': rule('floats'),
  '.claude/rules/plain.md': rule('sleep'),
  '.github/instructions/all.instructions.md': rule('mocks', 'applyTo: "**"'),
  '.github/instructions/folder.instructions.md': rule('enums', 'applyTo: web'),
  '.github/instructions/review.instructions.md': rule('praise', 'excludeAgent: cloud-agent'),
  '.github/instructions/ts.instructions.md': rule('casts', 'applyTo: "**/*.ts"\nalwaysApply: true'),
  'web/AGENTS.md': rule('jQuery'),
  'web/app.ts': '',
};

beforeEach(forgetHostFolders);

function loaded({ detail }: TestAgent, subagent: string | null = null) {
  const events = detail.events.filter((event) => event.kind === 'host_rules' && event.subagent === subagent);
  return events.map(({ summary }) => summary.split(', ').sort());
}

describe('Copilot CLI', () => {
  const AT_START = [
    '.claude/rules/plain.md',
    '.github/instructions/all.instructions.md',
    'AGENTS.md',
    'CLAUDE.md',
    'GEMINI.md',
    'docs/imported.md',
  ];
  const APP = { path: 'web/app.ts' };

  test('a view brings a folder’s files, but not again after a compaction', async () => {
    const agent = new TestAgent(makeRepo(FILES), 'copilot');
    await agent.start();
    const text = await agent.tool('Read', APP);
    expect(loaded(agent)).toEqual([AT_START, ['.github/instructions/ts.instructions.md', 'web/AGENTS.md']]);
    expect(text).toContain('enums');
    expect(text).not.toMatch(/jQuery|casts|praise/);
    await agent.send('PreCompact');
    expect(await agent.tool('Read', APP)).toContain('jQuery');
    expect(loaded(agent).slice(2)).toEqual([AT_START]);
  });

  test.each([
    ['Edit', { ...APP, old_str: 'a', new_str: 'b' }],
    ['Bash', { command: 'cat web/app.ts' }],
  ])('%s brings none, so the hook does', async (tool, input) => {
    const agent = new TestAgent(makeRepo(FILES), 'copilot');
    expect(await agent.tool(tool, input)).toContain('jQuery');
    expect(loaded(agent)).toEqual([AT_START]);
  });

  test('only the general-purpose subagent starts with them', async () => {
    const agent = new TestAgent(makeRepo(FILES), 'copilot');
    for (const type of ['general-purpose', 'explore'])
      await agent.send('UserPromptSubmit', { prompt: 'Look.', agent_id: type, agent_type: type });
    expect([loaded(agent, 'general-purpose'), loaded(agent, 'explore')]).toEqual([[AT_START], []]);
  });
});

describe('OpenCode', () => {
  async function startedIn(files: Record<string, string>, folder = '') {
    const agent = new TestAgent(makeRepo(files), 'opencode');
    await agent.start('startup', { cwd: agent.repo.path(folder) });
    return agent;
  }

  test('it has only what a result lists', async () => {
    const [agent, other] = [await startedIn(FILES), await startedIn(FILES)];
    const tool_response = { metadata: { loaded: [agent.repo.path('web/AGENTS.md')] } };
    expect(await agent.tool('read', { filePath: 'web/app.ts' }, { tool_response })).not.toContain('jQuery');
    expect(await other.tool('read', { filePath: 'web/app.ts' })).toContain('jQuery');
    expect([loaded(agent), loaded(other)]).toEqual([[['AGENTS.md'], ['web/AGENTS.md']], [['AGENTS.md']]]);
  });

  test('CLAUDE.md stands in only where it starts under no AGENTS.md', async () => {
    const files = { 'CLAUDE.md': rule('goto'), 'web/AGENTS.md': rule('jQuery') };
    expect(loaded(await startedIn(files))).toEqual([['CLAUDE.md']]);
    expect(loaded(await startedIn(files, 'web'))).toEqual([['web/AGENTS.md']]);
    vi.stubEnv('OPENCODE_DISABLE_CLAUDE_CODE', '1');
    expect(loaded(await startedIn(files))).toEqual([]);
  });

  test('its settings add files', async () => {
    const settings = '{ // Ours.\n"instructions": ["./GEMINI.md", ".claude/*/p*.md", "https://example.com/a.md", 7] }';
    expect(loaded(await startedIn({ ...FILES, 'opencode.jsonc': settings }))).toEqual([
      ['.claude/rules/plain.md', 'AGENTS.md', 'GEMINI.md'],
    ]);
  });
});
