import type { ReactNode } from 'react';
import type { DoctorCheck } from '#shared/doctor';
import { useApi } from '../../api/queries';
import { ErrorNotice } from '../../domain/page';
import { Badge, type Tone } from '../../ui/badge';
import { Card, Rows } from '../../ui/card';
import { plural } from '../../ui/format';
import { Prose } from '../../ui/prose';

const STATUSES: Record<DoctorCheck['status'], [Tone, string]> = {
  ok: ['good', 'OK'],
  warning: ['warn', 'Warning'],
  error: ['bad', 'Error'],
};

function CheckRow({ check: { title, status, message, details, hint } }: { check: DoctorCheck }): ReactNode {
  const [tone, label] = STATUSES[status];
  return (
    <li className="px-4 py-2.5">
      <p className="flex justify-between gap-3 font-medium">
        {title} <Badge tone={tone}>{label}</Badge>
      </p>
      {[message, ...(status === 'ok' ? [] : details)].map((line, index) => (
        <p key={index} className="text-muted">
          <Prose text={line} />
        </p>
      ))}
      {hint && <Prose text={hint} />}
    </li>
  );
}

function Checks({ label, checks }: { label: string; checks: DoctorCheck[] }): ReactNode {
  return (
    <Rows label={label}>
      {checks.map((check) => (
        <CheckRow key={check.id} check={check} />
      ))}
    </Rows>
  );
}

/** What `ctxkit doctor` finds, with what needs doing in sight. */
export function Health(): ReactNode {
  const { data, error } = useApi(['doctor'], (api) => api.doctor.$get(), { isCostly: true });
  const passing = data?.checks.filter(({ status }) => status === 'ok') ?? [];
  const failing = data?.checks.filter(({ status }) => status !== 'ok') ?? [];
  return (
    <Card title="Health" note={data ? `ctxkit ${data.version}` : !error && 'Checking…'}>
      <ErrorNotice error={error} />
      {failing.length > 0 && <Checks label="Health checks" checks={failing} />}
      {passing.length > 0 && (
        <details className="border-t">
          <summary className="text-muted cursor-pointer px-4 py-2.5">{plural(passing.length, 'check')} passed</summary>
          <Checks label="Checks that passed" checks={passing} />
        </details>
      )}
    </Card>
  );
}
