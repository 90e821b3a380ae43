import { useState, type ReactNode } from 'react';
import type { OperationDetail, ProposalDetail, Selection } from '#shared/proposals';
import { errorWith, useAction } from '../../api/queries';
import { useDraft } from '../../domain/draft';
import { AppLink, conflictPath } from '../../domain/links';
import { ErrorNotice } from '../../domain/page';
import { isLockedError, useUnlock } from '../../domain/unlock';
import { Button } from '../../ui/button';
import { TextArea } from '../../ui/fields';
import { focusAtEnd } from '../../ui/focus';
import { useKeys } from '../../ui/keys';
import { TEXT_LINK } from '../../ui/link-styles';
import { Notice } from '../../ui/states';

interface RejectionProps {
  id: string;
  isOutdated: boolean;
  onDecided: () => void;
  onCancel: () => void;
}

function Rejection({ id, isOutdated, onDecided, onCancel }: RejectionProps): ReactNode {
  const [reason, save, discard] = useDraft(`rejection.${id}`, '');
  const reject = useAction(
    (api, typed: string) =>
      api.proposals[':id'].$patch({ param: { id }, json: { status: 'rejected', reason: typed || undefined } }),
    () => {
      discard();
      onDecided();
    },
  );
  const canReject = !isOutdated && !reject.isPending;
  useKeys({ 'mod+enter': canReject ? () => reject.mutate(reason) : undefined });
  return (
    <div className="flex flex-col gap-2">
      <TextArea
        ref={focusAtEnd}
        aria-label="Reason for rejecting"
        placeholder="Why? An agent that proposes it again is told. Optional."
        rows={2}
        value={reason}
        onChange={(event) => save(event.target.value)}
        onKeyDown={({ key }) => key === 'Escape' && onCancel()}
      />
      <ErrorNotice error={errorWith(reject, reason)} />
      <div className="flex gap-2">
        <Button variant="primary" shortcut="mod+↵" disabled={!canReject} onClick={() => reject.mutate(reason)}>
          Reject
        </Button>
        <Button onClick={onCancel}>Cancel</Button>
      </div>
    </div>
  );
}

interface DecisionProps {
  proposal: ProposalDetail;
  selection: NonNullable<Selection>;
  revision: number | null;
  isOutdated: boolean;
  /** Letters are then text, wherever the focus is. */
  isEditing: boolean;
  onApplied: () => void;
  onDecided: () => void;
}

/** Apply or reject an open proposal. */
export function Decision({
  proposal,
  selection,
  revision,
  isOutdated,
  isEditing,
  onApplied,
  onDecided,
}: DecisionProps): ReactNode {
  const { id, version, operations, origin } = proposal;
  const [isRejecting, setRejecting] = useState(false);
  const [unlock, unlockBox] = useUnlock();
  const input = { version, operations: selection, unlock };
  const review = useAction(
    (api, json: typeof input) => api.proposals[':id'].review.$post({ param: { id }, json }),
    ({ status }) => {
      if (status !== 'applied') return;
      onApplied();
      onDecided();
    },
  );
  const pending = operations.filter(({ state }) => state === 'pending');
  const included = pending.filter((operation) => selection.some(({ index }) => index === operation.index));
  const isOpposed = (index: number): boolean =>
    proposal.neighbours.some(({ operation, opposition }) => operation === index && opposition);
  // Rewording it is one way out of a contradiction. The checks then say whether the new words still contradict.
  const isReworded = ({ index, changes }: OperationDetail): boolean => {
    const value = selection.find((each) => each.index === index)?.value;
    const [main] = changes;
    return typeof value === 'object' && main !== undefined && (value[main.field] ?? main.after) !== main.after;
  };
  const conflict = included.find((each) => each.conflict_id && !(isOpposed(each.index) && isReworded(each)));
  const touchesLocked = included.some(({ locked }) => locked);
  const canApply = included.length > 0 && !conflict && !isOutdated && !review.isPending && (unlock || !touchesLocked);
  useKeys(
    isRejecting || isEditing
      ? {}
      : { a: canApply ? () => review.mutate(input) : undefined, r: () => setRejecting(true) },
  );

  if (isRejecting) {
    return <Rejection id={id} isOutdated={isOutdated} onDecided={onDecided} onCancel={() => setRejecting(false)} />;
  }
  return (
    <>
      {conflict?.conflict_id && (
        <Notice tone="warn">
          {isOpposed(conflict.index) ? 'This contradicts another rule.' : 'Another change disagrees with this one.'}{' '}
          <AppLink to={conflictPath(conflict.conflict_id)} className={TEXT_LINK}>
            Resolve the conflict
          </AppLink>
          {pending.length > 1 ? ', or leave that change out.' : '.'}
        </Notice>
      )}
      {origin.branch_note && <Notice tone="warn">{origin.branch_note}</Notice>}
      <ErrorNotice error={errorWith(review, input)} />
      {(touchesLocked || isLockedError(review.error)) && unlockBox}
      <div className="flex flex-wrap items-center gap-2.5">
        <Button variant="primary" shortcut="A" disabled={!canApply} onClick={() => review.mutate(input)}>
          {included.length === pending.length ? 'Apply' : `Apply ${included.length} of ${pending.length}`}
        </Button>
        <Button shortcut="R" onClick={() => setRejecting(true)}>
          Reject…
        </Button>
        {revision !== null && canApply && (
          <p className="text-muted ml-auto">Writes revision {revision}. You can undo it.</p>
        )}
      </div>
    </>
  );
}
