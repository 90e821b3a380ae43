import { compareText, groupBy, unique } from '#platform/collections';
import { depthOf } from '#platform/repo-path';
import { BOOTSTRAP_LIMITS } from '#shared/limits/bootstrap';
import { listed } from '#shared/listed';
import type { Analysis } from '../analyse';
import type { EntryPoint } from '../languages/language';
import { code } from '../prose';
import { declarationOf, declaresType, describeSymbol } from './declarations';

const MOST_BUSY = 2;
const MOST_SYMBOLS = 3;
const MANY_USERS = 10;
/** Past these, a file with few users and no comment would only make a listing. */
const LEADING_HUBS = 3;

/** Rounded, so that it stays true for a while. */
function roughly(count: number): string {
  if (count < MANY_USERS) return 'several';
  const step = count < 30 ? 5 : 10;
  return `about ${Math.round(count / step) * step}`;
}

function userCount({ users }: Analysis, path: string): number {
  return users.get(path)?.size ?? 0;
}

/** Three importers stand out in a small project, and mean nothing in a large one. */
export function isHub(analysis: Analysis, path: string): boolean {
  return userCount(analysis, path) >= Math.min(MANY_USERS, Math.max(3, analysis.modules.size / 10));
}

/** What a hub's main export is, and what its users take from it. */
function describeUse(analysis: Analysis, path: string): { subject?: string; use?: string } {
  if (!isHub(analysis, path)) return {};
  const users = [...(analysis.users.get(path)?.values() ?? [])];
  const text = analysis.tree.read(path);
  const taken = [...groupBy(users.flatMap(unique), (symbol) => symbol)]
    .map(([symbol, uses]) => ({ symbol, share: uses.length / users.length }))
    .filter(({ symbol, share }) => share * users.length >= 2 && share >= 0.2 && declarationOf(text, symbol) !== -1)
    .sort((a, b) => b.share - a.share || compareText(a.symbol, b.symbol))
    .slice(0, MOST_SYMBOLS);
  const symbols = taken.map(({ symbol }) => symbol);
  const [first] = taken;
  // One function among several does not say what the file is.
  const isSubject = first && first.share >= 0.6 && (taken.length === 1 || declaresType(text, first.symbol));
  const subject = isSubject ? describeSymbol(path, text, first.symbol) : undefined;
  const isImplied = taken.length === 1 && subject !== undefined && analysis.modules.get(path)?.doc === undefined;
  const names = isImplied ? '' : listed(symbols.map(code));
  return { subject, use: `Used by ${roughly(users.length)} files${names && `, mostly for ${names}`}.` };
}

/** Of `files`: where programs start, what much else depends on, and what changes most. */
export function keyFilesAmong(analysis: Analysis, files: string[], summary: string | undefined): EntryPoint[] {
  const { entryPoints, history, modules } = analysis;
  const top = (among: string[], score: (path: string) => number, limit: number): string[] =>
    among.toSorted((a, b) => score(b) - score(a)).slice(0, limit);
  const mostUsers = files.reduce((most, path) => Math.max(most, userCount(analysis, path)), 0);
  const hubs = top(
    files.filter((path) => isHub(analysis, path) && userCount(analysis, path) >= mostUsers / 5),
    (path) => userCount(analysis, path),
    Math.min(BOOTSTRAP_LIMITS.draftedHubs, Math.ceil(Math.sqrt(files.length))),
  ).filter(
    (path, rank) =>
      rank < LEADING_HUBS ||
      userCount(analysis, path) >= MANY_USERS ||
      (modules.get(path)?.doc ?? describeUse(analysis, path).subject) !== undefined,
  );
  const busy = top(
    files.filter((path) => history.busy.has(path)),
    (path) => history.busy.get(path) ?? 0,
    MOST_BUSY,
  );
  // The shortest paths first, since tools for the project's own use tend to lie deeper.
  const starts = top(
    files.filter((path) => entryPoints.has(path)),
    (path) => -depthOf(path),
    BOOTSTRAP_LIMITS.draftedEntryPoints,
  );
  return unique([...starts, ...hubs, ...busy]).map((path) => {
    const { doc, speaksForFolder } = modules.get(path) ?? {};
    const { subject, use } = describeUse(analysis, path);
    const isAboutPackage = doc === summary || (speaksForFolder === true && doc?.startsWith('Package ') === true);
    const sentences = [
      entryPoints.get(path),
      isAboutPackage ? (subject ?? (doc === summary ? undefined : doc)) : (doc ?? subject),
      use,
      busy.includes(path) ? 'One of the files that change most often.' : undefined,
    ];
    return { path, why: sentences.filter(Boolean).join(' ') };
  });
}
