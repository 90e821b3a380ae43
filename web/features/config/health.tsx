import type { ReactNode } from 'react';
import type { DoctorCheck } from '#shared/doctor';
import { useApi } from '../../api/queries';
import { ErrorNotice } from '../../domain/page';
import { Badge, type Tone } from '../../ui/badge';
import { Card, Rows } from '../../ui/card';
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

/** What `ctxkit doctor` finds. */
export function Health(): ReactNode {
  const { data, error } = useApi(['doctor'], (api) => api.doctor.$get());
  return (
    <Card title="Health" note={data ? `ctxkit ${data.version}` : !error && 'Checking…'}>
      <ErrorNotice error={error} />
      <Rows label="Health checks">
        {data?.checks.map((check) => (
          <CheckRow key={check.id} check={check} />
        ))}
      </Rows>
    </Card>
  );
}
