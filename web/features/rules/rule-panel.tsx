import type { ReactNode } from 'react';
import type { Rule, RuleDetail } from '#shared/rules';
import { useApi } from '../../api/queries';
import { timeZone } from '../../domain/dates';
import { DriftNotices } from '../../domain/drift-notices';
import { AppLink, factPath } from '../../domain/links';
import { Loaded } from '../../domain/page';
import { usePeriod } from '../../domain/period';
import { headingOf, STATUSES } from '../../domain/rules';
import { WeeksChart } from '../../domain/weeks-chart';
import { Button } from '../../ui/button';
import { Card } from '../../ui/card';
import { count, plural } from '../../ui/format';
import { TEXT_LINK } from '../../ui/link-styles';
import { Code, Prose } from '../../ui/prose';
import { Time } from '../../ui/time';
import { Breaks } from './breaks';
import { WhenBroken } from './on-break';
import { RuleCheck } from './rule-check';

function verdictOf({ status, followed, broken, came_up }: Rule): string {
  if (status === 'broken') return `Broken ${count(broken)} of ${plural(broken + followed, 'time')}`;
  if (status === 'followed') return `Followed ${count(followed)} of ${plural(followed, 'time')}`;
  return status === 'came_up' ? `Came up in ${plural(came_up, 'session')}` : STATUSES[status].label;
}

function Record({ detail: { rule, weeks, broken_sessions, rewordings } }: { detail: RuleDetail }): ReactNode {
  const isJudged = rule.followed + rule.broken > 0;
  return (
    <div className="flex flex-col gap-1.5 border-t px-4 py-3">
      <div className="flex flex-wrap gap-x-2.5">
        <h3 className="font-semibold">{verdictOf(rule)}</h3>
        {broken_sessions > 0 && <span className="text-muted">in {plural(broken_sessions, 'session')}</span>}
        {isJudged && <span className="text-muted ml-auto">by week</span>}
      </div>
      {isJudged ? (
        <WeeksChart weeks={weeks} rewordings={rewordings} className="h-26" />
      ) : (
        <p className="text-muted">
          {STATUSES[rule.status].meaning}{' '}
          {rule.came_up > 0 && (
            <AppLink to={`${factPath(rule.key)}?show=used`} className={TEXT_LINK}>
              See where
            </AppLink>
          )}
        </p>
      )}
      {rewordings.map(({ at, before }) => (
        <details key={`${at} ${before}`}>
          <summary className="text-muted py-0.5">
            An earlier wording, last in use <Time at={at} />
          </summary>
          <Prose text={before} />
        </details>
      ))}
    </div>
  );
}

interface RulePanelProps {
  ruleKey: string;
  hasStatuses: boolean;
  onEdit?: (rule: Rule, action: 'reword' | 'remove') => void;
}

export function RulePanel({ ruleKey: key, hasStatuses, onEdit }: RulePanelProps): ReactNode {
  const period = { ...usePeriod(), time_zone: timeZone() };
  const query = useApi(['rule', key, period], (api) => api.rules.detail.$get({ query: { key, ...period } }), {
    keepPrevious: true,
  });
  return (
    <Loaded query={query}>
      {({ rule, ...detail }) => (
        <Card
          key={rule.key}
          className="lg:max-h-[calc(100dvh-11rem)] lg:overflow-y-auto"
          title={headingOf(rule).slice(0, 120) || 'Rule'}
          note={
            <AppLink to={factPath(rule.key)} title="Its deliveries, pin and mute" className={TEXT_LINK}>
              <Code>{`${rule.source}:${rule.line}`}</Code>
            </AppLink>
          }
          actions={
            onEdit && (
              <>
                <Button onClick={() => onEdit(rule, 'reword')}>Edit</Button>
                <Button onClick={() => onEdit(rule, 'remove')}>Remove</Button>
              </>
            )
          }
        >
          <div className="grid gap-2 px-4 pb-3 empty:hidden">
            <DriftNotices fact={rule} />
          </div>
          <RuleCheck rule={rule} />
          {hasStatuses && <Record detail={{ rule, ...detail }} />}
          {rule.check && <WhenBroken rule={rule} />}
          {hasStatuses && rule.check && <Breaks rule={rule} />}
        </Card>
      )}
    </Loaded>
  );
}
