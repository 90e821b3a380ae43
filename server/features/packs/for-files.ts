import { pathsEndingIn, resolveMention } from '#memory/catalog/paths';
import type { Memory } from '#memory/catalog/refresh';
import { covers, isAbout, type Fact } from '#memory/fact';
import { statesRule } from '#memory/sources/mentions';
import type { Config } from '#memory/workspace/config';
import { compareText, groupBy, sumBy } from '#platform/collections';
import { depthOf, folderOf, isWithin, nameOf } from '#platform/repo-path';
import { lastLabelOf } from '#shared/headings';
import { byPriority, type Ranked } from './ranking/ranked';
import { selectForRequest, selectNothing, type Selection } from './selection';

/** Every rule file gets this many tokens however it is worded, so a short one goes whole. */
const OPENING_TOKENS = 200;
/** The rest of a call's budget is for the facts about the file itself. */
const RULES_SHARE = 0.9;
const OPENING_NAME = /^\**`([\w./@-]{1,200})`\** ?[|:—–-]/;

/** One package's `package.json` is not another's, so a fact reaches out of its folder only with a name that is plain. */
export function meansFile({ catalog }: Memory, fact: Fact, path: string): boolean {
  if (fact.section !== 'rules' || isWithin(path, fact.folder) || fact.content.includes(`/${nameOf(path)}`)) return true;
  return pathsEndingIn(catalog, nameOf(path), 2).length < 2;
}

/** Whether it is a fact about one of the files or folders, or a work item that links one. */
export function isAboutFiles(memory: Memory, { fact, matched }: Ranked, files: string[]): boolean {
  if (fact.section === 'work') return files.includes(matched.file ?? '');
  return files.some((path) =>
    fact.files.includes(`${path}/`)
      ? isWithin(path, fact.folder)
      : isAbout(fact, path) && meansFile(memory, fact, path),
  );
}

/** A row or an item that opens with a name, as in "`billing` | Owns invoices", speaks of that file or folder alone. */
function subjectOf({ catalog }: Memory, { content, folder }: Fact): string | null {
  const name = OPENING_NAME.exec(content)?.[1];
  const path = name === undefined ? null : resolveMention(catalog, folder, name);
  return path !== null && isWithin(path, folder) ? path.replace(/\/$/, '') : null;
}

/** A rule whose scope has one of the files, or what a file above says of the folder that it is in. */
function isOver(memory: Memory, { fact, governs }: Ranked, files: string[]): boolean {
  const covered = files.filter((path) => covers(fact, path));
  if (covered.length === 0 || (governs && appliesWhole(fact))) return covered.length > 0;
  const subject = statesRule(fact.content) ? null : subjectOf(memory, fact);
  const folders = subject === null ? fact.files.filter((named) => named.endsWith('/')) : [`${subject}/`];
  const isOwnFolder = (named: string): boolean =>
    covered.some((path) => (fact.isOrder ? path.startsWith(named) : named === `${folderOf(path)}/`));
  return (governs && subject === null) || folders.some(isOwnFolder);
}

/** Its authors said which files it is for, so all of it holds for them. */
function appliesWhole({ globs, isAlways, section }: Fact): boolean {
  return globs.length > 0 || isAlways === true || section !== 'rules';
}

/**
 * What to send of one source. A long AGENTS.md is mostly a tour of its folder, so it gives its orders, and its opening if
 * they leave room. Where no order is recognised, as in most languages, wording tells nothing and all of it counts.
 */
function wantedOf(source: Ranked[]): Ranked[] {
  const inOrder = source.toSorted((a, b) => a.fact.line - b.fact.line);
  const orders = inOrder.filter(({ fact }) => fact.isOrder);
  const rest = inOrder.filter(({ fact }) => !fact.isOrder);
  if (orders.length === 0 || source.some(({ fact }) => appliesWhole(fact))) return [...orders, ...rest];
  let spent = sumBy(orders, ({ fact }) => fact.tokens);
  const general = rest.filter(({ fact }) => fact.files.every((named) => named.endsWith('/')));
  return [...orders, ...general.filter(({ fact }) => (spent += fact.tokens) <= OPENING_TOKENS)];
}

/** The order in which rules claim the budget. */
const CLAIMS = ['folder order', 'whole file', 'root order', 'folder', 'root'] as const;
type Claim = (typeof CLAIMS)[number];

/** A folder's own orders all arrive, if need be with a later call. */
const RATIONED_AS: Record<Claim, Ranked['rationed']> = {
  'folder order': 'order',
  'whole file': 'rule',
  'root order': 'rule',
  folder: 'background',
  root: 'background',
};

function claimOf(fact: Fact): Claim {
  if (appliesWhole(fact)) return 'whole file';
  const isOutright = statesRule(fact.content) || statesRule(lastLabelOf(fact.context));
  if (fact.folder === '') return isOutright ? 'root order' : 'root';
  return isOutright ? 'folder order' : 'folder';
}

/** How deep its scope starts, on the way to the files. */
function nearnessOf({ folder, patterns }: Fact, files: string[]): number {
  const bases = patterns.filter(({ base }) => files.some((path) => isWithin(path, base)));
  return Math.max(depthOf(folder), ...bases.map(({ base }) => depthOf(base)));
}

/** Of these candidates, the rules over the files. They rank below any score: by their claim, then the nearest and shortest source. */
export function rulesOver(memory: Memory, candidates: Ranked[], files: string[]): Ranked[] {
  const over = candidates.filter((each) => isOver(memory, each, files));
  const sources = [...groupBy(over, ({ fact }) => fact.source)].map(([path, facts]) => ({
    path,
    wanted: wantedOf(facts),
    nearness: Math.max(...facts.map(({ fact }) => nearnessOf(fact, files))),
    tokens: sumBy(facts, ({ fact }) => fact.tokens),
  }));
  sources.sort((a, b) => b.nearness - a.nearness || a.tokens - b.tokens || compareText(a.path, b.path));
  const byClaim = groupBy(
    sources.flatMap(({ wanted }) => wanted),
    ({ fact }) => claimOf(fact),
  );
  const places = new Map(CLAIMS.flatMap((claim) => byClaim.get(claim) ?? []).map((each, index) => [each, index + 1]));
  return over.map((each) => {
    const place = places.get(each);
    if (place === undefined) return { ...each, leftOut: 'LOW_SCORE' };
    const rationed = RATIONED_AS[claimOf(each.fact)];
    return { ...each, priority: -place, isUnscored: true, rationed };
  });
}

/** The facts about the files, their contracts, and the rules over them. It needs relevance mode. */
export function selectForFiles(memory: Memory, files: string[], config: Config): Selection {
  if (files.length === 0) return selectNothing('');
  const { query, ranked } = selectForRequest(memory, { request: '', cwd: '', files }, config);
  const isOwn = (each: Ranked): boolean => each.required !== null || isAboutFiles(memory, each, files);
  const own = ranked.filter(isOwn).map((each) => ({ ...each, isUnscored: !each.fact.isRequirement }));
  const rules = rulesOver(
    memory,
    ranked.filter((each) => !isOwn(each)),
    files,
  );
  return { query, ranked: [...own, ...rules].sort(byPriority), ration: config.get('budget') * RULES_SHARE };
}
