import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { categoryShare } from '#features/packs/fill';
import type { Memory } from '#memory/catalog/refresh';
import { allSources, outlineSources } from '#memory/catalog/sources';
import { describeProblems } from '#memory/problems';
import type { Workspace } from '#memory/workspace';
import { groupBy, unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { readTextOrNull, resolveInside, statOrNull, writeAtomically } from '#platform/files';
import { depthOf } from '#platform/repo-path';
import { clip, oneLine } from '#platform/text';
import type {
  GeneratedIndex,
  GenerateIndexInput,
  IndexEntry,
  IndexQuery,
  MemoryIndex,
  SourceList,
  SourcesQuery,
} from '#shared/catalog';
import type { Category } from '#shared/vocabulary';

const INDEX_FILE = '.ctxl/index.yaml';
const NOTICE = '# Written by `ctxkit index generate`. Packs do not depend on this file.\n';

function entriesOf({ catalog, survey }: Memory): IndexEntry[] {
  const [outgoing, targets] = [groupBy(survey.refs, ({ from }) => from), new Set(survey.refs.map(({ to }) => to))];
  return outlineSources(catalog).map(({ path, format, folder, checksum, facts, tokens, sections, summary, traits }) => {
    const categories: Category[] = [
      ...(sections.contracts ? (['contracts'] as const) : []),
      ...(facts > (sections.contracts ?? 0) ? (['local_ctx'] as const) : []),
      ...(targets.has(path) ? (['related_ctx'] as const) : []),
    ];
    return {
      path,
      format,
      folder,
      summary: clip(oneLine(summary ?? ''), 200),
      tags: traits.tags,
      depth: depthOf(folder),
      checksum,
      dependencies: unique(outgoing.get(path)?.map(({ to }) => to) ?? []),
      categories,
      sections,
      facts,
      token_estimate: tokens,
    };
  });
}

/** One entry for each source, with the refs between them. It holds no time, so the same files give the same index. */
export async function showIndex(workspace: Workspace, { category = 'all' }: IndexQuery): Promise<MemoryIndex> {
  const memory = await workspace.memory();
  const { config, survey } = memory;
  const linked = unique(survey.refs.flatMap(({ from, to }) => [from, to])).sort();
  const [outgoing, incoming] = [groupBy(survey.refs, ({ from }) => from), groupBy(survey.refs, ({ to }) => to)];
  const linksOf = (path: string): MemoryIndex['graph'][string] => ({
    depends_on: unique(outgoing.get(path)?.map(({ to }) => to) ?? []),
    depended_by: unique(incoming.get(path)?.map(({ from }) => from) ?? []).sort(),
  });
  const share = (name: Category): number => categoryShare(config.for(undefined, { 'scoring.mode': 'index' }), name);
  return {
    version: 1,
    category_budgets: {
      contracts: share('contracts'),
      local_ctx: share('local_ctx'),
      related_ctx: share('related_ctx'),
      history: share('history'),
      reserve: share('reserve'),
    },
    entries: entriesOf(memory).filter(({ categories }) => category === 'all' || categories.includes(category)),
    graph: Object.fromEntries(linked.map((path) => [path, linksOf(path)])),
  };
}

function indexPath(root: string): string {
  if (resolveInside(root, INDEX_FILE) !== INDEX_FILE) {
    throw new CtxkitError('invalid', `${INDEX_FILE} is behind a symbolic link, so it was not written.`, {
      code: 'OUTSIDE_REPOSITORY',
    });
  }
  if (statOrNull(join(root, '.ctxl'))?.isFile()) {
    throw new CtxkitError('conflict', ".ctxl is a file (ctxl's old index), and ctxkit needs a folder of that name.", {
      hint: 'Move that file away, then run this again.',
    });
  }
  return join(root, INDEX_FILE);
}

export async function generateIndex(workspace: Workspace, { force }: GenerateIndexInput): Promise<GeneratedIndex> {
  const path = indexPath(workspace.repository.root);
  if (force) workspace.discardCatalog();
  workspace.invalidate();
  const index = await showIndex(workspace, {});
  const { indexText } = await import('./index-text');
  const text = `${NOTICE}${indexText(index)}`;
  const written = force || readTextOrNull(path) !== text;
  if (written) {
    mkdirSync(dirname(path), { recursive: true });
    writeAtomically(path, text);
  }
  const memory = await workspace.memory();
  return {
    path: INDEX_FILE,
    written,
    sources: memory.survey.sources,
    facts: memory.survey.facts,
    warnings: describeProblems(memory),
  };
}

/** Largest first. */
export async function listSources(workspace: Workspace, { limit, offset }: SourcesQuery): Promise<SourceList> {
  const { catalog, survey } = await workspace.memory();
  const page = allSources(catalog)
    .sort((a, b) => b.facts - a.facts)
    .slice(offset, offset + limit);
  return { sources: page.map(({ folder: _folder, ...source }) => source), total: survey.sources };
}
