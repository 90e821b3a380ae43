import { compareText, groupBy, unique } from '#platform/collections';
import { nameOf } from '#platform/repo-path';
import type { Analysis } from '../analyse';
import type { EntryPoint } from '../languages/language';
import { code, listed } from '../prose';

const FEWEST_USERS = 3;
const MOST_ENTRY_POINTS = 5;
const MOST_BUSY = 2;
const MOST_SYMBOLS = 3;

/** Rounded, so that it stays true for a while. */
function roughly(count: number): string {
  if (count < 10) return `${count}`;
  const step = count < 30 ? 5 : 10;
  return `about ${Math.round(count / step) * step}`;
}

export function userCount({ users }: Analysis, path: string): number {
  return users.get(path)?.size ?? 0;
}

function describeUse(analysis: Analysis, path: string): string | undefined {
  const users = [...(analysis.users.get(path)?.values() ?? [])];
  if (users.length < FEWEST_USERS) return undefined;
  const words = new Set(analysis.tree.read(path).match(/[\w$]+/g));
  const symbols = [...groupBy(users.flatMap(unique), (symbol) => symbol)]
    .filter(
      ([symbol, uses]) => words.has(symbol) && symbol !== 'default' && uses.length >= Math.max(2, users.length / 5),
    )
    .sort(([a, ofA], [b, ofB]) => ofB.length - ofA.length || compareText(a, b))
    .slice(0, MOST_SYMBOLS)
    .map(([symbol]) => code(symbol));
  return `Used by ${roughly(users.length)} files${symbols.length > 0 ? `, mostly for ${listed(symbols)}` : ''}.`;
}

/** Of `files`: where programs start, what much else depends on, and what changes most. */
export function keyFilesAmong(analysis: Analysis, files: string[], summary: string | undefined): EntryPoint[] {
  const { entryPoints, history, modules } = analysis;
  const top = (score: (path: string) => number, floor: number, limit: number): string[] =>
    files
      .filter((path) => score(path) >= floor)
      .sort((a, b) => score(b) - score(a))
      .slice(0, limit);
  const mostUsers = files.reduce((most, path) => Math.max(most, userCount(analysis, path)), 0);
  const hubs = top(
    (path) => userCount(analysis, path),
    Math.max(FEWEST_USERS, mostUsers / 5),
    Math.min(8, Math.ceil(Math.sqrt(files.length))),
  );
  const busy = top((path) => history.busy.get(path) ?? 0, 1, MOST_BUSY);
  // The shortest paths first, since tools for the project's own use tend to lie deeper.
  const starts = top(
    (path) => (entryPoints.has(path) ? 1 / path.split('/').length : 0),
    Number.MIN_VALUE,
    MOST_ENTRY_POINTS,
  );
  return unique([...starts, ...hubs, ...busy]).map((path) => {
    const doc = modules.get(path)?.doc;
    const isAboutPackage =
      doc?.startsWith('Package ') === true && nameOf(path).endsWith('.go') && summary !== undefined;
    const sentences = [
      entryPoints.get(path),
      doc === summary || isAboutPackage ? undefined : doc,
      describeUse(analysis, path),
      busy.includes(path) ? 'One of the files that change most often.' : undefined,
    ];
    return { path, why: sentences.filter(Boolean).join(' ') };
  });
}
