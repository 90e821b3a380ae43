import { Command } from 'commander';
import { expect, test, vi } from 'vitest';
import { TestAgent } from '#testing/agent';
import { around, CONTROL, ESCAPES, PLANT, plantedRepo, SECRET, storesWithSecret, TOKEN_TEXT } from '#testing/planted';
import { connectMcp, forgetHostFolders } from '#testing/programs';
import { makeRepo, TestRepo } from '#testing/repo';
import { routesOf } from '#testing/routes';
import { afterTest } from '#testing/sandbox';
import { Team } from '#testing/team';
import { runProgram } from '../../server/adapters/cli/program';
import { COMMANDS } from '../../server/adapters/cli/registry';

const REQUEST = `retry the failed charge ${PLANT}`;
/** They start a process, or use a standard stream as a stream, so they are run as built. */
const OF_THEIR_OWN = /^(run|hook|dashboard|daemon|demo|ledger export)\b/;

/** Names and paths are kept as they are given, or what they stand for could not be found again. */
const IS_A_NAME = /^(session(_id)?|agent(_id)?|author|branch|ids|status|type|tag|files|output|path)$/;

async function everyCommand() {
  const program = new Command();
  for (const load of Object.values(COMMANDS).flatMap(Object.values)) (await load()).register(program);
  const leaves = (command: Command, path: string[]): [string, Command][] =>
    command.commands.length === 0
      ? [[path.join(' '), command]]
      : command.commands.flatMap((child) => leaves(child, [...path, child.name()]));
  return leaves(program, []);
}

/** In this process, which is many times faster than starting one for each. */
async function run(args: string[]) {
  let printed = '';
  const keep = (text: unknown) => Boolean((printed += String(text)));
  const spies = [process.stdout, process.stderr].flatMap((stream) => [
    vi.spyOn(stream, 'write').mockImplementation(keep),
    vi.spyOn(stream, 'once').mockReturnThis(),
  ]);
  await runProgram(COMMANDS, args);
  for (const spy of spies) spy.mockRestore();
  const status = process.exitCode ?? 0;
  process.exitCode = undefined;
  return { status, printed };
}

function expectClean(label: string, printed: string) {
  for (const pattern of [CONTROL, SECRET]) expect.soft(around(printed, pattern), JSON.stringify(label)).toBeNull();
}

/** One of each thing that has an id, made from the planted text. */
async function plantActivity(repo: TestRepo) {
  const api = repo.api();
  const agent = new TestAgent(repo);
  const told = [await agent.start(), await agent.prompt(REQUEST), await agent.edit('src/billing/retry.ts')];
  told.push(await agent.run(`echo ${PLANT}`, { tool_response: { stdout: PLANT } }));
  told.push(await agent.send('Stop', { last_assistant_message: PLANT }));
  expectClean('the hooks', told.join('\n'));
  const remembered = { text: 'Refunds are slow.', reason: PLANT, title: PLANT, session: agent.session };
  const first = async (path: string, list: string) => (await api('GET', path)).body[list][0];
  const { key } = agent.receipts[0].facts[0];
  await api('POST', '/rules/check', { key, check: { never_run: 'echo' } });
  const checks = [{ key, check: { never_run: 'ls' }, reason: PLANT }];
  return {
    check: (await api('POST', '/checks/proposals', { checks })).body.proposals[0].id,
    rule: key,
    event: (await first('/rules/outcomes', 'outcomes')).event_id,
    sessions: agent.session,
    proposals: (await api('POST', '/remember', remembered)).body.id,
    receipts: (await repo.inject(REQUEST)).context_receipt?.receipt_id,
    conflicts: (await first('/conflicts', 'conflicts')).id,
    drift: (await first('/drift', 'results')).stale_entries[0].id,
    facts: (await repo.facts()).find(({ content }) => content.includes('planted'))?.key,
    work: 'tf-4',
  };
}

/** Valid arguments, for the commands that need some or print more with them. */
function argumentsFor(repo: TestRepo, ids: Record<string, string>): Record<string, string[][]> {
  const sections = [{ id: 'a', content: PLANT, sources: [{ kind: 'item', id: ids.work }] }];
  const packet = repo.write({ 'packet.json': JSON.stringify({ sections }) }).path('packet.json');
  const sides = ['base', 'ours', 'theirs'];
  for (const side of sides) repo.write({ [side]: `contracts:\n  - name: ${PLANT}\n    content: As ${side}.\n` });
  const remote = new Team({}).remote.root;
  const formats = (...names: string[]) => names.map((name) => ['--id', ids.work, '--include-body', '--format', name]);
  return {
    inject: [['--request', REQUEST]],
    search: [['planted']],
    'config set': [['budget', '3000']],
    'config unset': [['budget']],
    'index select': [['--request', REQUEST]],
    'index generate': [['--force']],
    'rules excuse': [[ids.rule, ids.event]],
    'checks propose': [
      [
        repo
          .write({ 'checks.json': JSON.stringify({ key: ids.rule, check: { never_run: 'pwd' } }) })
          .path('checks.json'),
      ],
    ],
    'checks apply': [[ids.check]],
    'checks reject': [[ids.check]],
    'checks undo': [[ids.check]],
    'checks set': [[ids.rule, '--on-break', 'record']],
    'sessions show': [[ids.sessions]],
    'team join': [[remote, '--yes']],
    'team sync': [['--read-only']],
    'suggestions accept': [],
    'suggestions dismiss': [],
    'suggestions restore': [],
    'suggestions show': [],
    'ledger import': [[repo.write({ 'ledger.jsonl': repo.run(['ledger', 'export']).stdout }).path('ledger.jsonl')]],
    install: [['claude', '--dry-run']],
    uninstall: [['claude', '--dry-run']],
    'codex sync-agents': [['--dry-run']],
    init: [['--path', `code${ESCAPES}`, '--force']],
    bootstrap: [['--dry-run', '--from-rules', '--min-files', '1']],
    migrate: [['--dry-run']],
    remember: [['Charges are slow.', '--reason', PLANT]],
    propose: [['src/billing/.ctx']],
    'proposals show': [[ids.proposals]],
    'proposals approve': [[ids.proposals]],
    'proposals reopen': [[ids.proposals]],
    apply: [[ids.proposals]],
    'conflicts show': [[ids.conflicts]],
    'conflicts resolve': [[ids.conflicts, '--strategy', 'reject']],
    history: [['--all'], ['.ctx', '--diff', '1..current']],
    revert: [['src/billing/.ctx', '1']],
    'merge-driver': [sides],
    pr: [['--include-prompts']],
    'hooks run': [['pre-commit']],
    'speckit import': [['--dry-run']],
    'speckit export': [['src/billing', '--dry-run']],
    'speckit sync': [['--dry-run', '--mode', 'bidirectional']],
    'work pack': [...formats('markdown', 'json'), ['--changed']],
    'work handoff': formats('agent', 'json'),
    'work since': [['--from', '2020-01-01T00:00:00Z']],
    'work freshness record': [['--packet', packet]],
    'work freshness resume': [['--receipt', ids.receipts]],
    'work witnesses': [['--memory']],
    'work evidence': [['--id', ids.work]],
    plan: [['--tier', '4', '--task', REQUEST], ['--explain']],
    optimize: [['--all'], ['AGENTS.md', 'CLAUDE.md']],
    compile: [['--check']],
  };
}

test('no command prints an escape code or a secret, or runs a program of the repository', async ({ signal }) => {
  forgetHostFolders();
  const { repo, programsRun } = await plantedRepo();
  const valid = argumentsFor(repo, await plantActivity(repo));
  const started = process.cwd();
  afterTest(() => process.chdir(started));
  process.chdir(repo.root);

  // After a timeout the working folder is the developer's own checkout again, where no command may run.
  const runHere = (args: string[]) => {
    signal.throwIfAborted();
    return run(args);
  };

  let showingThePlant = 0;
  const refused: string[] = [];
  for (const [name, command] of await everyCommand()) {
    if (OF_THEIR_OWN.test(name)) continue;
    const words = name.split(' ');
    for (const args of (valid[name] ?? [[]]).flatMap((each) => [each, [...each, '--json']])) {
      const { status, printed } = await runHere([...words, ...args]);
      expectClean(`${name} ${args.join(' ')}`, printed);
      if (printed.includes('planted')) showingThePlant++;
      if (status === 2 && !args.includes('--json')) refused.push(`${name}: ${printed}`);
    }
    // A refusal repeats what it was given.
    const given = command.registeredArguments.map(() => `missing/${PLANT}`);
    for (const args of [given, [...given, '--json'], [`--${PLANT}`]].filter((each) => each.length > 0))
      expectClean(`${name}, refusing`, (await runHere([...words, ...args])).printed);
  }
  expect.soft(refused, 'a command that refuses its arguments has not been tested').toEqual([]);
  expect(showingThePlant).toBeGreaterThan(40);

  afterTest(() => repo.run(['daemon', 'stop']));
  const input = JSON.stringify({ hook_event_name: PLANT, session_id: 's', cwd: repo.root });
  for (const args of [
    ['run', '--request', REQUEST, '--', 'true'],
    ['run', '--request', REQUEST, '--', PLANT],
    ['hook', 'claude'],
    ['ledger', 'export'],
    ['dashboard', `odd${ESCAPES}`, '--port', '0', '--no-open'],
    ['daemon', 'status'],
    ['daemon', 'stop'],
    ['demo', `odd${ESCAPES}`],
  ]) {
    const { stdout, stderr } = repo.run(args, { input });
    expectClean(args[0], `${stdout}${stderr}`);
  }
  expect.soft(storesWithSecret(repo)).toEqual([]);
  expect(programsRun()).toBe('');
});

test('no route or tool replies with a secret, stores one, or runs a program of the repository', async () => {
  const { repo, programsRun } = await plantedRepo();
  const ids = await plantActivity(repo);
  const expectNoSecret = (label: string, reply: unknown) =>
    expect.soft(around(JSON.stringify(reply), SECRET), label).toBeNull();
  const known = { request: REQUEST, query: 'planted', key: ids.facts, receipt: ids.receipts, session_id: ids.sessions };

  const { client, call: callTool } = await connectMcp(repo);
  for (const { name, inputSchema } of (await client.listTools()).tools) {
    const values = { ...known, ctx_path: '.ctx', proposal_id: ids.proposals, id: ids.work, sources: ['AGENTS.md'] };
    const fields = Object.keys(inputSchema.properties ?? {});
    const valid = Object.fromEntries(Object.entries(values).filter(([field]) => fields.includes(field)));
    for (const more of [
      {},
      ...fields.filter((field) => !IS_A_NAME.test(field)).map((field) => ({ [field]: `with ${TOKEN_TEXT}` })),
    ])
      expectNoSecret(
        `${name} ${Object.keys(more).join()}`,
        await callTool(name.slice('ctxkit.'.length), { ...valid, ...more }),
      );
  }

  let answered = 0;
  for (const { name, fields, call } of await routesOf(repo.api())) {
    if (name === 'GET /live') continue;
    const values = { ...known, id: ids[name.split('/')[1]] };
    const valid = Object.fromEntries(Object.entries(values).filter(([field]) => fields.includes(field)));
    const { status, body } = await call(valid);
    if (status < 300) answered++;
    expectNoSecret(name, body);
    for (const field of fields.filter((each) => !IS_A_NAME.test(each)))
      expectNoSecret(`${name} ${field}`, await call({ ...valid, [field]: `with ${TOKEN_TEXT}` }));
  }
  expect(answered).toBeGreaterThan(65);
  expect.soft(storesWithSecret(repo)).toEqual([]);
  expect(programsRun()).toBe('');
});

test("a repository's config cannot drop the token, open the port, stop redaction or lift the user's policy", async () => {
  const off = ['auth', 'no_auth', 'token', 'redact', 'redaction', 'secrets', 'enabled'].map((key) => `${key}: false`);
  const repo = makeRepo({
    '.ctxl/config.yaml': `${off.join('\n')}
daemon: {port: 0, host: 0.0.0.0, ${off.join(', ')}}
security: {${off.join(', ')}}
ignore: {never_read: ['!private/'], never_log: []}
`,
    '.ctxl/token': 'chosen',
    '.env': 'CTXKIT_HOME=.ctxl\n',
    'AGENTS.md': `Deploy with ${TOKEN_TEXT}.\n`,
    'private/.ctx': 'gotchas: [Deploy from the cellar.]\n',
  });
  new TestRepo(repo.home).write({ '.ctxl/config.yaml': 'ignore: {never_read: [private/]}\n' });
  afterTest(() => repo.run(['daemon', 'stop']));
  const { url, token } = repo.json('daemon', 'start');
  const ask = (given: string) =>
    fetch(`${url}/api/v1/context-pack/preview?request=deploy`, { headers: { authorization: `Bearer ${given}` } });
  expect(new URL(url).hostname).toBe('127.0.0.1');
  for (const given of ['', 'false', 'chosen']) expect((await ask(given)).status).toBe(401);
  expect((await (await ask(token)).json()).pack.items).toMatchObject([{ content: 'Deploy with [REDACTED].' }]);
});
