import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import type { ConflictDetail, Resolution } from '#shared/conflicts';
import { useApi } from '../../api/queries';
import { AppLink, timelinePath } from '../../domain/links';
import { Loaded, Page, PageHeader } from '../../domain/page';
import { useHeldVersion } from '../../domain/review';
import { Badge } from '../../ui/badge';
import { Card, CardBody } from '../../ui/card';
import { CodeLines } from '../../ui/code-lines';
import { UnifiedDiff } from '../../ui/diff';
import { count, plural } from '../../ui/format';
import { TEXT_LINK } from '../../ui/link-styles';
import { Code } from '../../ui/prose';
import { Time } from '../../ui/time';
import { Place } from './place';
import { Resolver } from './resolver';
import { Sides } from './sides';

const STRATEGY_NAMES: Record<Resolution['strategy'], string> = {
  'three-way-merge': 'Merged word by word',
  accept: 'One side was taken',
  reject: 'Neither side was taken',
  'keep-both': 'Both were kept',
  manual: 'Typed in',
  'last-write-wins': 'The latest change won',
};

function Resolved({ conflict, resolution }: { conflict: ConflictDetail; resolution: Resolution }): ReactNode {
  const note = (
    <>
      {STRATEGY_NAMES[resolution.strategy]} · <Time at={resolution.resolved_at} />
    </>
  );
  return (
    <>
      {conflict.fields.length > 0 && <Sides conflict={conflict} plan={null} onChoose={() => {}} />}
      <Card
        title="Resolved"
        note={note}
        actions={
          <AppLink to={timelinePath(conflict.ctx_path)} className={TEXT_LINK}>
            Compare or revert
          </AppLink>
        }
      >
        <CardBody className="text-[0.9375rem]/6 wrap-anywhere whitespace-pre-wrap">{resolution.result}</CardBody>
      </Card>
    </>
  );
}

function ConflictView({ latest }: { latest: ConflictDetail }): ReactNode {
  const {
    shown: conflict,
    isOutdated,
    notice,
    onDecided,
  } = useHeldVersion(latest, ({ status }) => status === 'active');
  const { title, overlaps, merged, resolution, excerpt, diff, kind } = conflict;
  const meanwhile = kind === 'entry' && !resolution && ' · packs keep serving the current text until you decide';
  return (
    <>
      <PageHeader
        title={title}
        subtitle={
          <>
            <Place conflict={conflict} />
            {meanwhile}
          </>
        }
      >
        <div className="flex gap-2">
          {resolution && <Badge tone="good">Resolved</Badge>}
          {!resolution && overlaps > 0 && <Badge tone="bad">{plural(overlaps, 'overlapping edit')}</Badge>}
          {!resolution && merged > 0 && (
            <Badge tone="good">
              {count(merged)} merged by {merged === 1 ? 'itself' : 'themselves'}
            </Badge>
          )}
        </div>
      </PageHeader>
      {notice}
      {resolution ? (
        <Resolved conflict={conflict} resolution={resolution} />
      ) : (
        <Resolver conflict={conflict} isOutdated={isOutdated} onDecided={onDecided} />
      )}
      {diff && (
        <Card title="What the merge brings in">
          <UnifiedDiff diff={diff} />
        </Card>
      )}
      {excerpt && (
        <Card title="What the code says now" note={<Code>{excerpt.path}</Code>}>
          <CodeLines lines={excerpt.lines} firstLine={excerpt.first_line} />
        </Card>
      )}
    </>
  );
}

export function ConflictPage(): ReactNode {
  const { id = '' } = useParams();
  const query = useApi(['conflict', id], (api) => api.conflicts[':id'].$get({ param: { id: encodeURIComponent(id) } }));
  return (
    <Page name={query.data?.key ?? query.data?.ctx_path ?? id} parent={{ label: 'Conflicts', to: '/conflicts' }}>
      <Loaded query={query}>{(conflict) => <ConflictView key={conflict.id} latest={conflict} />}</Loaded>
    </Page>
  );
}
