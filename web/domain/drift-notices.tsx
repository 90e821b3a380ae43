import type { ReactNode } from 'react';
import type { FactSummary } from '#shared/packs';
import { Prose } from '../ui/prose';
import { Notice } from '../ui/states';
import { driftName, findingPath, useFindings } from './drift';
import { AppLink } from './links';

/** Says that the code has left this fact behind, and leads to the finding. */
export function DriftNotices({ fact: { source, key } }: { fact: Pick<FactSummary, 'source' | 'key'> }): ReactNode {
  return useFindings(source)
    .filter(({ fact }) => fact?.key === key)
    .map((finding) => (
      <Notice key={finding.id} tone="warn">
        <span className="font-medium">{driftName(finding)}.</span> <Prose text={finding.details} />{' '}
        {finding.withheld && 'ctxkit no longer sends it. '}
        <AppLink to={findingPath(finding)} className="underline">
          Correct it in Drift
        </AppLink>
      </Notice>
    ));
}
