import type { ReactNode } from 'react';
import type { WorkChange } from '#shared/work-changes';
import type { ChangeKind } from '#shared/work-vocabulary';
import { useApi } from '../../api/queries';
import { useAddress } from '../../domain/address';
import { ErrorNotice } from '../../domain/page';
import { ProblemRows } from '../../domain/problem-rows';
import { Badge, type Tone } from '../../ui/badge';
import { Card, CardBody, Rows } from '../../ui/card';
import { Select, type Choice } from '../../ui/fields';
import { plural } from '../../ui/format';
import { Pager } from '../../ui/pager';
import { Prose } from '../../ui/prose';
import { Empty, Loading } from '../../ui/states';
import { Time } from '../../ui/time';
import { ItemLink } from './item-parts';

const PERIODS: Choice[] = [
  ['1d', 'Last day'],
  ['7d', 'Last 7 days'],
  ['30d', 'Last 30 days'],
  ['365d', 'Last year'],
];

const KINDS: Record<ChangeKind, [label: string, tone: Tone]> = {
  blocked: ['blocked', 'bad'],
  blocking: ['blocks another', 'bad'],
  own_claim: ['yours', 'accent'],
  handoff: ['handoff', 'warn'],
  unblocked: ['unblocked', 'good'],
  claim: ['claimed', 'accent'],
  reopened: ['reopened', 'warn'],
  reprioritized: ['new priority', 'neutral'],
  new: ['created', 'neutral'],
  comment: ['comment', 'neutral'],
  closed: ['closed', 'good'],
  deleted: ['deleted', 'neutral'],
  rewritten: ['history rewritten', 'neutral'],
  updated: ['edited', 'neutral'],
};

function ChangeRow({ change, namesItem }: { change: WorkChange; namesItem: boolean }): ReactNode {
  const { id, title, kinds, text, fields, author, ts, superseded, excerpt_omitted_chars } = change;
  const said = text === '' ? fields.join(', ').replaceAll('_', ' ') : `${text}${excerpt_omitted_chars > 0 ? '…' : ''}`;
  return (
    <li className="flex flex-col gap-0.5 px-4 py-2.5">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        {kinds.map((kind) => (
          <Badge key={kind} tone={superseded ? 'neutral' : KINDS[kind][1]}>
            {KINDS[kind][0]}
          </Badge>
        ))}
        {superseded && <span className="text-muted text-xs">no longer so</span>}
        {namesItem && (
          <span className="min-w-0 font-medium wrap-anywhere">
            <ItemLink id={id} /> {title}
          </span>
        )}
        <span className="text-muted ml-auto text-xs wrap-anywhere">
          {author && `${author} · `}
          {ts && <Time at={ts} />}
        </span>
      </div>
      {said && (
        <p className="text-muted">
          <Prose text={said} />
        </p>
      )}
    </li>
  );
}

/** One item's whole history, newest first. Without an item: the tracker's recent changes, ranked as an agent gets them. */
export function Changes({ itemId }: { itemId?: string }): ReactNode {
  const [read, change] = useAddress();
  const [offset, since] = [Number(read('changes')) || 0, read('since') || '7d'];
  const query =
    itemId === undefined ? { since, offset, limit: 30 } : { id: itemId, order: 'time' as const, offset, limit: 8 };
  const { data, error } = useApi(['work', 'changes', query], (api) => api.work.changes.$get({ query }), {
    keepPrevious: true,
  });
  const period = (
    <Select
      aria-label="Period"
      value={since}
      choices={PERIODS}
      onChange={(event) => change({ since: event.target.value, changes: 0 })}
    />
  );
  return (
    <Card
      title={itemId === undefined ? 'What has changed' : 'History'}
      note={data && `${plural(data.total, 'change')}${itemId === undefined ? ', blockers first' : ''}`}
      actions={itemId === undefined && period}
    >
      {(error ?? !data) && <CardBody>{error ? <ErrorNotice error={error} /> : <Loading />}</CardBody>}
      {data?.total === 0 && (
        <Empty title="Nothing has changed">
          {itemId === undefined ? 'Try a longer period.' : 'The tracker keeps no history for this item.'}
        </Empty>
      )}
      {data && data.total > 0 && (
        <>
          <Rows label="Changes">
            {data.changes.map((row) => (
              <ChangeRow key={row.key} change={row} namesItem={itemId === undefined} />
            ))}
          </Rows>
          <Pager offset={offset} size={query.limit} total={data.total} onChange={(next) => change({ changes: next })} />
        </>
      )}
      {data && itemId === undefined && data.problems.length > 0 && <ProblemRows problems={data.problems} />}
    </Card>
  );
}
