import type { ReactNode } from 'react';
import type { FactSummary } from '#shared/packs';
import { useApi } from '../../api/queries';
import { AppLink } from '../../domain/links';
import { DRIFT_NAMES } from '../../domain/wording';
import { Prose } from '../../ui/prose';
import { Notice } from '../../ui/states';

const PAGE_SIZE = 200;

/** Says that the code has left this fact behind, and leads to the finding. */
export function DriftNotices({ fact: { source, key } }: { fact: FactSummary }): ReactNode {
  const { data } = useApi(['drift-in', source], (api) =>
    api.drift.$get({ query: { ctx_path: source, limit: PAGE_SIZE } }),
  );
  const findings = data?.results.flatMap(({ stale_entries }) => stale_entries) ?? [];
  return findings
    .filter(({ fact }) => fact?.key === key)
    .map(({ id, reason, details, withheld }) => (
      <Notice key={id} tone="warn">
        <span className="font-medium">{DRIFT_NAMES[reason]}.</span> <Prose text={details} />{' '}
        {withheld && 'Packs leave this fact out. '}
        <AppLink to={`/drift?${new URLSearchParams({ path: source, finding: id }).toString()}`} className="underline">
          Correct it in Drift
        </AppLink>
      </Notice>
    ));
}
