import type { ReactNode } from 'react';
import type { AuditEntry } from '#shared/history';
import { useApi } from '../../api/queries';
import { AppLink, conflictPath, proposalPath } from '../../domain/links';
import { LATEST_ROW, latestBy, NoMatch } from '../../domain/no-match';
import { Loaded } from '../../domain/page';
import { Pages, usePage } from '../../domain/paging';
import { Badge } from '../../ui/badge';
import { Rows } from '../../ui/card';
import { UnifiedDiff } from '../../ui/diff';
import { TEXT_LINK } from '../../ui/link-styles';
import { Code } from '../../ui/prose';
import { Empty } from '../../ui/states';
import { Time } from '../../ui/time';

const CHANGES: Record<AuditEntry['change_type'], string> = {
  create: 'Created',
  update: 'Changed',
  resolve: 'Resolved a conflict in',
  undo: 'Undid a change to',
  approve: 'Approved a change to',
  reject: 'Rejected a change to',
  reopen: 'Reopened a change to',
  config: 'Changed',
};

function AuditRow({ entry }: { entry: AuditEntry }): ReactNode {
  const {
    change_type,
    ctx_path,
    reason,
    initiated_by,
    approved_by,
    proposal_id,
    conflict_id,
    diff_content,
    created_at,
  } = entry;
  const link = conflict_id ? conflictPath(conflict_id) : proposal_id && proposalPath(proposal_id);
  return (
    <li className="grid gap-x-5 px-4 py-2.5 md:grid-cols-[10.5rem_minmax(0,1fr)]">
      <span className="text-muted">
        <Time isExact at={created_at} />
      </span>
      <div className="min-w-0 wrap-anywhere">
        <p>
          {CHANGES[change_type]} <Code>{ctx_path}</Code>{' '}
          {approved_by === 'auto_approve' && <Badge tone="warn">Without review</Badge>}
        </p>
        <p className="text-muted">
          {[initiated_by, reason].filter(Boolean).join(' · ')}{' '}
          {link && (
            <AppLink data-row to={link} className={TEXT_LINK}>
              {conflict_id ? 'Conflict' : 'Proposal'}
            </AppLink>
          )}
        </p>
        {diff_content && (
          <details>
            <summary className="text-muted">Diff</summary>
            <div className="mt-1.5 overflow-hidden rounded-lg border">
              <UnifiedDiff diff={diff_content} />
            </div>
          </details>
        )}
      </div>
    </li>
  );
}

export function AuditLog({ dates }: { dates: { from?: string; to?: string } }): ReactNode {
  const page = usePage();
  const query = useApi(['audit', dates, page], (api) => api.audit.$get({ query: { ...dates, ...page } }), {
    keepPrevious: true,
  });
  return (
    <Loaded query={query}>
      {({ entries, total }) =>
        total === 0 && dates.from ? (
          <NoMatch
            title="No changes in this period"
            query={dates}
            latest={latestBy(
              (api) => api.audit.$get({ query: LATEST_ROW }),
              (log) => log.entries[0]?.created_at,
            )}
          />
        ) : total === 0 ? (
          <Empty title="No changes yet">
            Every write to memory, and every decision on a proposal, is recorded here.
          </Empty>
        ) : (
          <>
            <Rows label="Audit entries">
              {entries.map((entry) => (
                <AuditRow key={entry.id} entry={entry} />
              ))}
            </Rows>
            <Pages page={page} total={total} />
          </>
        )
      }
    </Loaded>
  );
}
