import { useEffect, useEffectEvent, type ReactNode } from 'react';
import type { Revision } from '#shared/history';
import { useApi } from '../../api/queries';
import { useAddress } from '../../domain/address';
import { AppLink } from '../../domain/links';
import { Loaded, Page, PageHeader } from '../../domain/page';
import { Pages, usePage } from '../../domain/paging';
import { Card, Rows } from '../../ui/card';
import { DetailPane } from '../../ui/detail-pane';
import { Select, type Choice } from '../../ui/fields';
import { plural } from '../../ui/format';
import { PICKED_ROW, TEXT_LINK } from '../../ui/link-styles';
import { Prose } from '../../ui/prose';
import { Empty } from '../../ui/states';
import { Time } from '../../ui/time';
import { revisionName, RevisionPanel, revisionTitle } from './revision-panel';

/** ctxl's revisions have only a number, which is unique within one file. */
function addressOf({ ctx_path, id }: Revision): string {
  return `${ctx_path}@${id}`;
}

function describe(revisions: number, hasCommits: boolean): string {
  if (revisions === 0) return hasCommits ? 'The latest commits that changed it' : '';
  return `${plural(revisions, 'revision')} made through ctxkit${hasCommits ? ', then the latest commits' : ''}`;
}

export function TimelinePage(): ReactNode {
  const [read, change] = useAddress();
  const path = read('path') || undefined;
  const page = usePage(30);
  const named = read('revision') || undefined;
  const query = useApi(
    ['timeline', path, named, page],
    (api) => api.timeline.$get({ query: { path, revision: named, ...page } }),
    {
      keepPrevious: true,
    },
  );
  const paths = [...new Set([...(query.data?.paths ?? []), ...(path ? [path] : [])])];
  // The open revision is named in the address, so that a new write cannot take its place under the Revert button.
  const newest =
    named || query.isPlaceholderData || query.isFetching
      ? undefined
      : (query.data?.history[0] ?? query.data?.commits[0]);
  const toPin = newest && addressOf(newest);
  const pin = useEffectEvent((revision: string) => {
    // A click reaches the address before it is rendered.
    if (!new URLSearchParams(location.search).has('revision')) change({ revision }, true);
  });
  useEffect(() => {
    if (toPin) pin(toPin);
  }, [toPin]);
  return (
    <Page name="Timeline">
      <PageHeader
        title="How did memory change?"
        subtitle={query.data && describe(query.data.total, query.data.commits.length > 0)}
      >
        {paths.length > 0 && (
          <Select
            aria-label="File"
            value={path ?? ''}
            choices={[['', 'All files'], ...paths.map((each): Choice => [each, each])]}
            onChange={(event) => change({ path: event.target.value, offset: 0, revision: '', from: '' })}
            className="max-w-full"
          />
        )}
      </PageHeader>
      <Loaded query={query}>
        {({ history: revisions, commits, total, selected }) => {
          const history = [...revisions, ...(page.offset + revisions.length < total ? [] : commits)];
          const open = history.find((revision) => addressOf(revision) === named) ?? (named ? selected : history[0]);
          if (total + commits.length === 0) {
            return (
              <Card>
                <Empty title="No revisions yet">
                  <p>
                    Each{' '}
                    <AppLink to="/proposals" className={TEXT_LINK}>
                      proposal
                    </AppLink>{' '}
                    that you apply adds one. Edits made by hand are in git’s history.
                  </p>
                </Empty>
              </Card>
            );
          }
          return (
            <div className="grid items-start gap-3.5 lg:grid-cols-[22rem_minmax(0,1fr)]">
              <Card className="max-lg:order-last">
                <Rows label="Revisions">
                  {history.map((revision) => (
                    <li key={addressOf(revision)}>
                      <button
                        data-row
                        type="button"
                        aria-current={open !== undefined && addressOf(revision) === addressOf(open)}
                        onClick={() => change({ revision: addressOf(revision), from: '' })}
                        className={PICKED_ROW}
                      >
                        <span className="line-clamp-2 font-semibold wrap-anywhere">
                          <Prose text={revisionTitle(revision)} />
                        </span>
                        <span className="text-muted block font-mono text-xs/5 wrap-anywhere">
                          {revision.ctx_path} · {revisionName(revision).toLowerCase()}
                        </span>
                        <span className="text-muted wrap-anywhere">
                          {revision.author} · <Time at={revision.timestamp} />
                        </span>
                      </button>
                    </li>
                  ))}
                </Rows>
                <Pages page={page} total={total} clears={['revision', 'from']} />
              </Card>
              <DetailPane picked={read('revision')}>
                {open ? (
                  <RevisionPanel key={addressOf(open)} revision={open} onCompare={(from) => change({ from })} />
                ) : (
                  <Card>
                    <Empty title="That revision is not in this history">It may be on another branch.</Empty>
                  </Card>
                )}
              </DetailPane>
            </div>
          );
        }}
      </Loaded>
    </Page>
  );
}
