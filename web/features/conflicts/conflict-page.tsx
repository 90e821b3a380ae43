import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import type { ConflictDetail } from '#shared/conflicts';
import { ApiError } from '../../api/client';
import { useApi } from '../../api/queries';
import { Loaded, Page, PageHeader } from '../../domain/page';
import { useHeldVersion } from '../../domain/review';
import { Badge } from '../../ui/badge';
import { Card } from '../../ui/card';
import { CodeLines } from '../../ui/code-lines';
import { UnifiedDiff } from '../../ui/diff';
import { count, plural } from '../../ui/format';
import { Code } from '../../ui/prose';
import { Place } from './place';
import { Resolved } from './resolved';
import { Resolver } from './resolver';

function ConflictView({ latest, hasEnded }: { latest: ConflictDetail; hasEnded: boolean }): ReactNode {
  const {
    shown: conflict,
    isOutdated,
    notice,
    onDecided,
  } = useHeldVersion(latest, ({ status }) => status === 'active');
  const { title, overlaps, merged, resolution, excerpt, diff, kind } = conflict;
  const meanwhile = kind !== 'git' && !resolution && !hasEnded && ' · the file stays as it is until you decide';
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
          {conflict.status === 'resolved' && <Badge tone="good">Resolved</Badge>}
          {conflict.status === 'undone' && <Badge>Undone</Badge>}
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
        <Resolver conflict={conflict} isOutdated={isOutdated || hasEnded} onDecided={onDecided} />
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
  const query = useApi(
    ['conflict', id],
    (api) => api.conflicts[':id'].$get({ param: { id: encodeURIComponent(id) } }),
    { isDecidedOn: true },
  );
  const hasEnded = query.error instanceof ApiError && query.error.code === 'NOT_FOUND';
  return (
    <Page name={query.data?.ctx_path ?? 'Conflict'} parent={{ label: 'Conflicts', to: '/conflicts' }}>
      <Loaded query={query}>
        {(conflict) => <ConflictView key={conflict.id} latest={conflict} hasEnded={hasEnded} />}
      </Loaded>
    </Page>
  );
}
