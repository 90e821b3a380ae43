// usage: npm run bench -- growth [commands|parsers]
// Measures commands, and then each parser on repetitive text, at one size and at ten times that size.
import { spawnSync } from 'node:child_process';
import { CtxkitError } from '#platform/errors';
import { BUILT_CLI, Checkout, type Files } from '#testing/checkout';
import { inPlanning, summary } from '#testing/library';
import { PARSERS, pumped, tokensOf } from '#testing/parsers';
import { cleanUp } from '#testing/sandbox';
import { Prose } from './monorepo';

const FACTOR = 10;
/** Twice what proportion allows, for noise. Time that grows with the square comes to 100. */
const WORST_PARSER_GROWTH = 2 * FACTOR;
const PARSED_CHARACTERS = 8000;
/** Shorter times are mostly noise. */
const LEAST_MS = 20;
const REPORT_USAGE =
  'data:text/javascript,process.on("exit",()=>{const u=process.resourceUsage();console.error(u.userCPUTime+u.systemCPUTime,u.maxRSS)})';

const prose = new Prose();
const times = <Item>(count: number, make: (index: number) => Item) => Array.from({ length: count }, (_, n) => make(n));
const items = (count: number, indent = '') => times(count, () => `${indent}- ${prose.words(15)}\n`).join('');
const ctx = (count: number) => `gotchas:\n${items(count, '  ')}`;
const issue = (n: number) => {
  const dependencies = n > 0 ? [{ depends_on_id: `b-${n >> 1}` }] : [];
  return `${JSON.stringify({ id: `b-${n}`, title: prose.words(8), description: prose.words(60), dependencies })}\n`;
};
const summaries = (count: number): Files =>
  inPlanning(
    Object.fromEntries(times(count, (n) => [`phases/${n + 1}-a/${n + 1}-01-SUMMARY.md`, summary(prose.words(2))])),
  );
const requirements = (count: number) => times(count, (n) => `- **FR-${n}**: ${prose.words(15)}\n`).join('');
const INJECT = ['inject', '--request', prose.words(8)];

const COMMANDS: [what: string, usual: number, files: (count: number) => Files, args: string[]][] = [
  ['Facts in one `.ctx`', 500, (count) => ({ '.ctx': ctx(count) }), INJECT],
  [
    'Sections in AGENTS.md',
    150,
    (count) => ({ 'AGENTS.md': times(count, (n) => `## Part ${n}\n\n${items(3)}\n`).join('') }),
    INJECT,
  ],
  ['`.ctx` files of 20 facts', 100, (count) => Object.fromEntries(times(count, (n) => [`${n}/.ctx`, ctx(20)])), INJECT],
  ['Beads issues', 1000, (count) => ({ '.beads/issues.jsonl': times(count, issue).join('') }), ['work', 'pack']],
  ['Planning summaries', 50, summaries, ['plan', '--tier', '4']],
  ['Requirements in a spec', 100, (count) => ({ 'specs/001-a/spec.md': requirements(count) }), ['speckit', 'import']],
];

function firstRun(files: Files, args: string[]): [seconds: number, mebibytes: number] {
  const repo = new Checkout().init(files);
  const options = { cwd: repo.root, env: repo.env, encoding: 'utf8', maxBuffer: 2 ** 26 } as const;
  const { status, stderr } = spawnSync(process.execPath, ['--import', REPORT_USAGE, BUILT_CLI, ...args], options);
  if (status !== 0) throw new Error(`${args.join(' ')} went wrong: ${stderr}`);
  const [microseconds = 0, kibibytes = 0] = stderr.trim().split(/\s+/).slice(-2).map(Number);
  return [microseconds / 1e6, kibibytes / 1024];
}

function measureCommands(): boolean[] {
  return COMMANDS.map(([what, usual, files, args]) => {
    const [small, large] = [firstRun(files(usual), args), firstRun(files(FACTOR * usual), args)];
    const [time, memory] = [
      `${small[0].toFixed(1)} → ${large[0].toFixed(1)} s`,
      `${small[1].toFixed(0)} → ${large[1].toFixed(0)} MiB`,
    ];
    console.log(`${what}: ${usual} → ${FACTOR * usual}, ${time}, ${memory}`);
    return large.every((value, index) => value <= FACTOR * small[index]);
  });
}

function parsingMs(parse: (text: string) => unknown, text: string): number {
  const before = process.cpuUsage();
  try {
    parse(text);
  } catch (error) {
    if (!(error instanceof CtxkitError)) throw error;
  }
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

function measureParsers(): boolean[] {
  return PARSERS.map(([name, sample, parse]) => {
    const marks = new Map(
      tokensOf(sample).map((token) => [sample.slice(token.start, token.end).replace(/\w+/, 'a'), token]),
    );
    const growths = [...marks, ['the sample', { start: 0, end: sample.length }] as const].map(
      ([mark, { start, end }]) => {
        const [small, large] = [1, FACTOR].map((factor) =>
          parsingMs(parse, pumped(sample, start, end, factor * PARSED_CHARACTERS)),
        );
        return { mark, large, growth: large / Math.max(LEAST_MS, small) };
      },
    );
    const [{ mark, large, growth }] = growths.sort((a, b) => b.growth - a.growth);
    console.log(`${name}: at worst ${growth.toFixed(1)} times, to ${large.toFixed(0)} ms, for ${JSON.stringify(mark)}`);
    return growth <= WORST_PARSER_GROWTH;
  });
}

try {
  const [part] = process.argv.slice(2);
  const results = [...(part === 'parsers' ? [] : measureCommands()), ...(part === 'commands' ? [] : measureParsers())];
  process.exitCode = results.every(Boolean) ? 0 : 1;
} finally {
  await cleanUp();
}
