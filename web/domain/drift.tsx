import type { ReactNode } from 'react';
import type { DriftFinding } from '#shared/drift';
import { useApi } from '../api/queries';
import { Badge } from '../ui/badge';
import { DRIFT_NAMES } from './wording';

const PAGE_SIZE = 200;

export function driftName({ reason, path }: DriftFinding): string {
  if (reason !== 'file_deleted' || path === null) return DRIFT_NAMES[reason];
  if (path.endsWith('/')) return 'Folder is gone';
  return /\.\w+$/.test(path) ? 'File is gone' : DRIFT_NAMES[reason];
}

export function findingPath({ ctx_path, id }: DriftFinding): string {
  return `/drift?${new URLSearchParams({ path: ctx_path, finding: id }).toString()}`;
}

/** The findings in one source. Empty until they have come. */
export function useFindings(source: string | undefined): DriftFinding[] {
  const { data } = useApi(
    ['drift-in', source],
    (api) => api.drift.$get({ query: { ctx_path: source, limit: PAGE_SIZE } }),
    { enabled: source !== undefined },
  );
  return data?.results.flatMap(({ stale_entries }) => stale_entries) ?? [];
}

/** Marks a rule that the code has left behind. */
export function DriftBadge({ findings, factKey }: { findings: DriftFinding[]; factKey: string }): ReactNode {
  const finding = findings.find(({ fact }) => fact?.key === factKey);
  return (
    finding && (
      <Badge tone="warn" title={finding.details}>
        {driftName(finding)}
      </Badge>
    )
  );
}
