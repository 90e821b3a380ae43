import { inForceTest } from '#features/packs/exclusions';
import { factsWith, sourcesWith } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import type { Fact } from '#memory/fact';
import { compareText } from '#platform/collections';
import { readBlobs, type FileChange } from '#platform/git-diff';
import { LIMITS } from '#shared/limits';

/** The ids of the facts that the branch itself wrote. */
export interface BranchFacts {
  added: Set<string>;
  /** Added or reworded. */
  written: Set<string>;
}

export async function readBranchFacts({ catalog, repository }: Memory, files: FileChange[]): Promise<BranchFacts> {
  const before = new Map(files.map(({ path, before: blob }) => [path, blob]));
  const sources = sourcesWith(catalog, 'path', [...before.keys()]);
  const blobs = await readBlobs(
    repository.root,
    sources.map(({ path }) => before.get(path) ?? null),
  );
  const { readSource } = await import('#memory/sources/read-source');
  const old = sources.flatMap((source) => {
    const bytes = blobs.get(before.get(source.path) ?? '');
    return bytes && bytes.length <= LIMITS.sourceBytes ? readSource(source, bytes).facts.map(({ fact }) => fact) : [];
  });
  const current = factsWith(
    catalog,
    'source',
    sources.map(({ path }) => path),
  );
  const newBy = (field: 'id' | 'key'): Set<string> => {
    const known = new Set(old.map((fact) => fact[field]));
    return new Set(current.filter((fact) => !known.has(fact[field])).map(({ id }) => id));
  };
  return { added: newBy('key'), written: newBy('id') };
}

export function byPlace(a: Pick<Fact, 'source' | 'line'>, b: Pick<Fact, 'source' | 'line'>): number {
  return compareText(a.source, b.source) || a.line - b.line;
}

/** Without those that no pack would serve. */
export function inForce(memory: Memory, facts: Fact[]): Fact[] {
  return [...new Map(facts.map((fact) => [fact.id, fact])).values()].filter(inForceTest(memory));
}
