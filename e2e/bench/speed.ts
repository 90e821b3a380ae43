// usage: npm run bench -- speed [SOURCES]
// Times the hooks, `inject`, the API, indexing and drift on a generated monorepo, as multiples of `node -e 0`, and
// measures their memory. It reads /proc, so it needs Linux. The figures are by the clock, so keep the machine idle.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { HOOK_TOOL } from '#hosts/host';
import { BUILT_CLI, Checkout } from '#testing/checkout';
import { connectMcp } from '#testing/programs';
import { cleanUp } from '#testing/sandbox';
import { FACTS_IN_SOURCE, makeMonorepo, Prose } from './monorepo';
import { median, timed } from './timing';

const SOURCES = Number(process.argv[2] ?? 500);
const ROUNDS = 21;
const SLOW_ROUNDS = 3;
const FLOOR = 'node -e 0';

const [repo, prose] = [new Checkout(), new Prose()];
const samples = new Map<string, number[]>();
const request = (): string => `fix the ${prose.words(8)}`;
const event = (session: string, fields: object): string =>
  JSON.stringify({ session_id: session, cwd: repo.root, ...fields });
const prompt = (session: string): string => event(session, { hook_event_name: 'UserPromptSubmit', prompt: request() });

function record(name: string, ms: number): void {
  samples.set(name, [...(samples.get(name) ?? []), ms]);
}

function time(name: string, args: string[], expected: string, input?: string): void {
  record(name, timed(repo, [BUILT_CLI, ...args], expected, input)[1]);
}

/** Each round is a new session, so that none is cheap because its facts were already sent. */
function timeServing(files: string[]): void {
  for (let round = 0; round < ROUNDS; round++) {
    const tool_input = { file_path: repo.path(files[Math.floor(prose.next() * files.length)]) };
    const read = event(`s${round}`, { hook_event_name: 'PostToolUse', tool_name: 'Read', tool_input });
    record(FLOOR, timed(repo, ['-e', '0'], '')[1]);
    time('prompt hook', ['hook', 'claude'], '[f-', prompt(`s${round}`));
    time('tool hook', ['hook', 'claude'], '[f-', read);
    time('inject', ['inject', '--request', request()], '[f-');
  }
}

function timeChanges([file]: string[]): void {
  for (let round = 0; round < SLOW_ROUNDS; round++) {
    time('drift', ['drift', '--json'], 'results');
    repo.write({ '.ctx': JSON.stringify({ gotchas: [`Edition${round} is new.`] }) });
    time('inject after an edit', ['inject', '--request', `edition${round}`], `Edition${round}`);
    repo.commit(request(), { [file]: `export const round = ${round};\n` });
    time('inject after a commit', ['inject', '--request', request()], '[f-');
  }
}

function peakMegabytes(status: string): number {
  return Math.round(Number(/VmHWM:\s+(\d+)/.exec(status)?.[1]) / 1024);
}

/** Returns the daemon's peak memory. */
async function timeApi(): Promise<number> {
  const { url, pid, token } = repo.json('daemon', 'start', '--port', '0');
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  try {
    for (let round = -10; round < 2 * ROUNDS; round++) {
      const [body, start] = [JSON.stringify({ request: request() }), performance.now()];
      const text = await (await fetch(`${url}/api/v1/context-pack`, { method: 'POST', headers, body })).text();
      if (!text.includes('[f-')) throw new Error(`The API served nothing: ${text.slice(0, 200)}`);
      if (round >= 0) record('warm API pack', performance.now() - start);
    }
    return peakMegabytes(readFileSync(`/proc/${pid}/status`, 'utf8'));
  } finally {
    repo.run(['daemon', 'stop']);
  }
}

/** A call's two events, as Codex sends them to the MCP server. Returns that server's peak memory. */
async function timeWarmCalls(files: string[]): Promise<number> {
  const { client } = await connectMcp(repo);
  let answers = '';
  for (let round = -10; round < 10 * ROUNDS; round++) {
    const tool_input = { command: `cat ${files[Math.floor(prose.next() * files.length)]}` };
    const call = { host: 'codex', session_id: 'warm', turn_id: 'turn', cwd: repo.root, tool_name: 'Bash', tool_input };
    const start = performance.now();
    for (const hook_event_name of ['PreToolUse', 'PostToolUse']) {
      const input = { ...call, hook_event_name, tool_use_id: `call${round}`, tool_response: '' };
      answers += (await client.callTool({ name: HOOK_TOOL, arguments: input, _meta: { threadId: 'warm' } })).content[0]
        .text;
    }
    if (round >= 0) record('warm tool call', performance.now() - start);
  }
  if (!answers.includes('[f-')) throw new Error('The server served nothing.');
  return peakMegabytes(readFileSync(`/proc/${client.transport.pid}/status`, 'utf8'));
}

function hookMegabytes(): number {
  const report =
    "process.on('exit',()=>process._rawDebug(process.getBuiltinModule('fs').readFileSync('/proc/self/status','utf8')))";
  const args = ['--import', `data:text/javascript,${report}`, BUILT_CLI, 'hook', 'claude'];
  const options = { cwd: repo.root, env: repo.env, input: prompt('memory'), encoding: 'utf8' } as const;
  return peakMegabytes(spawnSync(process.execPath, args, options).stderr);
}

try {
  const files = makeMonorepo(repo, SOURCES, prose);
  time('first index', ['inject', '--request', request()], '[f-');
  timeServing(files);
  timeChanges(files);
  const [daemon, server, hook] = [await timeApi(), await timeWarmCalls(files), hookMegabytes()];

  console.log(`${SOURCES} sources, ${SOURCES * FACTS_IN_SOURCE} facts`);
  const floor = median(samples.get(FLOOR) ?? []);
  for (const [name, ms] of [...samples].map(([name, all]) => [name, median(all)] as const)) {
    console.log(`${name.padEnd(22)} ${ms.toFixed(0).padStart(6)} ms ${(ms / floor).toFixed(2).padStart(8)}x`);
  }
  console.log(`peak memory: daemon ${daemon} MB, MCP server ${server} MB, prompt hook ${hook} MB`);
} finally {
  await cleanUp();
}
