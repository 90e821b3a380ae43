// usage: npm run bench -- replay [SOURCES] [EVENTS]
// Times Suggestions and the "If applied" panel on a generated monorepo whose ledger has a million older events. It
// reads the daemon's CPU time from /proc, so it needs Linux.
import { addGotcha, ChangeRepo } from '#testing/changes';
import { cleanUp, isolatedEnvironment, scratchFolder } from '#testing/sandbox';
import { EVENTS_IN_SESSION, fillLedger } from './ledger-rows';
import { FACTS_IN_SOURCE, makeMonorepo, Prose } from './monorepo';
import { cpuOf, median, timed } from './timing';

const SOURCES = Number(process.argv[2] ?? 500);
const EVENTS = Number(process.argv[3] ?? 1_000_000);
/** As many as suggestions read. They are served for real, each in a session that cites its first fact. */
const REQUESTS = 1000;
/** Requests come back to the same subjects, or no fact would be served often enough to be judged. */
const SUBJECTS = 60;
const ROUNDS = 5;
/** The panel's own. */
const STEP_MS = 500;

Object.assign(process.env, isolatedEnvironment(scratchFolder()));
const [repo, prose] = [new ChangeRepo(), new Prose()];
const subjects = Array.from({ length: SUBJECTS }, () => prose.words(6));

function connect() {
  const { url, pid, token } = repo.json('daemon', 'start', '--port', '0');
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const call = async (path: string, body?: object) => {
    const options = body ? { method: 'POST', headers, body: JSON.stringify(body) } : { headers };
    const response = await fetch(`${url}/api/v1${path}`, options);
    if (!response.ok) throw new Error(`${path} went wrong: ${await response.text()}`);
    return response.json();
  };
  const time = async (name: string, rounds: number, work: (round: number) => Promise<string>): Promise<void> => {
    const [before, clocks] = [cpuOf(pid), []];
    let result = '';
    for (let round = 0; round < rounds; round++) {
      const start = performance.now();
      result = await work(round);
      clocks.push(performance.now() - start);
    }
    const [cpu, clock] = [(cpuOf(pid) - before) / rounds, median(clocks)].map((ms) => ms.toFixed(0).padStart(5));
    console.log(`${name.padEnd(28)} CPU ${cpu} ms   clock ${clock} ms   ${result}`);
  };
  return { call, time };
}

async function run(): Promise<void> {
  makeMonorepo(repo, SOURCES, prose);
  repo.commit('Keep the whole ledger', {
    'retry/.ctx': 'gotchas: [A retry in module 7 keeps its input.]\n',
    '.ctxl/config.yaml': 'retention: {max_size_mb: 10000}\n',
  });
  const proposals = [];
  for (let round = 0; round <= ROUNDS; round++) {
    proposals.push((await repo.propose(addGotcha(`Mind the ${subjects.at(-1 - round)}.`))).id);
  }
  await fillLedger(repo, EVENTS / EVENTS_IN_SESSION);

  const { call, time } = connect();
  for (let index = REQUESTS; index > 0; index--) {
    const request = `fix the ${subjects.at(-1 - (index % SUBJECTS))} ${prose.words(2)}`;
    const { pack, context_receipt } = await call('/context-pack', { request });
    await call('/usage', { receipt: context_receipt.receipt_id, cite: [pack.items[0].id] });
  }
  const floor = median(Array.from({ length: 21 }, () => timed(repo, ['-e', '0'], '')[0]));
  console.log(`${SOURCES * FACTS_IN_SOURCE} facts, ${EVENTS} events; node -e 0 takes ${floor.toFixed(0)} ms of CPU`);

  const suggest = async (): Promise<string> => `${(await call('/suggestions')).suggestions.length} suggestions`;
  const ifApplied = async (proposal: string): Promise<string> => {
    for (let steps = 1; ; steps++) {
      const { remaining, requests, packs } = await call('/replay', { proposal, within_ms: STEP_MS });
      if (remaining === 0) return `${packs.changed} of ${requests} packs change, in ${steps} steps`;
    }
  };
  await time('Suggestions, first', 1, suggest);
  await time('Suggestions, again', ROUNDS, suggest);
  await time('If applied, first proposal', 1, () => ifApplied(proposals[0]));
  await time('If applied, each further one', ROUNDS, (round) => ifApplied(proposals[round + 1]));
  await time('If applied, opened again', ROUNDS, () => ifApplied(proposals[0]));
}

try {
  await run();
} finally {
  repo.run(['daemon', 'stop']);
  await cleanUp();
}
