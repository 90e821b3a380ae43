import type { ReactNode } from 'react';
import { useLocation } from 'react-router';
import type { FactDetail } from '#shared/facts';
import { PASSING_SECTIONS } from '#shared/vocabulary';
import { useApi } from '../../api/queries';
import { useAddress } from '../../domain/address';
import { DriftNotices } from '../../domain/drift-notices';
import { FactContent } from '../../domain/fact-text';
import { Figures } from '../../domain/figures';
import { AppLink, factPath, rulePath } from '../../domain/links';
import { Loaded, Page, PageHeader } from '../../domain/page';
import { usePage, type Slice } from '../../domain/paging';
import { PeriodFilters, usePeriod } from '../../domain/period';
import { StatusBadge, STATUSES } from '../../domain/rules';
import { useOnThisMachine } from '../../domain/team';
import { shareUsed } from '../../domain/usage-stats';
import { SECTION_NAMES } from '../../domain/wording';
import { Badge } from '../../ui/badge';
import { Card, CardBody } from '../../ui/card';
import { CodeLines } from '../../ui/code-lines';
import { count, percent, plural } from '../../ui/format';
import { TEXT_LINK } from '../../ui/link-styles';
import { Code } from '../../ui/prose';
import { Notice } from '../../ui/states';
import { About, Revisions } from './about';
import { FactActions } from './actions';
import { Deliveries } from './deliveries';

/** Running one of a rule's commands counts as use, so "used" alone would hide that it is often broken. */
function Outcomes({ factKey: key }: { factKey: string }): ReactNode {
  const query = { key, ...usePeriod() };
  const rule = useApi(['rule', query], (api) => api.rules.detail.$get({ query })).data?.rule;
  return (
    rule &&
    rule.followed + rule.broken > 0 && (
      <AppLink to={rulePath(rule)} className="flex min-h-6 items-center">
        <StatusBadge rule={rule} />
      </AppLink>
    )
  );
}

function Wording({ detail: { fact, current } }: { detail: FactDetail }): ReactNode {
  const marks = (
    <>
      {current && <Outcomes factKey={fact.key} />}
      <Badge>{SECTION_NAMES[fact.section]}</Badge>
      {fact.locked && <Badge>locked</Badge>}
      {current?.pinned && <Badge tone="accent">pinned</Badge>}
      {current?.muted && (
        <Badge tone="warn">{current.loaded_by.length > 0 ? 'muted, but still loaded' : 'muted'}</Badge>
      )}
    </>
  );
  return (
    <Card
      title="What the agent reads"
      note={fact.section === 'rules' && fact.context.replaceAll('`', '')}
      actions={marks}
    >
      <CardBody className="text-[0.9375rem]/6">
        <FactContent fact={fact} />
      </CardBody>
    </Card>
  );
}

function FactView({ detail, page }: { detail: FactDetail; page: Slice }): ReactNode {
  const { fact, current, usage } = detail;
  const where = useOnThisMachine();
  const pathOf = (show: string): string => `${factPath(fact.key)}?show=${show}`;
  const figures = detail.leaves_trace
    ? [
        { value: percent(shareUsed(usage)), label: 'used', to: pathOf('used') },
        { value: count(usage.unused_tokens), label: 'tokens with no evidence', to: pathOf('unused') },
      ]
    : [
        usage.used > 0
          ? { value: count(usage.used), label: 'used', hint: STATUSES.cannot_tell.meaning, to: pathOf('used') }
          : { value: 'Cannot tell', label: 'whether it is used', hint: STATUSES.cannot_tell.meaning },
      ];
  const place = <Code>{`${fact.source}:${fact.line}`}</Code>;
  return (
    <>
      <PageHeader
        title="Does this fact earn its place?"
        subtitle={
          <>
            {place} · {plural(fact.tokens, 'token')} each time it is served{where && ` · use is counted${where}`}
          </>
        }
      >
        <Figures
          figures={[
            {
              value: count(usage.served),
              label: usage.served === 1 ? 'time served' : 'times served',
              to: pathOf('served'),
            },
            ...figures,
            ...(usage.missed > 0 ? [{ value: count(usage.missed), label: 'missed', to: pathOf('missed') }] : []),
          ]}
        />
      </PageHeader>
      {!current && !PASSING_SECTIONS.includes(fact.section) && (
        <Notice tone="warn">This fact is no longer in its source. This is how it read when it was last served.</Notice>
      )}
      {current && <DriftNotices fact={fact} />}
      <div className="grid items-start gap-3.5 lg:grid-cols-[minmax(0,1fr)_20rem]">
        <div className="flex flex-col gap-3.5">
          <Wording detail={detail} />
          <Deliveries page={page} detail={detail} />
          {current && (
            <Card
              title="In its source"
              note={place}
              actions={
                <AppLink to={rulePath(fact)} className={TEXT_LINK}>
                  Its check and status
                </AppLink>
              }
            >
              <CodeLines lines={current.excerpt.lines} firstLine={current.excerpt.first_line} marked={fact.line} />
            </Card>
          )}
        </div>
        <div className="flex flex-col gap-3.5">
          {current && <FactActions key={fact.key} fact={fact} current={current} />}
          <About detail={detail} />
          <Revisions detail={detail} />
        </div>
      </div>
    </>
  );
}

export function FactPage(): ReactNode {
  // Still encoded, as the API wants it. The router's own decoding mangles a key that holds "%2F".
  const key = useLocation().pathname.slice('/facts/'.length);
  const page = usePage(15);
  const [read] = useAddress();
  const asked = { ...usePeriod(), ...page, show: (['used', 'unused'] as const).find((show) => show === read('show')) };
  const query = useApi(['fact', key, asked], (api) => api.facts[':key'].$get({ param: { key }, query: asked }), {
    keepPrevious: true,
  });
  const fact = query.data?.fact;
  return (
    <Page
      name={fact ? `Fact in ${fact.source}` : 'Fact'}
      parent={{ label: 'Facts', to: '/receipts?facts=served' }}
      filters={<PeriodFilters />}
    >
      <Loaded query={query}>{(detail) => <FactView detail={detail} page={page} />}</Loaded>
    </Page>
  );
}
