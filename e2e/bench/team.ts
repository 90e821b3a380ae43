import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { importSessions } from '#features/observe/import/import';
import { writeLedgerMeta } from '#memory/ledger/meta';
import { DAY_MS, daysAgo } from '#platform/time';
import { BUILT_CLI, Checkout } from '#testing/checkout';
import { cleanUp, isolatedEnvironment, scratchFolder } from '#testing/sandbox';
import { Team, type Member } from '#testing/team';
import { ClaudeTranscript } from '#testing/transcripts';
import { median, timed } from './timing';
// usage: npm run bench -- team [MEMBERS]
// A team of 200 with 500 sessions each: the size of a snapshot, a sync in which one member has changed, and the pages.
// One member's sessions are imported for real, and the others' snapshots are that one's with other names and ids.

const MEMBERS = Number(process.argv[2] ?? 200);
// A session of entireio/cli has 160 facts, reaches 9 of them, and has under one outcome.
const [SESSIONS, DAYS, RULES, EDITS, COMMITS, RUNS] = [500, 29, 160, 9, 3, 5];
const TARGETS = { bytes: 2e6, sync: 30, page: 10 };

function teamWithRules(): Team {
  const rules = Array.from({ length: RULES }, (_, index) => `- Retry queue ${index} with \`retryQueue${index}()\`.\n`);
  const start = new Checkout().init({
    'CLAUDE.md': `- Run \`make lint\` before committing.\n${rules.join('')}`,
    'a.ts': '',
  });
  const env = { ...start.env, GIT_COMMITTER_DATE: daysAgo(DAYS + 1) };
  execFileSync('git', ['commit', '--quiet', '--amend', '--no-edit'], { cwd: start.root, env });
  return new Team(start);
}

async function importWork(member: Member): Promise<void> {
  for (let session = 0; session < SESSIONS; session++) {
    const at = new Date(Date.now() - (DAYS * DAY_MS * (session + 1)) / SESSIONS).toISOString();
    const transcript = new ClaudeTranscript(member, { at }).prompt(`Mend queue ${session}.`);
    for (let edit = 1; edit <= EDITS; edit++) {
      transcript.edit('a.ts', `retryQueue${(session * 7 + edit) % RULES}();`);
      if (edit % (EDITS / COMMITS) === 0)
        transcript.run(`${(session + edit) % 4 ? 'make lint && ' : ''}git commit -am x`);
    }
    transcript.save();
  }
  await importSessions(member.workspace);
}

/** The latest file that is nearly full. */
function latestOf(files: Record<string, string>): string {
  return Object.keys(files).findLast((name) => name.startsWith('sessions') && files[name].length > 100_000);
}

function filesOfOther(files: Record<string, string>, member: number): Record<string, string> {
  const tag = member.toString(16).padStart(4, '0');
  const entries = Object.entries(files).map(([name, text]) => [
    name,
    text
      .replace('"Person 0"', `"Person ${member}"`)
      .replaceAll(/("(?:id|event|call)":"(?!f-)[^"]*)"/g, `$1${tag}"`)
      .replaceAll('"claude"', member % 3 ? '"claude"' : '"codex"')
      // The pull request is of a whole file of sessions from each of twenty members.
      .replaceAll('"branches":["main"]', member <= 20 && name === latestOf(files) ? '"branches":["topic"]' : '$&'),
  ]);
  return Object.fromEntries(entries);
}

async function measured(work: () => Promise<unknown>): Promise<[cpu: number, clock: number]> {
  const [before, started] = [process.cpuUsage(), performance.now()];
  await work();
  const { user, system } = process.cpuUsage(before);
  return [(user + system) / 1000, performance.now() - started];
}

async function pagesOf(api: ReturnType<Member['api']>): Promise<Record<string, string[]>> {
  const key = encodeURIComponent((await api('GET', '/rules/summary')).body.broken_most[0].key);
  const [{ id }] = (await api('GET', '/sessions?person=Person+1')).body.sessions;
  const inPeriod = (period: string): Record<string, string[]> => ({
    [`Rules ${period}`]: [
      '/rules/summary?',
      '/rules/sources?',
      '/rules?source=CLAUDE.md',
      `/rules/detail?key=${key}`,
      ...['broken', 'excused'].map((outcome) => `/rules/outcomes?key=${key}&outcome=${outcome}&limit=3`),
    ].map((path) => `${path}&${period}`),
    [`Overview ${period}`]: [`/rules/summary?${period}`, '/overview?days=1', `/suggestions?${period}`],
    [`Sessions ${period}`]: [`/rules/summary?${period}`, `/sessions?limit=50&${period}`],
  });
  return {
    ...inPeriod(''),
    ...inPeriod('since=7&agent=claude'),
    ...inPeriod('person=Person+1'),
    'Sessions that broke a rule, searched': ['/rules/summary', '/sessions?limit=50&broken=true&text=ab'],
    'A teammate’s session': [
      `/sessions/${id}`,
      `/team/sessions/${id}/facts`,
      `/rules/outcomes?session=${id}&outcome=broken`,
    ],
    'Pull request': ['POST /pr-context/generate', '/sessions?limit=50'],
  };
}

try {
  Object.assign(process.env, isolatedEnvironment(scratchFolder()));
  const team = teamWithRules();
  team.remote.git('config', 'core.compression', '1');
  const own = team.clone('Person 0');
  await importWork(own);
  const files = team.files((await own.join()).ref);
  const bytes = Buffer.byteLength(Object.values(files).join(''));
  console.log(`A snapshot of ${SESSIONS} sessions: ${(bytes / 1e6).toFixed(2)} MB before compression (target 2)`);
  if (bytes > TARGETS.bytes) process.exitCode = 1;
  for (let member = 1; member < MEMBERS; member++)
    team.forge(`refs/ctxkit/team/${member}`, filesOfOther(files, member));

  const sync = (changed: number) => timed(own, [BUILT_CLI, 'team', 'sync'], `${changed} of`);
  const [cpu, clock] = sync(MEMBERS - 1).map((time) => (time / 1000).toFixed(0));
  const size = (statSync(own.workspace.ledger.path).size / 1e6).toFixed(0);
  console.log(
    `The first sync of ${MEMBERS} members: ${cpu} s of CPU, ${clock} s by the clock. The ledger has ${size} MB.`,
  );

  const starts = Array.from({ length: 11 }, () => timed(own, ['-e', '0'], ''));
  const start = [0, 1].map((index) => median(starts.map((times) => times[index])));
  console.log(`node -e 0: ${start[0].toFixed(0)} ms of CPU, ${start[1].toFixed(0)} ms by the clock`);
  const report = (name: string, runs: number[][], target: number): void => {
    const [work, wait] = [0, 1].map((index) => median(runs.map((times) => times[index])));
    const times = (time: number, index: number): string =>
      `${time.toFixed(0)} ms, ${(time / start[index]).toFixed(1)}×`;
    console.log(`${name}: CPU ${times(work, 0)}; clock ${times(wait, 1)} (target ${target})`);
    if (work / start[0] > target) process.exitCode = 1;
  };

  const latest = latestOf(files);
  const changes = Array.from({ length: RUNS }, (_, run) => {
    const changed = { ...files, [latest]: files[latest].replace('"prompts":1', `"prompts":${run + 2}`) };
    team.forge('refs/ctxkit/team/1', filesOfOther(changed, 1));
    return sync(1);
  });
  report('A sync with one member changed', changes, TARGETS.sync);

  own.git('switch', '--quiet', '--create', 'topic');
  own.commit('Retry', { 'retry.ts': 'retry();\n' });
  const api = own.api();
  for (const [page, requests] of Object.entries(await pagesOf(api))) {
    const load = async (): Promise<void> => {
      for (const request of ['/team', ...requests]) {
        const [path, method = 'GET'] = request.split(' ').reverse();
        if ((await api(method, path)).status !== 200) throw new Error(`${request} failed.`);
      }
    };
    const runs = [];
    for (let run = 0; run < RUNS; run++) {
      // A write ends the reuse of counts, so each load starts from nothing.
      writeLedgerMeta(own.workspace.ledger, 'benchmark', `${page} ${run}`);
      runs.push(await measured(load));
    }
    report(page.trim(), runs, TARGETS.page);
  }
} finally {
  await cleanUp();
}
