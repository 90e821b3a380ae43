import { posix } from 'node:path';
import type { Inspector } from '#memory/catalog/drift/inspector';
import { fateOf } from '#memory/catalog/drift/moves';
import { newWording } from '#memory/catalog/drift/rewrite';
import { isListed, lastName, pathsEndingIn, resolveMention } from '#memory/catalog/paths';
import type { Memory } from '#memory/catalog/refresh';
import type { Fact } from '#memory/fact';
import { pathsIn } from '#memory/sources/mentions';
import { groupBy, unique } from '#platform/collections';
import { listOrEmpty } from '#platform/files';
import { bareNameOf, childOf, folderOf, isWithin, joinInside } from '#platform/repo-path';
import { claimsOf, isListedAsPresent, isSaidToBePresent, treesIn, type Claim, type Row } from './claims';
import { departureOf } from './file-checks';
import { findingOf, type Finding, type Observation } from './finding';

/** A list or a tree describes this repository only if this many of its paths are there, and most of them. */
const FEWEST_PRESENT = 2;

const YAML = /\.ya?ml$/;
const COMMON_NAME = /(^|\/)(src|lib)\/[^/]+$|\/(index|main|mod|__init__|README)\.\w+$/;
/** Without one of these or an ending, `docs/setup` may be a branch, and `api/users` a route. */
const HOLDS_CODE = /^(\.\/)?(src|lib|libs|internal|pkg|cmd|packages|crates|apps)\//;

function mostlyHolds(present: number, all: number): boolean {
  return present >= FEWEST_PRESENT && present * 2 > all;
}

/** Undefined for a path that would end the link early. */
function asLink(source: string, path: string): string | undefined {
  const link = posix.relative(`/${folderOf(source)}`, `/${path}`);
  return /[\s()]/.test(link) ? undefined : `${link}${path.endsWith('/') ? '/' : ''}`;
}

function firstName(path: string): string {
  return path.replace(/^\.\//, '').replace(/\/.*/, '');
}

/**
 * Finds paths that a rule file says are there and are not, where the history cannot show that the line was once true.
 * Nothing is withheld from packs for these.
 */
export class AbsenceChecker {
  private readonly memory: Memory;
  private readonly inspector: Inspector;
  private readonly submodules: string[];

  constructor(memory: Memory, inspector: Inspector, submodules: string[]) {
    this.memory = memory;
    this.inspector = inspector;
    this.submodules = submodules;
  }

  /** Files beside the path that differ only in their ending. An import leaves that out, or gives the compiled one. */
  private twinsOf(path: string): string[] {
    const names = listOrEmpty(`${this.memory.repository.root}/${folderOf(path)}`);
    const stem = bareNameOf(path) || lastName(path);
    return names.filter((name) => name.startsWith(`${stem}.`)).map((name) => childOf(folderOf(path), name));
  }

  /** YAML's other ending, or the only file with the same name in a folder of the same name. */
  private likelyMeant(path: string): string | undefined {
    const respelled = this.twinsOf(path).find((twin) => YAML.test(twin) && YAML.test(path));
    const [only, ...others] = pathsEndingIn(this.memory.catalog, path.split('/').slice(-2).join('/'), 2);
    const isDistinct = path.includes('/') && /\.\w+$/.test(path) && !COMMON_NAME.test(path);
    return respelled ?? (isDistinct && others.length === 0 ? only : undefined);
  }

  /** `word` gives a new path in the manner of the old. */
  private judge(
    fact: Fact,
    written: string,
    path: string,
    word: (newPath: string) => string | undefined,
  ): Observation[] {
    const { catalog, repository } = this.memory;
    const isKnown = fact.gone?.some((gone) => gone.written === written || isWithin(path, gone.path.replace(/\/$/, '')));
    if (isKnown || this.submodules.some((module) => isWithin(path, module)) || !isListedAsPresent(fact, written))
      return [];
    const fate = fateOf(catalog, repository.root, path);
    const likely = fate ? undefined : this.likelyMeant(path);
    if (!fate && !likely && this.twinsOf(path).length > 0) return [];
    const shown = written.endsWith('/') ? `${path}/` : path;
    const details = `${shown} does not exist${likely ? `, but ${likely} does` : ''}.`;
    const seen: Observation = fate
      ? departureOf(fate.path, fate.newPath)
      : { reason: 'file_deleted', path: shown, newPath: likely, details, hasNoHistory: true };
    return [{ ...seen, written, rewritten: seen.newPath && word(seen.newPath) }];
  }

  /** Where a fact's paths may start: beside its file, in its folder, at the root, and in folders that its headings name. */
  private startsOf({ source, folder, context }: Fact): string[] {
    const named = pathsIn(context).flatMap((written) => resolveMention(this.memory.catalog, folder, written) ?? []);
    const folders = named.filter((path) => path.endsWith('/')).map((path) => path.slice(0, -1));
    return unique([...folders.toReversed(), folder, '', folderOf(source)]);
  }

  private isThere({ fact, written, form }: Claim): boolean {
    const readings = this.startsOf(fact).flatMap((start) => joinInside(start, written) ?? []);
    if (readings.some((path) => this.inspector.exists(path))) return true;
    // A sentence may give only the end of a path. A link has to lead there.
    const ending = written.replace(/^(\.\.?\/)+/, '');
    return (form !== 'link' || !written.includes('/')) && pathsEndingIn(this.memory.catalog, ending, 1).length > 0;
  }

  /** The path that is meant, if the claim is sure enough. `neighbours` are the files that the rest of its list names. */
  private meant({ fact, written, form }: Claim, neighbours: string[] | null): string | null {
    if (form === 'link') return /\.\w+$|\/$/.test(written) ? joinInside(folderOf(fact.source), written) : null;
    const starts = this.startsOf(fact);
    const isBare = !written.replace(/\/$/, '').includes('/');
    const anchored = starts.find(
      (start) => !isBare && isListed(this.memory.catalog, `${childOf(start, firstName(written))}/`),
    );
    const path = joinInside(anchored ?? neighbours?.[0] ?? fact.folder, written);
    if (path === null || (form === 'entry' && neighbours !== null)) return path;
    if (isBare) return YAML.test(written) && this.likelyMeant(path) ? path : null;
    const hasShape = /\/$|\.[a-z]\w*$/.test(written) || HOLDS_CODE.test(written);
    // Tools keep their state in dot folders, and make it as they run.
    const isState = /^\.(?!\/|github\/)/.test(written);
    return anchored !== undefined && hasShape && !isState && isSaidToBePresent(fact, written) ? path : null;
  }

  /** The folders that a list's entries start from. Null unless most of them are there. */
  private startsOfList(entries: Claim[], absent: Set<Claim>): string[] | null {
    const present = entries.filter((claim) => !absent.has(claim));
    if (!mostlyHolds(present.length, entries.length)) return null;
    return present.flatMap(({ fact, written }) => {
      const path = resolveMention(this.memory.catalog, fact.folder, written)?.replace(/\/$/, '');
      const ending = written.replace(/^\.\/|\/$/g, '');
      return path?.endsWith(ending) ? [path.slice(0, -ending.length).replace(/\/$/, '')] : [];
    });
  }

  private checkProse(facts: Fact[]): Finding[] {
    const claims = facts.flatMap(claimsOf);
    const absent = new Set(claims.filter((claim) => !this.isThere(claim)));
    const lists = groupBy(
      claims.filter(({ form }) => form === 'entry'),
      ({ fact }) => fact.context,
    );
    return [...absent].flatMap((claim) => {
      const { fact, written, form } = claim;
      const path = this.meant(
        claim,
        form === 'entry' ? this.startsOfList(lists.get(fact.context) ?? [], absent) : null,
      );
      if (!path) return [];
      const word = (newPath: string): string | undefined =>
        form === 'link' ? asLink(fact.source, newPath) : newWording(fact.folder, { written, path }, newPath);
      return this.judge(fact, written, path, word).map((seen) => findingOf(fact, seen));
    });
  }

  /** A tree's top may be a folder anywhere, or the repository's own name. The reading that finds the most rows is taken. */
  private checkTree(rows: Row[], factAt: (line: number) => Fact | undefined): Finding[] {
    const fact = rows.map(({ line }) => factAt(line)).find((each) => each !== undefined);
    if (!fact) return [];
    const top = firstName(rows[0]?.path ?? '');
    const above = pathsEndingIn(this.memory.catalog, top, 20).map((path) => folderOf(path.replace(/\/$/, '')));
    const hasOneTop = rows.every(({ path }) => firstName(path) === top);
    const readings = [
      ...unique([...this.startsOf(fact), ...above]).map((start) => rows.map(({ path }) => joinInside(start, path))),
      ...(hasOneTop ? [rows.map(({ path }) => joinInside(fact.folder, path.replace(/^[^/]*\/?/, '')) || null)] : []),
    ];
    const found = (paths: (string | null)[]): number =>
      paths.filter((path) => path && this.inspector.exists(path)).length;
    const [best = []] = readings.toSorted((a, b) => found(b) - found(a));
    if (!mostlyHolds(found(best), rows.length)) return [];
    return rows.flatMap(({ line, name, text }, index) => {
      const [path, holder] = [best[index], factAt(line)];
      if (!path || !holder || this.inspector.exists(path)) return [];
      const branch = path.slice(0, -name.replace(/\/$/, '').length);
      // A missing branch is reported once, and not again for each of its rows.
      if (branch !== '' && !this.inspector.exists(branch)) return [];
      const hasRowsBelow = rows.some((row, at) => best[at]?.startsWith(`${path}/`) && factAt(row.line) !== holder);
      // The rest of its fact may be other rows, whose remarks say nothing of this one.
      return this.judge({ ...holder, content: text }, name, path, (newPath) =>
        newPath.startsWith(branch) ? newPath.slice(branch.length) : undefined,
      ).map((seen) => ({ ...findingOf(holder, seen), line, row: text, hasRowsBelow }));
    });
  }

  /** `facts` are those of the source that are in force. */
  check(source: string, facts: Fact[]): Finding[] {
    const factAt = (line: number): Fact | undefined => facts.find((fact) => fact.line <= line && line <= fact.endLine);
    const trees = treesIn(this.inspector.textOf(source) ?? '');
    return [...this.checkProse(facts), ...trees.flatMap((rows) => this.checkTree(rows, factAt))];
  }
}
