import { factsSaying, factsWith } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import { allSources } from '#memory/catalog/sources';
import { closestRewording } from '#memory/identity';
import { CTX_FORMAT, hostOf, IMPORT_FORMAT, PLANNING_FORMAT } from '#memory/sources/formats';
import { groupBy, memoized } from '#platform/collections';
import { askGit } from '#platform/git';
import { readBlobs } from '#platform/git-diff';
import { plural, withNewlines, withoutByteOrderMark } from '#platform/text';
import { SUGGESTION_LIMITS } from '#shared/limits/suggestions';
import type { Finding } from '../finding';
import { caughtUp, differingLines, filledIn } from './catch-up';
import type { History } from './history';
import { readRuleText } from './sections';

const FEWEST_SHARED = 3;
/** A copy has this share of its rules in common with the other file, which may have grown since. */
const LEAST_OF_SMALLER = 0.5;
const LEAST_OF_LARGER = 0.25;
const NOT_A_HOSTS = [CTX_FORMAT, PLANNING_FORMAT, IMPORT_FORMAT];

type Pair = [string, string];

/** Rule files that speak for one folder to different hosts, and mostly in the same words. */
export function copyPairs({ catalog }: Memory, onlyFolder?: string): Pair[] {
  const sources = allSources(catalog).filter(
    ({ format, folder, facts }) =>
      !NOT_A_HOSTS.includes(format) && facts >= FEWEST_SHARED && folder === (onlyFolder ?? folder),
  );
  const rulesOf = memoized((path) => new Set(factsWith(catalog, 'source', [path]).map(({ content }) => content)));
  const isCopy = (pair: Pair): boolean => {
    if (hostOf(pair[0]) === hostOf(pair[1])) return false;
    const [one, other] = [rulesOf(pair[0]), rulesOf(pair[1])];
    const shared = [...one].filter((content) => other.has(content)).length;
    const [smaller, larger] = [Math.min(one.size, other.size), Math.max(one.size, other.size)];
    return shared >= Math.max(FEWEST_SHARED, smaller * LEAST_OF_SMALLER, larger * LEAST_OF_LARGER);
  };
  return [...groupBy(sources, ({ folder }) => folder).values()].flatMap((own) =>
    own.flatMap((one, index) => own.slice(index + 1).map((other): Pair => [one.path, other.path])).filter(isCopy),
  );
}

interface Side {
  path: string;
  text: string;
  /** As commits had it, newest first. */
  past: string[];
}

async function readSide(root: string, path: string): Promise<Side> {
  const log = ['log', '--format=%H', `--max-count=${SUGGESTION_LIMITS.commits}`, '--', `:(literal)${path}`];
  const commits = (await askGit(root, log))?.split('\n').filter(Boolean) ?? [];
  const blobs = await readBlobs(
    root,
    commits.map((commit) => `${commit}:./${path}`),
  );
  const past = [...blobs.values()].map((blob) => withNewlines(withoutByteOrderMark(blob.toString())));
  return { path, text: readRuleText(root, path), past };
}

/** The text of the original that the copy is most like, and so was last in line with. */
function baseOf(original: Side, copy: Side): string {
  const own = new Set(copy.text.split('\n').map((line) => line.trim()));
  const distances = [original.text, ...original.past].map((text) => {
    const lines = new Set(text.split('\n').map((line) => line.trim()));
    return { text, distance: lines.size - 2 * [...lines].filter((line) => own.has(line)).length };
  });
  return distances.reduce((best, each) => (each.distance < best.distance ? each : best)).text;
}

/** The original gave these rules to another file, which the copy's host may not read. They were not withdrawn. */
function movedRules({ catalog }: Memory, original: Side, copy: Side): string[] {
  const own = factsWith(catalog, 'source', [copy.path]);
  const contents = own.map(({ content }) => content);
  const homes = groupBy(factsSaying(catalog, contents), ({ content }) => content);
  const isNewHome = (source: string): boolean =>
    source !== copy.path && [undefined, hostOf(original.path)].includes(hostOf(source));
  const lines = copy.text.split('\n');
  return own.flatMap(({ content, line }) => {
    const sources = homes.get(content)?.map(({ source }) => source) ?? [];
    return !sources.includes(original.path) && sources.some(isNewHome) ? (lines[line - 1] ?? []) : [];
  });
}

function isRewording(own: string, now: string): boolean {
  return closestRewording({ context: '', content: own }, [{ context: '', content: now }]) !== null;
}

function findingFor({ readers }: History, original: Side, copy: Side, text: string, why: string): Finding[] {
  const lines = differingLines(copy.text, text);
  if (lines === 0) return [];
  const left = differingLines(original.text, text);
  const rest = left > 0 ? ` It keeps ${plural(left, 'other difference')}.` : '';
  return [
    {
      kind: 'sync_copy',
      topic: [original.path, copy.path],
      title: `Bring \`${copy.path}\` back in line with \`${original.path}\``,
      reason: `It is a copy that ${why} in ${plural(lines, 'line')}.${rest}`,
      counts: { sessions: readers.get(copy.path)?.length ?? 0, lines },
      facts: [],
      place: { source: copy.path, line: null },
      action: { type: 'rewrite', ctx_path: copy.path, text },
    },
  ];
}

function judge(history: History, one: Side, other: Side): Finding[] {
  const behind = (original: Side, copy: Side): Finding[] => {
    const moved = movedRules(history.record.memory, original, copy);
    const mustStay = (lines: string): boolean => lines.split('\n').some((line) => moved.includes(line));
    const text = caughtUp(baseOf(original, copy), original.text, copy.text, mustStay);
    return findingFor(history, original, copy, text, 'has fallen behind');
  };
  const told = [...behind(one, other), ...behind(other, one)];
  if (told.length > 0) return told;

  // Git tells nothing of a copy that has not changed since it came. The file that more sessions read then leads.
  const readersOf = ({ path }: Side): number => history.readers.get(path)?.length ?? 0;
  const [original, copy] = readersOf(one) > readersOf(other) ? [one, other] : [other, one];
  if (readersOf(original) === readersOf(copy) || copy.past.some((text) => text !== copy.text)) return [];
  return findingFor(history, original, copy, filledIn(original.text, copy.text, isRewording), 'says less or otherwise');
}

/** Copies for another host that have missed changes to their original. */
export async function findDriftedCopies(history: History): Promise<Finding[]> {
  const { memory } = history.record;
  const { root } = memory.repository;
  const sideOf = memoized((path) => readSide(root, path));
  const findings = new Map<string | undefined, Finding>();
  for (const [one, other] of copyPairs(memory)) {
    if (differingLines(readRuleText(root, one), readRuleText(root, other)) === 0) continue;
    for (const finding of judge(history, await sideOf(one), await sideOf(other)))
      if (!findings.has(finding.place?.source)) findings.set(finding.place?.source, finding);
  }
  return [...findings.values()];
}
