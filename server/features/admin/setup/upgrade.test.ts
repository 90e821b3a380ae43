import { expect, test } from 'vitest';
import { validate } from '#features/browse/validate/validate';
import { lapsesAmong } from '#features/packs/lapses';
import { checkExpectations } from '#features/review/replay/check';
import { deliveriesOf } from '#memory/ledger/receipts';
import { textId } from '#memory/sources/ctx/reader';
import { Checkout } from '#testing/checkout';
import { makeRepo } from '#testing/repo';
import { checkHookSpeed } from './doctor/speed';

const keyOf = (text: string) => `AGENTS.md#rules/${textId(text)}`;
const GENERATED =
  '- Keep pallets dry.\n\n<!-- generated start -->\n- Build every hull with the two tall cranes at the north dock.\n- Ship each finished hull by barge, and never along the coast road.\n<!-- generated end -->\n';

test.each([
  ['Start the gateway with `master_key: sk-1234`.', 'Start the gateway with `master_key: sk-1234`.'],
  [
    'The gateway is at postgresql://postgres:password@db/shop.',
    'The gateway is at postgresql://postgres:[REDACTED]@db/shop.',
  ],
  ['Give the gateway LLM_API_KEY="ollama" at first.', 'Give the gateway LLM_API_KEY=[REDACTED] at first.'],
])('a mute, a pin and an expectation still name %s, which 0.1.0 redacted otherwise', async (text, as010) => {
  const [repo, key] = [makeRepo({ 'AGENTS.md': `- ${text}\n- Paint the gateway green.\n` }), keyOf(as010)];
  expect((await repo.facts()).map((fact) => fact.key)).not.toContain(key);
  repo.write({ '.ctxl/config.yaml': `mutes: ["${key}"]\n` });
  expect((await repo.preview('gateway')).text?.match(/gateway/g)).toHaveLength(1);
  repo.write({
    '.ctxl/config.yaml': `pins: ["${key}"]\n`,
    '.ctxl/expectations.yaml': `expectations:\n  - { request: otters, must: ["${key}"] }\n`,
  });
  expect(await checkExpectations(repo.workspace, {})).toMatchObject({ passed: 1 });
});

test('a line of a generated block is served while it is pinned', async () => {
  const repo = makeRepo({ 'AGENTS.md': GENERATED });
  const contents = async () => (await repo.facts()).map(({ content }) => content);
  expect(await contents()).toEqual(['Keep pallets dry.']);
  repo.write({
    '.ctxl/config.yaml': `pins: ["${keyOf('Ship each finished hull by barge, and never along the coast road.')}"]\n`,
  });
  expect(await contents()).toEqual([
    'Keep pallets dry.',
    'Ship each finished hull by barge, and never along the coast road.',
  ]);
  expect((await repo.preview('otters')).text).toContain(
    'Ship each finished hull by barge, and never along the coast road.',
  );
  expect((await validate(repo.workspace, { check_files: false })).warnings).toEqual([]);
  repo.write({ '.ctxl/config.yaml': 'pins: []\n' });
  expect(await contents()).toEqual(['Keep pallets dry.']);
});

test('an agent is not told that a rule was removed just because it is no longer read', async () => {
  const repo = makeRepo({
    'AGENTS.md': GENERATED,
    '.ctxl/config.yaml': `pins: ["${keyOf('Ship each finished hull by barge, and never along the coast road.')}"]\n`,
  });
  await repo.inject('otters', { session: 'one' });
  const { ledger } = repo.workspace;
  const lapses = async () =>
    lapsesAmong(ledger, await repo.workspace.memory(), deliveriesOf(ledger, 'session_id', 'one'));
  repo.write({ '.ctxl/config.yaml': 'pins: []\n' });
  expect(await lapses()).toEqual([]);
  repo.write({
    'AGENTS.md': '- Keep pallets dry.\n\n<!-- Ship each finished hull by barge, and never along the coast road. -->\n',
  });
  expect(await lapses()).toMatchObject([{ reason: 'removed' }]);
});

test('an expectation finds one step of a procedure whose other step is muted', async () => {
  const [first, second] = [keyOf('1. Bump the version.'), keyOf('2. Tag the commit.')];
  const repo = makeRepo({
    'AGENTS.md': '1. Bump the version.\n2. Tag the commit.\n',
    '.ctxl/config.yaml': `pins: ["${second}"]\nmutes: ["${first}"]\n`,
    '.ctxl/expectations.yaml': `expectations:\n  - { request: otters, must: ["${second}"], must_not: ["${first}"] }\n`,
  });
  expect(await checkExpectations(repo.workspace, {})).toMatchObject({ passed: 1 });
});

test('a process of another release cannot store what it has read in the catalog', async () => {
  const { catalog } = await makeRepo({}).workspace.memory();
  const as010 = {
    path: 'a',
    format: '',
    folder: '',
    other_folders: '',
    signature: '',
    hash: '',
    checksum: '',
    facts: 0,
    tokens: 0,
    traits: '',
  };
  expect(() => catalog.insert('sources', as010)).toThrow('version');
});

test('doctor names every place that has the hooks of an earlier release', () => {
  const hooks = (event: string, host: string) =>
    JSON.stringify({
      hooks: { [event]: [{ hooks: [{ command: `command -v ctxkit >/dev/null && ctxkit hook ${host} || true` }] }] },
    });
  const repo = makeRepo({
    '.codex/hooks.json': hooks('PostToolUse', 'codex'),
    '.gemini/settings.json': hooks('AfterTool', 'gemini'),
  });
  new Checkout(repo.home, repo.home).write({
    '.claude/settings.json': '{"enabledPlugins": {"ctxkit@ctxkit": true}}',
    '.claude/plugins/installed_plugins.json': '{"plugins": {"ctxkit@ctxkit": [{"scope": "user", "version": "0.0.1"}]}}',
  });
  expect(checkHookSpeed(repo.workspace.repository).hint).toBe(
    'Run `claude plugin update ctxkit@ctxkit`, `ctxkit install codex`, `ctxkit install gemini`.',
  );
});
