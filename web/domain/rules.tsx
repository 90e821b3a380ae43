import type { UseQueryResult } from '@tanstack/react-query';
import { Check, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { labelsOf } from '#shared/headings';
import type { Rule, RulesSummary, RuleStatus } from '#shared/rules';
import { Badge } from '../ui/badge';
import { count, plural } from '../ui/format';
import { usePeriod, useSummary } from './period';

export const STATUSES: Record<RuleStatus, { label: string; colour: string; meaning: string }> = {
  broken: { label: 'Broken', colour: 'bg-bad-solid', meaning: 'Its check applied and failed at least once.' },
  followed: { label: 'Followed', colour: 'bg-good-solid', meaning: 'Its check applied, and always held.' },
  came_up: {
    label: 'Came up',
    colour: 'bg-good-light',
    meaning: 'Its file was edited, its command was run, code that it names was written, or it was cited.',
  },
  never_came_up: {
    label: 'Never came up',
    colour: 'bg-idle',
    meaning: 'It names something that would have shown in an agent’s work, and that did not.',
  },
  cannot_tell: {
    label: 'Cannot tell',
    colour: 'bg-faint',
    meaning: 'Following it leaves no trace in tool calls, so it is never counted as waste.',
  },
};

export function useRulesSummary(): UseQueryResult<RulesSummary> {
  return useSummary(usePeriod());
}

export function BrokenCount(): ReactNode {
  const broken = useRulesSummary().data?.broken_rules ?? 0;
  return broken > 0 && <Badge tone="bad">{count(broken)}</Badge>;
}

/** The nearest heading or lead-in, without its marks. */
export function headingOf({ context }: Pick<Rule, 'context'>): string {
  return (labelsOf(context).at(-1) ?? '').replaceAll(/`|\*\*|:$/g, '');
}

export function StatusBadge({ rule: { status, followed, broken, came_up } }: { rule: Rule }): ReactNode {
  const { label, meaning } = STATUSES[status];
  if (status === 'cannot_tell')
    return (
      <span title={meaning} className="text-muted text-xs/5">
        {label}
      </span>
    );
  if (status === 'never_came_up') return <Badge title={meaning}>{label}</Badge>;
  if (status === 'came_up')
    return (
      <Badge tone="mild" title={`In ${plural(came_up, 'session')}. ${meaning}`}>
        {label} in {count(came_up)}
      </Badge>
    );
  return (
    <Badge tone={broken > 0 ? 'bad' : 'good'} icon={broken > 0 ? <X /> : <Check />} title={meaning}>
      {label} {count(broken || followed)} of {count(broken + followed)}
    </Badge>
  );
}
