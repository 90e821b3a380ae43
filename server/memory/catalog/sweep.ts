import { isAbsolute } from 'node:path';
import { compareText, unique } from '#platform/collections';
import { MISSING } from '#platform/files';
import { compileGlob } from '#platform/globs';
import { sha256 } from '#platform/ids';
import { matchesAny, type PathPattern } from '#platform/path-pattern';
import type { Database } from '#platform/sqlite';
import type { Diagnostic } from '#shared/diagnostics';
import { LIMITS } from '#shared/limits';
import { CREDENTIAL_FILES } from '../private-files';
import { CTX_FORMAT, IMPORT_FORMAT } from '../sources/formats';
import { followLinks, type RefEdge } from '../sources/links';
import { listRepository } from '../sources/listing';
import { spreadFolders, spreadGlobs } from '../sources/shared-scope';
import type { Problem, SourceEntry } from '../sources/source';
import type { Config } from '../workspace/config';
import type { Repository } from '../workspace/repository';
import { requireSmall, requireTime, type Deadline } from './deadline';
import { clearMeta, readMeta, writeMeta, type Signed, type Survey } from './meta';
import { isLeftOut, storePaths, storeSparsePaths } from './paths';
import { SourceCache } from './source-cache';
import { relinkFacts } from './store';

interface Visit {
  entry: SourceEntry;
  /** The sources that it imports or refers to. */
  leadsTo: string[];
  globs: string[];
  awaited: string[];
  problems: Problem[];
  edges: RefEdge[];
}

interface Policy {
  neverRead: PathPattern[];
  neverLog: PathPattern[];
}

function addToPolicy(policy: Policy, folder: string, neverRead: string[], neverLog: string[]): void {
  policy.neverRead.push(...neverRead.flatMap((glob) => compileGlob(folder, glob)));
  policy.neverLog.push(...neverLog.flatMap((glob) => compileGlob(folder, glob)));
}

/** Reads the listed sources and those that they lead to. `.ctx` files go first, since they say what not to read. */
async function visitSources(
  catalog: Database,
  root: string,
  listed: SourceEntry[],
  cache: SourceCache,
  policy: Policy,
): Promise<Map<string, Visit>> {
  const isCtx = ({ format }: SourceEntry): number => Number(format === CTX_FORMAT);
  const queue = listed.toSorted((a, b) => isCtx(b) - isCtx(a)).map((entry) => ({ entry, depth: 0 }));
  const queued = new Set(listed.map(({ path }) => path));
  const visits = new Map<string, Visit>();
  for (const { entry, depth } of queue) {
    if (matchesAny(policy.neverRead, entry.path)) continue;
    const traits = await cache.load(entry);
    addToPolicy(policy, entry.folder, traits.neverRead, traits.neverLog);
    const { sources, edges, problems, awaited } = followLinks(root, entry, traits, (path) => isLeftOut(catalog, path));
    for (const next of sources) {
      if (queued.has(next.path)) continue;
      if (depth < (next.format === IMPORT_FORMAT ? LIMITS.importDepth : LIMITS.refDepth)) {
        queued.add(next.path);
        queue.push({ entry: next, depth: depth + 1 });
      } else {
        problems.push({
          severity: 'warning',
          code: 'TOO_DEEP',
          line: 1,
          message: `${next.path} is too many links away to be read`,
        });
      }
    }
    const leadsTo = sources.map(({ path }) => path);
    visits.set(entry.path, {
      entry,
      leadsTo,
      globs: traits.globs,
      awaited,
      edges,
      problems: [...traits.problems, ...problems],
    });
  }
  // A later file may have ruled out an earlier one.
  return new Map([...visits].filter(([path]) => !matchesAny(policy.neverRead, path)));
}

async function settleScopes(visits: Visit[], cache: SourceCache): Promise<void> {
  const entries = visits.map(({ entry }) => entry);
  const imports = new Map(visits.map(({ entry, leadsTo }) => [entry.path, leadsTo]));
  const own = new Map(visits.map(({ entry, globs }) => [entry.path, globs]));
  for (const entry of spreadGlobs(spreadFolders(entries, imports), imports, own)) await cache.rescope(entry);
}

/** Whether git may now answer otherwise though no file came or went: staging turns a deletion into a rename. */
function hasLooseEnds(catalog: Database): boolean {
  const uncommitted = catalog.number("SELECT 1 FROM moves WHERE commit_id = '' AND path != '' LIMIT 1");
  return uncommitted === 1 || readMeta(catalog, 'tracked')?.failed === true;
}

function byPlace(a: Diagnostic, b: Diagnostic): number {
  return compareText(a.severity, b.severity) || compareText(a.path, b.path) || a.line - b.line;
}

/** Looks at the whole repository and makes the catalog agree with it. */
export async function sweep(
  catalog: Database,
  repository: Repository,
  config: Config,
  deadline: Deadline,
): Promise<Survey> {
  const listing = await listRepository(repository, () => requireTime(deadline));
  const cache = new SourceCache(catalog, repository.root, deadline, config.all('pins'));
  const listed = listing.paths.length + listing.sparse.length;
  requireSmall(deadline, 'paths', () => Math.abs(listed - catalog.number('SELECT count(*) FROM known_paths')));
  const unread = readMeta(catalog, 'survey')?.neverRead ?? [];
  requireSmall(deadline, 'bytes', () =>
    cache.changedBytes(listing.sources.filter(({ path }) => !matchesAny(unread, path))),
  );
  catalog.write(() => {
    clearMeta(catalog, 'watched');
    const names = new Set([...storePaths(catalog, listing.paths), ...storeSparsePaths(catalog, listing.sparse)]);
    relinkFacts(catalog, names);
    if (names.size > 0 || hasLooseEnds(catalog)) clearMeta(catalog, 'tracked');
  });

  const policy: Policy = { neverRead: [], neverLog: [CREDENTIAL_FILES] };
  addToPolicy(policy, '', config.all('ignore.never_read'), config.all('ignore.never_log'));
  const visits = await visitSources(catalog, repository.root, listing.sources, cache, policy);
  await settleScopes([...visits.values()], cache);
  // These may lie in folders that git ignores, which are not listed.
  const awaited = unique([...visits.values()].flatMap((visit) => visit.awaited)).map((path): Signed => [path, MISSING]);
  const problems = [...visits].flatMap(([path, visit]) => visit.problems.map((problem) => ({ ...problem, path })));

  return catalog.write(() => {
    cache.finish(new Set(visits.keys()));
    const survey: Survey = {
      ...policy,
      refs: [...visits.values()].flatMap(({ edges }) => edges).filter(({ to }) => visits.has(to)),
      diagnostics: [...listing.diagnostics, ...problems].sort(byPlace),
      sources: visits.size,
      facts: catalog.number('SELECT sum(facts) FROM sources'),
      tokens: catalog.number('SELECT sum(tokens) FROM sources'),
      digest: sha256(
        catalog.column<string>('SELECT path || hash || other_folders FROM sources ORDER BY path').join('\0'),
      ),
    };
    writeMeta(catalog, 'survey', survey);
    writeMeta(catalog, 'folders', [...listing.watched.filter(([path]) => !isAbsolute(path)), ...awaited]);
    writeMeta(
      catalog,
      'watched',
      listing.watched.filter(([path]) => isAbsolute(path)),
    );
    return survey;
  });
}
