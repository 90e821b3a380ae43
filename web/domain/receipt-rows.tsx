import type { ReactNode } from 'react';
import type { ReceiptSummary } from '#shared/receipts';
import type { Metrics } from '#shared/usage';
import { VIA_HOST } from '#shared/vocabulary';
import { Badge } from '../ui/badge';
import { Rows } from '../ui/card';
import { classes } from '../ui/classes';
import { count, plural } from '../ui/format';
import { ROW_LINK } from '../ui/link-styles';
import { Time } from '../ui/time';
import { AppLink, receiptPath } from './links';
import { usageIn, UseMeter } from './usage-stats';

interface UsageRowProps {
  to: string;
  title: ReactNode;
  metrics: Metrics;
  /** A column before the use. */
  mark?: ReactNode;
  /** A session gets a fact again in each subagent and after each compaction, so its counts would not be of facts. */
  isShare?: boolean;
  children: ReactNode;
}

/** A receipt or a session in a list, with how much of it was used. */
export function UsageRow({ to, title, metrics, mark, isShare, children }: UsageRowProps): ReactNode {
  return (
    <li>
      <AppLink data-row to={to} className={classes(ROW_LINK, 'flex flex-wrap items-center gap-x-6 gap-y-1')}>
        <span className="min-w-0 flex-1 basis-64">
          <span className="line-clamp-2 font-medium wrap-anywhere sm:line-clamp-1">{title}</span>
          <span className="text-muted line-clamp-2 wrap-anywhere sm:line-clamp-1">{children}</span>
        </span>
        {metrics.misses > 0 && <Badge tone="warn">{count(metrics.misses)} missed</Badge>}
        {mark}
        <span className="text-muted flex w-52 items-center gap-3">
          {metrics.served_facts === 0 ? 'no facts' : <UseMeter use={usageIn(metrics)} isShare={isShare} />}
        </span>
      </AppLink>
    </li>
  );
}

/** What names a receipt in a list, and what follows its time. A host's load reads the same in every session. */
export function namesOf({
  request,
  via,
  session_title: title,
}: Pick<ReceiptSummary, 'request' | 'via' | 'session_title'>): { name: string; note: string } {
  const start = (text: string): string => text.replaceAll(/\s+/g, ' ').trim().slice(0, 100);
  if (title === null || start(title) === start(request)) return { name: request, note: '' };
  return via === VIA_HOST ? { name: title, note: ` · ${request}` } : { name: request, note: ` · in “${title}”` };
}

export function ReceiptRows({ receipts }: { receipts: ReceiptSummary[] }): ReactNode {
  return (
    <Rows label="Receipts">
      {receipts.map(({ id, metrics, author, served_at, total_tokens, ...receipt }) => (
        <UsageRow key={id} to={receiptPath(id)} title={namesOf(receipt).name} metrics={metrics}>
          {author} · <Time at={served_at} /> · {plural(total_tokens, 'token')}
          {namesOf(receipt).note}
        </UsageRow>
      ))}
    </Rows>
  );
}
