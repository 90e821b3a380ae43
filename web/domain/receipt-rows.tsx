import type { ReactNode } from 'react';
import type { ReceiptSummary } from '#shared/receipts';
import { Badge } from '../ui/badge';
import { Rows } from '../ui/card';
import { classes } from '../ui/classes';
import { count, plural } from '../ui/format';
import { ROW_LINK } from '../ui/link-styles';
import { Meter } from '../ui/meter';
import { Time } from '../ui/time';
import { AppLink, receiptPath } from './links';

function ReceiptRow({ receipt }: { receipt: ReceiptSummary }): ReactNode {
  const { used_facts, served_facts, precision, misses } = receipt.metrics;
  return (
    <AppLink
      data-row
      to={receiptPath(receipt.id)}
      className={classes(ROW_LINK, 'flex flex-wrap items-center gap-x-6 gap-y-1')}
    >
      <span className="min-w-0 flex-1 basis-64">
        <span className="block truncate font-medium">{receipt.request}</span>
        <span className="text-muted">
          {receipt.author} · <Time at={receipt.served_at} /> · {plural(receipt.total_tokens, 'token')}
        </span>
      </span>
      {misses > 0 && <Badge tone="warn">{count(misses)} missed</Badge>}
      <span className="text-muted flex w-52 items-center gap-3">
        <Meter share={precision ?? 0} className="w-24" />
        {served_facts === 0 ? 'nothing served' : `used ${count(used_facts)} of ${count(served_facts)}`}
      </span>
    </AppLink>
  );
}

export function ReceiptRows({ receipts }: { receipts: ReceiptSummary[] }): ReactNode {
  return (
    <Rows label="Receipts">
      {receipts.map((receipt) => (
        <li key={receipt.id}>
          <ReceiptRow receipt={receipt} />
        </li>
      ))}
    </Rows>
  );
}
