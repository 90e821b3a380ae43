import { Check as Tick, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Check, ProposalDetail } from '#shared/proposals';
import { AppLink, sessionPath } from '../../domain/links';
import { Message } from '../../domain/message';
import { Card, CardBody } from '../../ui/card';
import { TEXT_LINK } from '../../ui/link-styles';
import { Code } from '../../ui/prose';
import { Notice } from '../../ui/states';
import { Time } from '../../ui/time';
import { isPending } from './selection';

export function Origin({ proposal }: { proposal: ProposalDetail }): ReactNode {
  const { origin, author, created_at } = proposal;
  const { session_id, session_title, branch, edited_files, worktree, worktree_gone } = origin;
  const files = edited_files.slice(0, 3).map((path) => path.split('/').at(-1));
  return (
    <Card title="Where it came from">
      <CardBody className="flex flex-col gap-1.5 wrap-anywhere">
        {session_id && (
          <AppLink to={sessionPath(session_id)} className={TEXT_LINK}>
            {session_title ?? session_id}
          </AppLink>
        )}
        <p className="text-muted" title={worktree}>
          {author}
          {branch && (
            <>
              {' '}
              on <Code>{branch}</Code>
            </>
          )}
          , <Time at={created_at} />
          {files.length > 0 && (
            <>
              , after editing <Code>{files.join(', ')}</Code>
            </>
          )}
          {edited_files.length > files.length && ` and ${edited_files.length - files.length} more`}
        </p>
        {worktree === '' && <p className="text-muted">A teammate shared it. Its reason is on their machine.</p>}
        {worktree_gone && isPending(proposal) && (
          <Notice tone="warn">Its worktree is gone, so it applies to another checkout.</Notice>
        )}
      </CardBody>
    </Card>
  );
}

/** With a `refusal` of the reviewer's edit, the checks are those of another text, and are not shown. */
export function Checks({ checks, refusal }: { checks: Check[]; refusal: Error | null }): ReactNode {
  const shown = refusal ? [{ name: 'refusal', ok: false, message: refusal.message }] : checks;
  return (
    <Card title="Checks">
      <CardBody>
        <ul className="flex flex-col gap-1.5">
          {shown.map(({ name, ok, message }) => (
            <li key={name} className="flex gap-1.5 wrap-anywhere">
              {ok ? (
                <Tick aria-label="Passed" className="text-good mt-0.75 size-3.5 shrink-0" />
              ) : (
                <X aria-label="Failed" className="text-bad mt-0.75 size-3.5 shrink-0" />
              )}
              <span className={ok ? undefined : 'text-bad'}>
                <Message text={message} />
              </span>
            </li>
          ))}
        </ul>
      </CardBody>
    </Card>
  );
}
