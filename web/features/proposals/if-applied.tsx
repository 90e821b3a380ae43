import { useEffect, type ReactNode } from 'react';
import type { ProposalDetail, Selection } from '#shared/proposals';
import type { LostFact, ReplayReport } from '#shared/replay';
import { useApi } from '../../api/queries';
import { FactContent } from '../../domain/fact-text';
import { AppLink, factPath } from '../../domain/links';
import { Card, CardBody } from '../../ui/card';
import { useDebounced } from '../../ui/debounce';
import { count, plural } from '../../ui/format';
import { Notice } from '../../ui/states';
import { Stats } from '../../ui/stats';
import { REASONS, ReplayDetails, signed } from './replay-details';

/** Each answer comes after about this long, and the next call goes on from it. */
const STEP_MS = 500;
const SHOWN = 3;

function PushedOut({ facts, total }: { facts: LostFact[]; total: number }): ReactNode {
  if (total === 0) return <p className="text-muted">No fact that was used gets pushed out.</p>;
  return (
    <Notice tone="warn">
      <p className="font-medium">
        {total === 1 ? 'A fact that was used gets' : `${count(total)} facts that were used get`} pushed out.
      </p>
      <ul className="mt-1 flex flex-col gap-1.5">
        {facts.slice(0, Math.min(SHOWN, total)).map((fact) => (
          <li key={fact.key}>
            <AppLink to={factPath(fact.key)} className="line-clamp-3 underline">
              <FactContent fact={fact} />
            </AppLink>
            {REASONS[fact.reason]} · used in {fact.used_in} of {plural(fact.packs, 'replayed pack')}
          </li>
        ))}
      </ul>
    </Notice>
  );
}

function Effects({ report }: { report: ReplayReport }): ReactNode {
  const { packs, tokens, facts, lost } = report;
  if (packs.changed === 0) return <p>None of their packs would change.</p>;
  const one = packs.changed === 1;
  const [gain, loss, change] = one
    ? ['pack gains it', 'pack loses a fact', 'pack changes']
    : ['packs gain it', 'packs lose a fact', 'packs change'];
  const isLoss = packs.losing === packs.changed && packs.gaining === 0;
  const label = packs.gaining === packs.changed ? gain : isLoss ? loss : change;
  return (
    <>
      <Stats
        stats={[
          { value: count(packs.changed), label },
          { value: signed(tokens.per_changed_pack), label: one ? 'tokens' : 'tokens each', hint: 'On average' },
        ]}
      />
      <PushedOut facts={lost} total={facts.used_pushed_out} />
    </>
  );
}

function Report({ report }: { report: ReplayReport }): ReactNode {
  const { requests, remaining, broken_expectations, warnings } = report;
  // Until the last request is in, "nothing gets pushed out" would be a guess.
  if (remaining > 0) return <output className="text-muted">Replaying… {count(remaining)} to go</output>;
  return (
    <>
      <p className="text-muted">
        {requests === 0
          ? 'There is no pack to replay yet. Rule files that a host loaded itself are not replayed.'
          : `Replayed on the last ${requests === 1 ? 'request' : plural(requests, 'request')}`}
      </p>
      {requests > 0 && <Effects report={report} />}
      {broken_expectations.map(({ name, line, failures }) => (
        <Notice key={line} tone="warn">
          <p className="font-medium">Breaks the expectation “{name}”.</p>
          {failures.join(' ')}
        </Notice>
      ))}
      {report.packs.changed > 0 && <ReplayDetails report={report} />}
      {warnings.slice(-SHOWN).map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
    </>
  );
}

/** What the included operations, with the reviewer's edits, would do to the latest requests. */
export function IfApplied({
  proposal,
  selection,
}: {
  proposal: ProposalDetail;
  selection: NonNullable<Selection>;
}): ReactNode {
  const chosen = useDebounced(JSON.stringify(selection));
  const operations: NonNullable<Selection> = JSON.parse(chosen);
  const { data, error, dataUpdatedAt, refetch } = useApi(
    ['replay', proposal.id, proposal.version, chosen],
    (api) => api.replay.$post({ json: { proposal: proposal.id, operations, within_ms: STEP_MS } }),
    { enabled: operations.length > 0 },
  );
  const isUnfinished = data !== undefined && data.remaining > 0;
  useEffect(() => {
    if (isUnfinished) void refetch({ cancelRefetch: false });
  }, [isUnfinished, dataUpdatedAt, refetch]);

  const waiting = operations.length === 0 ? 'Include an operation to see its effect.' : 'Replaying…';
  return (
    <Card title="If applied">
      <CardBody className="flex flex-col gap-2.5">
        {data && !error ? (
          <Report report={data} />
        ) : (
          <p className="text-muted wrap-anywhere">{error ? `It cannot be replayed. ${error.message}` : waiting}</p>
        )}
      </CardBody>
    </Card>
  );
}
