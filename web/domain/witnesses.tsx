import type { ReactNode } from 'react';
import { CHECK_LIMITS } from '#shared/limits/work-checks';
import type { MemoryFinding, MemoryWitnessReport } from '#shared/witnesses';
import { useApi } from '../api/queries';
import { Badge } from '../ui/badge';
import { Card, CardBody, Rows } from '../ui/card';
import { classes } from '../ui/classes';
import { plural } from '../ui/format';
import { QUIET_LINK } from '../ui/link-styles';
import { Loading } from '../ui/states';
import { AppLink, factPath } from './links';
import { ErrorNotice } from './page';

function Finding({ finding: { rule, subject, scope, claims } }: { finding: MemoryFinding }): ReactNode {
  const isDecision = rule === 'SUPERSEDED_CLAIM';
  return (
    <li className="flex flex-col gap-2 px-4 py-3">
      <div>
        <h3 className="font-semibold wrap-anywhere">
          {isDecision
            ? `Decision ${subject} is superseded, but still accepted`
            : `The command “${subject}” has different values`}
        </h3>
        <p className="text-muted wrap-anywhere">
          {isDecision
            ? 'Agents are served both. Give the older one the status superseded.'
            : `They all apply ${scope === './' ? 'to the whole repository' : `to ${scope}`}. Keep one value, or give them different names.`}
        </p>
      </div>
      <ul className="grid gap-2 sm:grid-cols-2">
        {claims.map(({ source, line, value, key }, index) => (
          <li key={key} className="bg-page min-w-0 rounded-lg border px-3 py-2">
            <p className={classes('wrap-anywhere', !isDecision && 'font-mono text-xs/6')}>
              {value}{' '}
              {isDecision && (
                <Badge tone={index === 0 ? 'warn' : 'neutral'}>{index === 0 ? 'replaced' : 'replaces it'}</Badge>
              )}
            </p>
            <AppLink
              to={factPath(key)}
              className={classes(QUIET_LINK, 'text-muted hover:text-accent font-mono text-xs/6 wrap-anywhere')}
            >
              {source}:{line}
            </AppLink>
          </li>
        ))}
      </ul>
    </li>
  );
}

function Coverage({ report }: { report: MemoryWitnessReport }): ReactNode {
  const { findings, checked_claims, omitted_findings, broken_sources } = report;
  return (
    <p className="text-muted">
      {findings.length === 0 && 'None found. '}
      {omitted_findings > 0 && `${plural(omitted_findings, 'more finding')} did not fit. `}
      Checked {plural(checked_claims, 'claim')} from named commands and accepted decisions. Prose is not judged.
      {broken_sources > 0 && ` ${plural(broken_sources, 'source')} with errors may hold more.`}
    </p>
  );
}

/** Where the repository's own facts contradict each other. */
export function Witnesses({ isAside = false }: { isAside?: boolean }): ReactNode {
  const { data, error } = useApi(['witnesses'], (api) =>
    api.work.witnesses.$get({ query: { byte_budget: CHECK_LIMITS.packetBytes } }),
  );
  // With nothing to compare, "none found" would only reassure without cause.
  if (isAside && !error && !(data && data.checked_claims + data.findings.length > 0)) return null;
  return (
    <Card title="Contradictions in memory">
      <CardBody>
        <ErrorNotice error={error} />
        {data ? <Coverage report={data} /> : !error && <Loading />}
      </CardBody>
      {data && data.findings.length > 0 && (
        <Rows label="Contradictions">
          {data.findings.map((finding) => (
            <Finding key={[finding.subject, ...finding.claims.map(({ key }) => key)].join()} finding={finding} />
          ))}
        </Rows>
      )}
    </Card>
  );
}
