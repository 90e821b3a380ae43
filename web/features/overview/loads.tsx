import type { ReactNode } from 'react';
import type { Load, RulesSummary, RuleStatus } from '#shared/rules';
import { useApi } from '../../api/queries';
import { useAddress } from '../../domain/address';
import { AppLink, rulesPath } from '../../domain/links';
import { usePeriod } from '../../domain/period';
import { STATUSES } from '../../domain/rules';
import { useOnThisMachine } from '../../domain/team';
import { Card, Rows } from '../../ui/card';
import { classes } from '../../ui/classes';
import { count, plural } from '../../ui/format';
import { ROW_LINK, TEXT_LINK } from '../../ui/link-styles';
import { Legend } from '../../ui/meter';

const PARTS: { status: RuleStatus; label: string; colour: string }[] = [
  { ...STATUSES.followed, status: 'followed', label: 'Followed or cited' },
  { ...STATUSES.broken, status: 'broken' },
  { ...STATUSES.came_up, status: 'came_up' },
  { ...STATUSES.never_came_up, status: 'never_came_up', label: 'Did not come up' },
  { ...STATUSES.cannot_tell, status: 'cannot_tell' },
];

const FILES_SHOWN = 5;

function totalOf({ tokens }: Load): number {
  return Object.values(tokens).reduce((sum, part) => sum + part, 0);
}

function LoadRow({ load, most }: { load: Load; most: number }): ReactNode {
  const { source, agents, sessions, tokens } = load;
  const parts = PARTS.filter(({ status }) => tokens[status] > 0);
  const describe = ({ status, label }: (typeof PARTS)[number]): string =>
    `${label}: ${plural(tokens[status], 'token')}`;
  const hosts = useApi(['hosts'], (api) => api.hosts.$get()).data?.hosts;
  const titles = agents.map((agent) => hosts?.find(({ name }) => name === agent)?.title ?? agent);
  const origin = source === null ? 'sent by ctxkit' : `loaded by ${titles.join(', ') || 'the host'}`;
  return (
    <AppLink
      data-row
      to={source === null ? '/receipts?sender=ctxkit' : rulesPath(source)}
      className={classes(ROW_LINK, 'flex flex-wrap items-center gap-x-4 gap-y-1')}
    >
      <span className="w-full sm:w-56">
        <span className="block font-semibold wrap-anywhere">{source ?? 'Packs'}</span>
        <span className="text-muted block text-xs/5">
          {origin} · {plural(sessions, 'session')}
        </span>
      </span>
      <span className="flex-1">
        <span className="sr-only">{parts.map(describe).join(', ')}</span>
        <span
          aria-hidden
          className="flex h-4.5 min-w-2 gap-px overflow-hidden rounded"
          style={{ width: `${(100 * totalOf(load)) / most}%` }}
        >
          {parts.map((part) => (
            <span
              key={part.status}
              title={describe(part)}
              className={classes('min-w-0.5', part.colour)}
              style={{ flexGrow: tokens[part.status] }}
            />
          ))}
        </span>
      </span>
      <span className="w-12 text-right tabular-nums">{count(totalOf(load))}</span>
    </AppLink>
  );
}

function FactLists(): ReactNode {
  const query = { ...usePeriod(), limit: 1 };
  const counts = useApi(['ranking', query], (api) => api.usage.facts.$get({ query }), { keepPrevious: true }).data
    ?.counts;
  const where = useOnThisMachine();
  const lists = [
    ['never_used', 'served and never used'],
    ['missed', 'missed'],
  ] as const;
  return lists.map(
    ([list, what]) =>
      counts &&
      counts[list] > 0 && (
        <AppLink key={list} to={`/receipts?facts=${list}`} className={TEXT_LINK}>
          {plural(counts[list], 'fact')} {what}
          {where}
        </AppLink>
      ),
  );
}

/** What each rule file costs, and what ctxkit adds, by what became of those tokens. */
export function Loads({ summary: { loads, sessions, measured_sessions } }: { summary: RulesSummary }): ReactNode {
  const [read, change] = useAddress();
  if (loads.length === 0) return null;
  const [isWhole, files] = [read('files') === 'all', loads.filter(({ source }) => source !== null).length];
  const shown = loads.filter(({ source }, index) => isWhole || index < FILES_SHOWN || source === null);
  const most = Math.max(1, ...loads.map(totalOf));
  const sample = measured_sessions < sessions ? `, of ${count(measured_sessions)} measured` : '';
  return (
    <Card
      title="Served versus used"
      note={`by tokens, in an average session${sample}`}
      actions={<Legend entries={PARTS} />}
    >
      <Rows>
        {shown.map((load) => (
          <li key={load.source ?? ''}>
            <LoadRow load={load} most={most} />
          </li>
        ))}
      </Rows>
      <div className="flex flex-wrap gap-x-6 gap-y-2 border-t px-4 py-2.5 empty:hidden">
        {files > FILES_SHOWN && (
          <button type="button" className={TEXT_LINK} onClick={() => change({ files: isWhole ? '' : 'all' }, true)}>
            {isWhole ? `Only the costliest ${FILES_SHOWN}` : `All ${count(files)} files`}
          </button>
        )}
        <FactLists />
      </div>
    </Card>
  );
}
