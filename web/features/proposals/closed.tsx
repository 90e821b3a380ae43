import type { ReactNode } from 'react';
import type { ProposalDetail } from '#shared/proposals';
import { errorWith, useAction } from '../../api/queries';
import { AppLink, timelinePath, useGoTo } from '../../domain/links';
import { Message } from '../../domain/message';
import { ErrorNotice } from '../../domain/page';
import { useReviewCounts } from '../../domain/review';
import { isLockedError, useUnlock } from '../../domain/unlock';
import { Badge } from '../../ui/badge';
import { Button } from '../../ui/button';
import { useKeys } from '../../ui/keys';
import { TEXT_LINK } from '../../ui/link-styles';
import { Notice } from '../../ui/states';
import { Time } from '../../ui/time';

function Outcome({
  proposal: { status, revision, revision_id, ctx_path, resolved_at, note, discarded, operations },
}: {
  proposal: ProposalDetail;
}): ReactNode {
  return (
    <output className="min-w-0 flex-1 basis-56 wrap-anywhere">
      {status === 'applied' ? (
        <Badge tone={discarded ? 'neutral' : 'good'}>
          {operations.some(({ proposed }) => proposed) ? 'Applied with changes' : 'Applied'}
        </Badge>
      ) : (
        <Badge tone={status === 'rejected' ? 'bad' : 'neutral'}>{status === 'rejected' ? 'Rejected' : 'Expired'}</Badge>
      )}{' '}
      {status === 'applied' && !discarded && revision !== null && (
        <>
          as{' '}
          <AppLink to={timelinePath(ctx_path, revision_id)} className={TEXT_LINK}>
            revision {revision}
          </AppLink>{' '}
        </>
      )}
      <span className="text-muted">
        {resolved_at && <Time at={resolved_at} />}{' '}
        {note && (
          <>
            · “<Message text={note} />”
          </>
        )}
      </span>
    </output>
  );
}

/** What became of a proposal, and the way back. */
export function Closed({ proposal }: { proposal: ProposalDetail }): ReactNode {
  const { id, status, version, ctx_path, origin, discarded, can_undo, operations } = proposal;
  const [unlock, unlockBox] = useUnlock();
  const input = { version, unlock };
  type Input = typeof input;
  const undo = useAction((api, json: Input) => api.proposals[':id'].undo.$post({ param: { id }, json }));
  const reopen = useAction((api, _input: Input) =>
    api.proposals[':id'].$patch({ param: { id }, json: { status: 'proposed' } }),
  );
  const again = useAction((api, json: Input) => api.proposals[':id'].review.$post({ param: { id }, json }));
  const isWritten = status === 'applied' && !discarded;
  const back = isWritten ? undo : reopen;
  const canGoBack = !isWritten || can_undo;
  const isLocked = (can_undo || discarded) && operations.some(({ locked, after }) => locked || after?.locked);
  const goTo = useGoTo();
  const next = useReviewCounts().proposals > 0 ? (): void => goTo('/proposals') : undefined;
  useKeys({ u: canGoBack && !back.isPending ? () => back.mutate(input) : undefined, n: next });
  return (
    <>
      {discarded && (
        <Notice tone="warn">
          {ctx_path} no longer holds this. A checkout, a stash or a reset may have dropped it. {origin.branch_note}
        </Notice>
      )}
      <ErrorNotice error={errorWith(back, input) ?? (discarded ? errorWith(again, input) : null)} />
      <div className="flex flex-wrap items-center gap-2.5">
        <Outcome proposal={proposal} />
        {(isLocked || isLockedError(back.error ?? again.error)) && unlockBox}
        {discarded && (
          <Button variant="primary" disabled={again.isPending} onClick={() => again.mutate(input)}>
            Apply again
          </Button>
        )}
        {canGoBack && (
          <Button shortcut="U" disabled={back.isPending} onClick={() => back.mutate(input)}>
            {isWritten ? 'Undo' : 'Reopen'}
          </Button>
        )}
        {next && (
          <Button variant={discarded ? undefined : 'primary'} shortcut="N" onClick={next}>
            Next
          </Button>
        )}
      </div>
    </>
  );
}
