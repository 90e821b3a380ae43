import type { ReactNode } from 'react';
import type { NestedContext, SnapshotResult, SnapshotStatus } from '#shared/snapshot';
import { Card, CardBody, Rows } from '../../../ui/card';
import { count } from '../../../ui/format';
import { Meter } from '../../../ui/meter';
import { Code } from '../../../ui/prose';

/** A file that is not there is no loss, and the nested files have a card of their own. */
const LOSSES: Partial<Record<SnapshotStatus['code'], string>> = {
  skipped_symlink: 'A link, so not read',
  skipped_not_regular: 'Not a file',
  skipped_encoding: 'Not UTF-8 text',
  skipped_unreadable: 'Unreadable or too large',
  skipped_never_read: 'Under never_read',
  truncated: 'Cut at its limit',
  unreadable: 'Unreadable',
  directory_listing_incomplete: 'Too many entries',
  section_omitted: 'No room',
};

export function Sizes({ parts }: Pick<SnapshotResult, 'parts'>): ReactNode {
  const largest = Math.max(...parts.map(({ bytes }) => bytes));
  return (
    <Card title="Where the bytes go">
      <CardBody className="flex flex-col gap-1.5">
        {parts.map(({ title, bytes }) => (
          <p key={title} className="flex items-center gap-2.5">
            <span className="flex-1">{title}</span>
            <Meter share={bytes / largest} colour="bg-action" />
            <span className="text-muted w-12 text-right tabular-nums">{count(bytes)}</span>
          </p>
        ))}
      </CardBody>
    </Card>
  );
}

export function LeftOut({ statuses }: { statuses: SnapshotStatus[] }): ReactNode {
  const losses = statuses.filter(({ code }) => code in LOSSES);
  if (losses.length === 0) return null;
  return (
    <Card title="Cut or skipped">
      <Rows label="Cut or skipped">
        {losses.map(({ code, subject }) => (
          <li key={code + subject} className="flex justify-between gap-3 px-4 py-2">
            <span className="wrap-anywhere">{subject}</span>
            <span className="text-muted shrink-0">{LOSSES[code]}</span>
          </li>
        ))}
      </Rows>
    </Card>
  );
}

export function NestedFiles({ nested }: { nested: NestedContext }): ReactNode {
  if (nested.files.length === 0) return null;
  return (
    <Card title="Other AGENTS.md files" note="named in JSON, not read">
      <CardBody className="flex flex-col gap-1">
        {nested.files.map((path) => (
          <Code key={path}>{path}</Code>
        ))}
        {(nested.list_truncated || nested.scan_truncated) && <p className="text-muted">There may be more.</p>}
      </CardBody>
    </Card>
  );
}
