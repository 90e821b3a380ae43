import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import type { ProposalList, ProposalSummary } from '#shared/proposals';
import { useApi } from '../../api/queries';
import { useAddress } from '../../domain/address';
import { AppLink, proposalPath, Redirect } from '../../domain/links';
import { Loaded, Page, PageHeader } from '../../domain/page';
import { Pages, usePage, type Slice } from '../../domain/paging';
import { useReviewCounts } from '../../domain/review';
import { Badge } from '../../ui/badge';
import { Card, Rows } from '../../ui/card';
import { Snippet } from '../../ui/copy';
import { plural } from '../../ui/format';
import { PICKED_ROW, TEXT_LINK } from '../../ui/link-styles';
import { Prose } from '../../ui/prose';
import { Empty } from '../../ui/states';
import { Tabs } from '../../ui/tabs';
import { Time } from '../../ui/time';
import { ProposedChecks } from './proposed-checks';
import { Review } from './review';

const STATUSES = { pending: 'Pending', applied: 'Applied', rejected: 'Rejected', expired: 'Expired' } as const;
const STATUS_ORDER = ['pending', 'applied', 'rejected', 'expired'] as const;

function describeCounts({ add, update, remove }: ProposalSummary['counts']): string {
  return [add > 0 && `+${add}`, update > 0 && `~${update}`, remove > 0 && `−${remove}`].filter(Boolean).join(' ');
}

interface QueueProps {
  list: ProposalList;
  status: keyof typeof STATUSES;
  page: Slice;
  openId: string | undefined;
}

function Queue({ list, status, page, openId }: QueueProps): ReactNode {
  const [, change] = useAddress();
  const content = (
    <>
      {list.total === 0 && <p className="text-muted px-4 py-3">None.</p>}
      <Rows label="Proposals">
        {list.proposals.map((proposal) => (
          <li key={proposal.id}>
            <AppLink
              data-row
              to={`${proposalPath(proposal.id)}?status=${status}&offset=${page.offset}`}
              aria-current={proposal.id === openId}
              className={PICKED_ROW}
            >
              <span className="line-clamp-2 font-semibold wrap-anywhere">
                <Prose text={proposal.title} /> {proposal.status === 'conflicted' && <Badge tone="bad">Conflict</Badge>}
                {proposal.status === 'approved' && <Badge tone="good">Approved</Badge>}
              </span>
              <span className="text-muted block font-mono text-xs/5 wrap-anywhere">
                {proposal.ctx_path} · {describeCounts(proposal.counts)}
              </span>
              <span className="text-muted">
                {proposal.author} · <Time at={proposal.created_at} />
              </span>
            </AppLink>
          </li>
        ))}
      </Rows>
      <Pages page={page} total={list.total} />
    </>
  );
  const shown = STATUS_ORDER.filter((id) => id !== 'expired' || id === status || list.counts.expired > 0);
  const tabs = shown.map((id) => ({
    id,
    label: STATUSES[id],
    count: id === 'pending' || id === 'expired' ? list.counts[id] : undefined,
    content,
  }));
  return (
    <Card className="max-lg:order-last">
      <Tabs label="Status" tabs={tabs} selected={status} onSelect={(next) => change({ status: next, offset: 0 })} />
    </Card>
  );
}

function NothingOpen({ expired, waiting }: { expired: number; waiting: number }): ReactNode {
  return (
    <div className="flex flex-col gap-3.5">
      <PageHeader
        title="Should this enter memory?"
        subtitle="Agents and people propose changes. None is served until it is applied here."
      />
      {waiting === 0 && (
        <Card>
          <Empty title="Nothing waits for review">
            {expired > 0 && (
              <AppLink to="/proposals?status=expired" className={TEXT_LINK}>
                {plural(expired, 'proposal')} expired, and can be reopened
              </AppLink>
            )}
            Connected agents propose what they learn. You can too:
            <Snippet text='ctxkit remember "The staging database resets every Sunday"' />
          </Empty>
        </Card>
      )}
    </div>
  );
}

export function ProposalsPage(): ReactNode {
  const { id } = useParams();
  const [read] = useAddress();
  const status = STATUS_ORDER.find((name) => name === read('status')) ?? 'pending';
  const page = usePage(20);
  // Proposed checks wait too, and are not in the list.
  const { proposals: waiting } = useReviewCounts();
  const list = useApi(['proposals', status, page], (api) => api.proposals.$get({ query: { status, ...page } }), {
    keepPrevious: true,
  });
  const open = useApi(
    ['proposal', id],
    (api) => api.proposals[':id'].$get({ param: { id: encodeURIComponent(id ?? '') } }),
    { enabled: id !== undefined, isDecidedOn: true },
  );
  const first = list.isPlaceholderData || list.isFetching ? undefined : list.data?.proposals[0];

  // The open proposal is named in the address, so that a new arrival cannot take its place.
  if (id === undefined && first)
    return <Redirect to={`${proposalPath(first.id)}?status=${status}&offset=${page.offset}`} />;
  return (
    <Page name={open.data?.ctx_path ?? 'Proposals'} parent={id ? { label: 'Proposals', to: '/proposals' } : undefined}>
      <Loaded query={list}>
        {(proposals) => (
          <div className="grid items-start gap-3.5 lg:grid-cols-[20rem_minmax(0,1fr)]">
            <Queue list={proposals} status={status} page={page} openId={id} />
            <div className="flex min-w-0 flex-col gap-3.5">
              {id === undefined ? (
                proposals.total === 0 && <NothingOpen expired={proposals.counts.expired} waiting={waiting} />
              ) : (
                <Loaded query={open}>{(proposal) => <Review key={proposal.id} latest={proposal} />}</Loaded>
              )}
              <ProposedChecks />
            </div>
          </div>
        )}
      </Loaded>
    </Page>
  );
}
