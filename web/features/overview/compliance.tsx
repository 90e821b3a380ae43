import type { ReactNode } from 'react';
import type { Rule, RulesSummary, Weeks } from '#shared/rules';
import { FactContent } from '../../domain/fact-text';
import { AppLink, rulePath } from '../../domain/links';
import { headingOf, STATUSES } from '../../domain/rules';
import { WeeksChart } from '../../domain/weeks-chart';
import { Card, CardBody, Rows } from '../../ui/card';
import { classes } from '../../ui/classes';
import { count, plural } from '../../ui/format';
import { ROW_LINK, TEXT_LINK } from '../../ui/link-styles';
import { Legend } from '../../ui/meter';
import { Empty } from '../../ui/states';
import { Time } from '../../ui/time';

/** A rule with a code block does not fit a row, so its check speaks for it. */
function gistOf(rule: Rule): string {
  const { check, text } = rule;
  if (!check || !text.includes('\n')) return text;
  const due = [check.definition.run ?? []].flat().map((command) => `\`${command}\``);
  return due.length > 0 && headingOf(rule) ? `${headingOf(rule)}: ${due.join(', ')}` : check.description;
}

function BrokenRow({ rule }: { rule: Rule }): ReactNode {
  const { source, line, section, followed, broken, last_broken_at } = rule;
  return (
    <AppLink data-row to={rulePath(rule)} className={classes(ROW_LINK, 'flex items-center gap-x-4')}>
      <span className="min-w-0 flex-1">
        <span className="line-clamp-2">
          <FactContent fact={{ section, content: gistOf(rule) }} />
        </span>
        <span className="text-muted block truncate text-xs/5">
          {source}:{line} · last {last_broken_at && <Time at={last_broken_at} />}
        </span>
      </span>
      <span aria-hidden className="flex h-2 w-26 shrink-0 gap-px overflow-hidden rounded-full max-sm:w-12">
        <span className="bg-bad-solid min-w-1" style={{ flexGrow: broken }} />
        <span className="bg-good-solid" style={{ flexGrow: followed }} />
      </span>
      <span className="min-w-16 text-right whitespace-nowrap tabular-nums">
        {count(broken)} of {count(broken + followed)}
      </span>
    </AppLink>
  );
}

export function BrokenMost({ summary }: { summary: RulesSummary }): ReactNode {
  const { broken_most, broken_rules, checked_rules, followed } = summary;
  return (
    <Card
      title="Broken most"
      note={
        checked_rules > 0 && (
          <>
            {count(broken_rules)} of the{' '}
            <AppLink to="/rules?status=checked" className={TEXT_LINK}>
              {plural(checked_rules, 'rule')} that can be checked
            </AppLink>
          </>
        )
      }
      actions={
        <AppLink to={broken_rules > 0 ? '/rules?status=broken' : '/rules'} className={TEXT_LINK}>
          {broken_rules > 0 ? 'All broken rules' : 'All rules'}
        </AppLink>
      }
    >
      {broken_rules > 0 ? (
        <Rows>
          {broken_most.map((rule) => (
            <li key={rule.key}>
              <BrokenRow rule={rule} />
            </li>
          ))}
        </Rows>
      ) : (
        <Empty title={followed > 0 ? 'No rule was broken' : 'No check has applied yet'}>
          A check is read from a rule’s wording where that leaves no doubt. Write one for any other rule on the Rules
          page, and past sessions are judged by it.
        </Empty>
      )}
    </Card>
  );
}

export function Trend({ weeks }: { weeks: Weeks }): ReactNode {
  return (
    <Card
      title="Followed and broken"
      note="by week"
      actions={<Legend entries={[STATUSES.followed, STATUSES.broken]} />}
    >
      {weeks.length > 0 ? (
        <CardBody className="border-t pt-2">
          <WeeksChart weeks={weeks} className="h-44" />
        </CardBody>
      ) : (
        <Empty title="Nothing to chart yet">Each time that a check applies to an action, it counts here.</Empty>
      )}
    </Card>
  );
}
