import { join } from 'node:path';
import { isLeftOut } from '#memory/catalog/paths';
import type { Workspace } from '#memory/workspace';
import { requirePathInRepository } from '#memory/workspace/repository';
import { groupBy } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { resolveInside, statOrNull } from '#platform/files';
import { requireTrust } from '#platform/git';
import type { DriftCounts, DriftQuery, DriftReason, DriftReport } from '#shared/drift';
import { currentDrift, recentDrift } from './current';
import { detectDrift, type Drift, type Progress } from './detect';
import { describeFinding, isBroken, type Finding } from './finding';

async function driftAt(
  workspace: Workspace,
  { ctx_path: written = '', recent }: DriftQuery,
  progress?: Progress,
): Promise<Drift> {
  const { root } = workspace.repository;
  const asked = requirePathInRepository(workspace.repository, written);
  const scope = resolveInside(root, asked) ?? asked;
  progress?.('Reading sources and history');
  if (scope === '') return recent ? recentDrift(workspace) : currentDrift(workspace, false, progress);
  const memory = await workspace.memory();
  if (isLeftOut(memory.catalog, scope)) throw new CtxkitError('not_found', `${asked} is outside the sparse checkout.`);
  const drift = await detectDrift(memory, scope, progress);
  const stats = statOrNull(join(root, scope));
  if (drift.checked.sources > 0 || stats?.isDirectory()) return drift;
  throw new CtxkitError('not_found', `${asked} ${stats ? 'is not a source that ctxkit reads' : 'does not exist'}.`, {
    hint: '`ctxkit index show` lists the sources.',
  });
}

function countsOf(findings: Finding[]): DriftCounts {
  return { total: findings.length, broken: findings.filter(isBroken).length };
}

export async function countDrift(workspace: Workspace): Promise<DriftCounts> {
  return countsOf((await currentDrift(workspace, true)).findings);
}

export async function reportDrift(workspace: Workspace, query: DriftQuery, progress?: Progress): Promise<DriftReport> {
  if (workspace.repository.git) await requireTrust(workspace.repository.root);
  const drift = await driftAt(workspace, query, progress);
  const { dismissed, notes, checked, head } = drift;
  const findings = query.dismissed ? dismissed : drift.findings;
  const byReason = groupBy(findings, ({ reason }) => reason);
  const count = (reason: DriftReason): number => byReason.get(reason)?.length ?? 0;
  const matching = query.reason ? (byReason.get(query.reason) ?? []) : findings;
  const bySource = groupBy(matching, ({ source }) => source);
  const page = groupBy(matching.slice(query.offset, query.offset + query.limit), ({ source }) => source);
  return {
    results: [...page].map(([source, onPage]) => ({
      ctx_path: source,
      stale_entries: onPage.map((finding) => describeFinding(finding, head)),
      total_stale: bySource.get(source)?.length ?? 0,
    })),
    ...countsOf(matching),
    counts: {
      file_deleted: count('file_deleted'),
      file_renamed: count('file_renamed'),
      anchor_changed: count('anchor_changed'),
      symbol_missing: count('symbol_missing'),
      script_missing: count('script_missing'),
      package_missing: count('package_missing'),
      dead_ref: count('dead_ref'),
      file_modified: count('file_modified'),
      expired: count('expired'),
    },
    dismissed: dismissed.length,
    checked,
    notes,
  };
}
