import { currentConflicts } from '#features/review/changes/conflicts/conflicts';
import { currentDrift } from '#features/review/drift/current';
import { allSources } from '#memory/catalog/sources';
import { usageBy } from '#memory/ledger/reports/fact-usage';
import type { Workspace } from '#memory/workspace';
import { requirePathInRepository } from '#memory/workspace/repository';
import { groupBy } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { statOrNull } from '#platform/files';
import { depthOf } from '#platform/repo-path';
import type { MapTotals } from '#shared/map';
import type { PeriodQuery } from '#shared/period';

export interface SourceTotals extends MapTotals {
  path: string;
  format: string;
  folder: string;
}

export function sumTotals(parts: MapTotals[]): MapTotals {
  const sum: MapTotals = {
    sources: 0,
    facts: 0,
    tokens: 0,
    served: 0,
    used: 0,
    cannot_tell: 0,
    stale: 0,
    conflicts: 0,
    broken: 0,
  };
  for (const part of parts) {
    sum.sources += part.sources;
    sum.facts += part.facts;
    sum.tokens += part.tokens;
    sum.served += part.served;
    sum.used += part.used;
    sum.cannot_tell += part.cannot_tell;
    sum.stale += part.stale;
    sum.conflicts += part.conflicts;
    sum.broken += part.broken;
  }
  return sum;
}

/** A folder's own files before those in `.claude/rules` and its like, which may cover only a part. Then the largest. */
export function mainFirst<Source extends { path: string; tokens: number }>(sources: Source[]): Source[] {
  return sources.toSorted((a, b) => depthOf(a.path) - depthOf(b.path) || b.tokens - a.tokens);
}

export function requireFolder({ repository }: Workspace, written: string): string {
  const folder = requirePathInRepository(repository, written);
  if (statOrNull(`${repository.root}/${folder}`)?.isDirectory()) return folder;
  throw new CtxkitError('not_found', `${written} is not a folder in the repository.`);
}

/** Every source, in order of its path. */
export async function sourceTotals(workspace: Workspace, period: PeriodQuery): Promise<SourceTotals[]> {
  const stale = groupBy((await currentDrift(workspace, true)).findings, ({ source }) => source);
  const { catalog, survey } = await workspace.memory();
  const broken = new Set(survey.diagnostics.flatMap(({ severity, path }) => (severity === 'error' ? path : [])));
  const { ledger } = workspace;
  const usage = usageBy(ledger, 'source', period);
  const conflicts = groupBy(await currentConflicts(workspace), ({ dispute }) => dispute.path);
  return allSources(catalog).map((source) => ({
    ...source,
    sources: 1,
    served: usage.get(source.path)?.served ?? 0,
    used: usage.get(source.path)?.used ?? 0,
    cannot_tell: usage.get(source.path)?.cannot_tell ?? 0,
    stale: stale.get(source.path)?.length ?? 0,
    conflicts: conflicts.get(source.path)?.length ?? 0,
    broken: Number(broken.has(source.path)),
  }));
}
