import { CircleDashed, Link2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ItemCriteria } from '#shared/criteria';
import { useApi } from '../../api/queries';
import { ErrorNotice } from '../../domain/page';
import { Badge } from '../../ui/badge';
import { Card, CardBody, Details, Rows } from '../../ui/card';
import { Prose } from '../../ui/prose';
import { Empty, Loading } from '../../ui/states';

type Criterion = ItemCriteria['criteria'][number];

const CODE_FIELDS = new Set(['files', 'docs', 'tests']);

function Matches({ field, matches }: Criterion['evidence'][number]): ReactNode {
  return matches.map((match) => (
    <p key={match} className={CODE_FIELDS.has(field) ? 'font-mono text-xs/5' : undefined}>
      {CODE_FIELDS.has(field) ? match : <Prose text={match} />}
    </p>
  ));
}

function CriterionRow({
  criterion: { id, text, evidence },
  itemId,
}: {
  criterion: Criterion;
  itemId: string;
}): ReactNode {
  const rows = evidence.map((link): [string, ReactNode] => [
    link.item === itemId ? link.field.replaceAll('_', ' ') : link.item,
    <Matches key={link.field} {...link} />,
  ]);
  return (
    <li className="grid grid-cols-[auto_minmax(0,1fr)_auto] items-start gap-x-3 gap-y-1.5 px-4 py-2.5">
      <span className="text-muted font-mono text-xs/5">{id}</span>
      <p className="wrap-anywhere">
        <Prose text={text} />
      </p>
      {rows.length > 0 ? (
        <>
          <Badge tone="accent" icon={<Link2 aria-hidden />}>
            linked
          </Badge>
          <div className="col-span-2 col-start-2">
            <Details rows={rows} />
          </div>
        </>
      ) : (
        <Badge icon={<CircleDashed aria-hidden />}>unlinked</Badge>
      )}
    </li>
  );
}

function Coverage({ item_id, criteria }: ItemCriteria): ReactNode {
  if (criteria.length === 0) {
    return (
      <Empty title="This item has none">Add acceptance criteria to it in the tracker, and they appear here.</Empty>
    );
  }
  return (
    <>
      <CardBody>
        <p className="text-muted">
          Linked means that the item names evidence for it. No test was run, and nothing was judged.
        </p>
      </CardBody>
      <Rows label="Criteria">
        {criteria.map((criterion) => (
          <CriterionRow key={criterion.id} criterion={criterion} itemId={item_id} />
        ))}
      </Rows>
    </>
  );
}

/** An item's acceptance criteria, and the evidence that the tracker has for each. */
export function Criteria({ itemId }: { itemId: string }): ReactNode {
  const { data, error } = useApi(['work', 'criteria', itemId], (api) =>
    api.work.criteria.$get({ query: { id: itemId } }),
  );
  const criteria = data?.criteria ?? [];
  const linked = criteria.filter(({ evidence }) => evidence.length > 0).length;
  return (
    <Card title="Acceptance criteria" note={criteria.length > 0 && `${linked} of ${criteria.length} linked`}>
      {data ? <Coverage {...data} /> : <CardBody>{error ? <ErrorNotice error={error} /> : <Loading />}</CardBody>}
    </Card>
  );
}
