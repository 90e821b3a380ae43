import type { ReactNode } from 'react';
import type { Proposed } from '#shared/proposals';
import { TEXT_LINK } from '../ui/link-styles';
import { Notice } from '../ui/states';
import { AppLink, proposalPath, useGoTo } from './links';
import { Message } from './message';

function isQueued(result: Proposed): result is Proposed & { id: string } {
  return result.id !== null && result.status !== 'duplicate' && result.status !== 'unchanged';
}

/** What to do once something was proposed: if it joined the queue, drop the draft and open it. */
export function useOpenProposal(discardDraft?: () => void): (result: Proposed) => void {
  const goTo = useGoTo();
  return (result) => {
    if (!isQueued(result)) return;
    discardDraft?.();
    goTo(proposalPath(result.id));
  };
}

/** Says why a proposal did not join the queue. */
export function NotQueued({ result }: { result: Proposed | undefined }): ReactNode {
  if (!result || isQueued(result)) return null;
  return (
    <Notice tone="warn">
      Nothing was proposed. <Message text={result.notes.join(' ') || 'The file already says this.'} />{' '}
      {result.id && !result.notes.join().includes(result.id) && (
        <AppLink to={proposalPath(result.id)} className={TEXT_LINK}>
          See that proposal
        </AppLink>
      )}
    </Notice>
  );
}
