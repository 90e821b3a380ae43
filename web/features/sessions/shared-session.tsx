import type { ReactNode } from 'react';
import type { RuleOutcome } from '#shared/rules';
import type { SessionDetail } from '#shared/sessions';
import type { SharedFacts } from '#shared/team';
import { useApi } from '../../api/queries';
import { KindBadge } from '../../domain/evidence';
import { AppLink, rulePath } from '../../domain/links';
import { Loaded, PageHeader } from '../../domain/page';
import { Pages, usePage } from '../../domain/paging';
import { UsageStats } from '../../domain/usage-stats';
import { Badge } from '../../ui/badge';
import { Card, Rows } from '../../ui/card';
import { count } from '../../ui/format';
import { TEXT_LINK } from '../../ui/link-styles';
import { Prose } from '../../ui/prose';
import { Empty } from '../../ui/states';
import { Time } from '../../ui/time';
import { useSessionOutcomes } from './session-breaks';
import { SessionFacts } from './session-facts';

const PLACE = `${TEXT_LINK} font-mono text-xs/6 wrap-anywhere`;

function Breaks({ breaks }: { breaks: RuleOutcome[] }): ReactNode {
  if (breaks.length === 0) return null;
  return (
    <Card title="Breaks" note={count(breaks.length)} className="border-bad-solid/50">
      <Rows label="Breaks">
        {breaks.map((outcome) => (
          <li key={`${outcome.key} ${outcome.event_id}`} className="px-4 py-2.5">
            <p className="text-bad font-medium">
              <Prose text={outcome.reason} />
            </p>
            <AppLink to={rulePath(outcome)} className={PLACE}>
              {outcome.source}:{outcome.line}
            </AppLink>{' '}
            <span className="text-muted">
              · <Time at={outcome.at} />
            </span>
          </li>
        ))}
      </Rows>
    </Card>
  );
}

function Facts({ facts }: SharedFacts): ReactNode {
  const page = usePage();
  return (
    <Card title="Facts that it was given" note={count(facts.length)}>
      {facts.length === 0 && <Empty title="None were shared" />}
      <Rows label="Facts">
        {facts.slice(page.offset, page.offset + page.limit).map(({ key, source, line, text, via, evidence }, index) => (
          <li key={`${key} ${index}`} className="px-4 py-2.5">
            <p>
              {text === null ? (
                <span className="text-muted">A fact that your checkout lacks</span>
              ) : (
                <Prose text={text} />
              )}
            </p>
            <div className="text-muted flex flex-wrap items-center gap-x-2">
              {line === null ? (
                <span className="font-mono text-xs/6 wrap-anywhere">{source}</span>
              ) : (
                <AppLink to={rulePath({ source, key })} className={PLACE}>
                  {source}:{line}
                </AppLink>
              )}
              <span className="mr-auto">{via === 'host' ? 'loaded by the host' : 'sent by ctxkit'}</span>
              {evidence.map((kind) => (
                <KindBadge key={kind} kind={kind} />
              ))}
            </div>
          </li>
        ))}
      </Rows>
      <Pages page={page} total={facts.length} />
    </Card>
  );
}

export function SharedSession({ session }: { session: SessionDetail }): ReactNode {
  const { id, person, status, started_at, metrics } = session;
  const breaks = useSessionOutcomes(id, 'broken');
  const query = useApi(['shared-facts', id], (api) =>
    api.team.sessions[':id'].facts.$get({ param: { id: encodeURIComponent(id) } }),
  );
  const subtitle = (
    <>
      {status === 'active' && <Badge tone="good">Active</Badge>} <Time at={started_at} /> ·{' '}
      <SessionFacts session={session} />
    </>
  );
  return (
    <>
      <PageHeader title={`Shared by ${person}`} subtitle={subtitle}>
        <UsageStats metrics={metrics} />
      </PageHeader>
      <p className="text-muted">
        This is all that was shared. The prompts, commands, files and answers of this session are on their machine.
      </p>
      <Breaks breaks={breaks} />
      <Loaded query={query}>{({ facts }) => <Facts facts={facts} />}</Loaded>
    </>
  );
}
