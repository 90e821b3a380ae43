import type { ReactNode } from 'react';
import { WORK_LIMITS } from '#shared/limits/work';
import type { ItemDetail } from '#shared/work-board';
import { useApi } from '../../api/queries';
import { useAddress } from '../../domain/address';
import { ErrorNotice } from '../../domain/page';
import { Card, CardBody, Details } from '../../ui/card';
import { CopyButton } from '../../ui/copy';
import { Code, Prose } from '../../ui/prose';
import { Loading, Notice } from '../../ui/states';
import { Time } from '../../ui/time';
import { Changes } from './changes';
import { Criteria } from './criteria';
import { ItemLink, Standing } from './item-parts';
import { Neighborhood } from './neighborhood';

function codeLines(lines: string[]): ReactNode {
  return (
    lines.length > 0 &&
    lines.map((line, index) => (
      <p key={index}>
        <Code>{line}</Code>
      </p>
    ))
  );
}

function About({ detail: { item, text, cycle } }: { detail: ItemDetail }): ReactNode {
  const { id, title, type, priority, assignee, tags, deadline, updated_at, files, docs, waits_for, blocked_reason } =
    item;
  const traits = [id, type, priority !== null && `P${priority}`, assignee && `assigned to ${assignee}`].filter(Boolean);
  return (
    <Card title={title} actions={<Standing item={item} />}>
      <CardBody className="flex flex-col gap-3">
        <p className="text-muted -mt-1.5 wrap-anywhere">
          {traits.join(' · ')}{' '}
          {updated_at && (
            <>
              · updated <Time at={updated_at} />
            </>
          )}
        </p>
        {cycle && (
          <Notice tone="warn">
            None of these can start: {[...cycle, id].join(' waits for ')}. Remove one of the links.
          </Notice>
        )}
        {text.description && (
          <p>
            <Prose isDocument text={text.description} />
          </p>
        )}
        {text.body && (
          <details>
            <summary className="text-muted cursor-pointer">Body</summary>
            <Prose isDocument text={text.body} />
          </details>
        )}
        <Details
          rows={[
            [
              'Waits for',
              waits_for.length > 0 && (
                <span className="flex flex-wrap gap-x-3">
                  {waits_for.map((other) => (
                    <ItemLink key={other} id={other} />
                  ))}
                </span>
              ),
            ],
            ['Blocked', item.phase !== 'closed' && blocked_reason],
            ['Outcome', text.close_reason && <Prose isDocument text={text.close_reason} />],
            ['Due', deadline?.slice(0, 10)],
            ['Tags', tags.join(', ')],
            ['Files', codeLines(files)],
            ['Docs', codeLines(docs)],
            ['Tests', codeLines(text.tests.map(({ command }) => command))],
            ['Source', <Code key="source">{item.source}</Code>],
          ]}
        />
      </CardBody>
    </Card>
  );
}

function Handoff({ itemId }: { itemId: string }): ReactNode {
  const { data, error } = useApi(['work', 'handoff', itemId], (api) =>
    api.work.handoff.preview.$get({ query: { ids: itemId } }),
  );
  return (
    <Card
      title="Handoff"
      note="what another agent needs to take over"
      actions={data && <CopyButton text={data.text} label="Copy the handoff" />}
    >
      <CardBody>
        <ErrorNotice error={error} />
        {data ? (
          <pre className="bg-page rounded-lg border px-3 py-2 font-mono text-xs/5 wrap-anywhere whitespace-pre-wrap">
            {data.text}
          </pre>
        ) : (
          !error && <Loading />
        )}
      </CardBody>
    </Card>
  );
}

export function ItemPanel({ id }: { id: string }): ReactNode {
  const [read] = useAddress();
  const depth = Math.min(Math.max(Math.trunc(Number(read('depth'))) || 1, 1), WORK_LIMITS.neighborhoodDepth);
  const { data, error } = useApi(['work', 'item', id, depth], (api) => api.work.item.$get({ query: { id, depth } }), {
    keepPrevious: true,
  });
  if (!data) return error ? <ErrorNotice error={error} /> : <Loading />;
  return (
    <>
      <ErrorNotice error={error} />
      <About detail={data} />
      <Neighborhood detail={data} depth={depth} />
      <Handoff itemId={data.item.id} />
      <Criteria itemId={data.item.id} />
      <Changes key={data.item.id} itemId={data.item.id} />
    </>
  );
}
