// usage: npm run bench -- ledger [EVENTS]
// With a million events in the ledger, times all of each dashboard page's requests as multiples of `node -e 0`, and
// the hook against a ledger of a thousand. It reads the daemon's CPU time from /proc, so it needs Linux.
import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { daysAgo } from '#platform/time';
import { addGotcha, ChangeRepo } from '#testing/changes';
import { BUILT_CLI } from '#testing/checkout';
import { cleanUp, isolatedEnvironment, scratchFolder } from '#testing/sandbox';
import { EVENTS_IN_SESSION, fillLedger } from './ledger-rows';
import { cpuOf, median, timed } from './timing';

const EVENTS = Number(process.argv[2] ?? 1_000_000);
const MODULES = 250;
const FACTS_IN_MODULE = 20;
const BRANCH_DAYS = 7;
const PAGE_ROUNDS = 10;
const HOOK_ROUNDS = 31;
const PAGE_TARGET = 5;
/** Medians of one program's CPU time differ by about this much. */
const HOOK_TARGET = 1.1;

async function repoWith(events: number): Promise<ChangeRepo> {
  const repo = new ChangeRepo();
  for (let module = 0; module < MODULES; module++) {
    const gotcha = (index: number): string =>
      `  - Retry ${index} of module ${module} keeps the input of queue${module}x${index}${index % 5 ? '' : `, see SHOP-${module}`}.\n`;
    const gotchas = Array.from({ length: FACTS_IN_MODULE - 1 }, (_, index) => gotcha(index)).join('');
    repo.write({
      [`src/module-${module}/.ctx`]: `key_files:\n  - {path: part-0.ts, why: Starts module ${module}.}\ngotchas:\n${gotchas}`,
      [`src/module-${module}/part-0.ts`]: 'export {};\n',
    });
  }
  repo.init({ '.ctx': 'gotchas: []\n', '.ctxl/config.yaml': 'retention: {max_size_mb: 10000}\n' });
  // A pull request searches the sessions since its branch began.
  const env = { ...repo.env, GIT_COMMITTER_DATE: daysAgo(BRANCH_DAYS) };
  execFileSync('git', ['commit', '--quiet', '--amend', '--no-edit'], { cwd: repo.root, env });
  repo.git('switch', '--quiet', '--create', 'topic-1');
  repo.commit('Change a module', { 'src/module-1/part-0.ts': 'export const retries = 1;\n' });
  await repo.change(addGotcha('Applied.'));
  await repo.propose(addGotcha('Waiting.'));
  await fillLedger(repo, events / EVENTS_IN_SESSION);
  return repo;
}

/** What each page asks for when it opens, and with the filters that have the most to search. */
function pagesOf({ workspace: { ledger } }: ChangeRepo): Record<string, string[]> {
  const [session] = ledger.column<string>("SELECT id FROM sessions WHERE agent_id = 'codex'");
  const [receipt] = ledger.column<string>('SELECT id FROM receipts WHERE session_id = ?', session);
  const [proposal] = ledger.column<string>("SELECT id FROM proposals WHERE status = 'proposed'");
  const [mostServed] = ledger.column<string>('SELECT fact_id FROM deliveries GROUP BY 1 ORDER BY count(*) DESC');
  const activity = (period: string, type = ''): string[] => [
    `/activity?${period}${type}`,
    `/activity/stats?${period}`,
    '/sessions?limit=1',
  ];
  return {
    'Overview, 24 hours': ['/overview?days=1', '/suggestions'],
    'Overview, 30 days': ['/overview?days=30', '/suggestions'],
    Proposals: ['/proposals', `/proposals/${proposal}`],
    'Proposal, if applied': [`POST /replay ${JSON.stringify({ proposal, within_ms: 100 })}`],
    Conflicts: ['/conflicts'],
    Drift: ['/drift'],
    'Pull request': ['POST /pr-context/generate', '/sessions?limit=50'],
    Sessions: ['/sessions?limit=50'],
    'Sessions, searched': ['/sessions?limit=50&text=case+77:'],
    Session: [`/sessions/${session}`, `/receipts/${receipt}`],
    Receipts: ['/receipts?limit=50', '/usage?limit=0'],
    'Receipts, filtered': ['/receipts?limit=50&by=codex&show=missed&text=part-1', '/usage?limit=0&by=codex'],
    Receipt: [`/receipts/${receipt}`],
    Activity: [...activity(''), '/audit'],
    'Activity, failures': activity('from=7d', '&type=tool_failure'),
    'Activity, rare agent': activity('agent=cursor', '&type=commit'),
    'Activity, last page': activity('', `&offset=${EVENTS - 50}`),
    'Fact, most served': [`/facts/${mostServed}`],
    Map: ['/map', '/map/links'],
    'Map, one folder': ['/map?folder=src/module-1', '/map/facts?folder=src/module-1'],
    Playground: ['/context-pack/preview?request=retry+in+module+7'],
    Timeline: ['/timeline'],
    Work: ['/work/items'],
    Config: ['/config', '/doctor'],
    Search: ['/memory/search?query=queue7x3', '/receipts?text=queue7x3&limit=4', '/sessions?text=queue7x3&limit=3'],
  };
}

async function timePages(repo: ChangeRepo, floor: number): Promise<boolean> {
  const pages = pagesOf(repo);
  repo.serve();
  const { url, pid, token } = repo.json('daemon', 'start');
  const get = async (path: string): Promise<void> => {
    const [method, route, body] = path.startsWith('/') ? ['GET', path] : path.split(' ');
    const response = await fetch(`${url}/api/v1${route}`, {
      method,
      body,
      headers: { authorization: `Bearer ${token}` },
    });
    const answer = await response.text();
    if (!response.ok) throw new Error(`${path} went wrong: ${answer}`);
  };
  let isMet = true;
  for (const [name, paths] of Object.entries(pages)) {
    const load = async (): Promise<number> => {
      const start = performance.now();
      for (const path of ['/repos', '/review/counts', '/drift/counts', ...paths]) await get(path);
      return performance.now() - start;
    };
    await load();
    const [before, clocks] = [cpuOf(pid), []];
    while (clocks.length < PAGE_ROUNDS) clocks.push(await load());
    const cpu = (cpuOf(pid) - before) / PAGE_ROUNDS;
    const figures = `${cpu.toFixed(0).padStart(5)} ms ${(cpu / floor).toFixed(1).padStart(5)}x`;
    console.log(`${name.padEnd(21)} CPU ${figures}   clock ${median(clocks).toFixed(0).padStart(5)} ms`);
    isMet &&= cpu / floor <= PAGE_TARGET;
  }
  repo.run(['daemon', 'stop']);
  return isMet;
}

function timeHook(name: string, repos: ChangeRepo[], eventFor: (repo: ChangeRepo, round: number) => object): boolean {
  const once = (repo: ChangeRepo, round: number): number => {
    const input = JSON.stringify({ session_id: `${name} ${round % 4}`, cwd: repo.root, ...eventFor(repo, round) });
    return timed(repo, [BUILT_CLI, 'hook', 'claude'], 'rcpt_', input)[0];
  };
  const rounds = Array.from({ length: HOOK_ROUNDS }, (_, round) => repos.map((repo) => once(repo, round)));
  const [small, large] = repos.map((_, index) => median(rounds.map((round) => round[index])));
  const ratio = large / small;
  console.log(`${name.padEnd(21)} CPU ${large.toFixed(0)} ms, against ${small.toFixed(0)} ms: ${ratio.toFixed(2)}x`);
  return ratio <= HOOK_TARGET;
}

async function run(): Promise<boolean> {
  Object.assign(process.env, isolatedEnvironment(scratchFolder()));
  const [small, large] = [await repoWith(1000), await repoWith(EVENTS)];
  const { ledger } = large.workspace;
  const counts = ['events', 'sessions', 'receipts', 'deliveries', 'revisions'].map(
    (table) => `${ledger.number(`SELECT count(*) FROM ${table}`)} ${table}`,
  );
  console.log(`${counts.join(', ')}, ${(statSync(ledger.path).size / 2 ** 20).toFixed(0)} MB`);
  const floor = median(Array.from({ length: HOOK_ROUNDS }, () => timed(large, ['-e', '0'], '')[0]));
  console.log(`${'node -e 0'.padEnd(21)} CPU ${floor.toFixed(0).padStart(5)} ms`);
  const pagesAreFast = await timePages(large, floor);
  large.workspace.close();
  return [
    pagesAreFast,
    timeHook('Prompt hook', [small, large], (_, round) => ({
      hook_event_name: 'UserPromptSubmit',
      prompt: `Why does queue${round}x3 lose its input?`,
    })),
    timeHook('Tool hook', [small, large], (repo, round) => ({
      hook_event_name: 'PreToolUse',
      tool_name: 'Edit',
      tool_use_id: `call-${round}`,
      tool_input: { file_path: repo.path(`src/module-${round}/part-0.ts`) },
    })),
  ].every(Boolean);
}

try {
  if (!(await run())) {
    console.error(`A page is over ${PAGE_TARGET} times node -e 0, or a hook is slower.`);
    process.exitCode = 1;
  }
} finally {
  await cleanUp();
}
