import type { ReactNode } from 'react';
import { useAction } from '../../api/queries';
import { useDraft } from '../../domain/draft';
import { ErrorNotice } from '../../domain/page';
import { NotQueued, useOpenProposal } from '../../domain/proposed-notice';
import { Button } from '../../ui/button';
import { TextArea } from '../../ui/fields';
import { focusAtEnd } from '../../ui/focus';

export function ProposeFact({ folder }: { folder: string }): ReactNode {
  const [text, save, discard] = useDraft<string | null>(`remember.${folder}`, null);
  const remember = useAction(
    (api, written: string) => api.remember.$post({ json: { text: written, path: folder || '.' } }),
    useOpenProposal(discard),
  );
  return (
    <div className="flex flex-col items-start gap-2 border-t px-4 py-2.5">
      {text === null ? (
        <Button onClick={() => save('')}>Propose a fact</Button>
      ) : (
        <>
          <TextArea
            ref={focusAtEnd}
            aria-label="New fact"
            placeholder="What would a newcomer get wrong here?"
            rows={3}
            value={text}
            onChange={(event) => save(event.target.value)}
          />
          <ErrorNotice error={remember.error} />
          <NotQueued result={remember.data} />
          <div className="flex gap-2">
            <Button
              variant="primary"
              disabled={remember.isPending || text.trim() === ''}
              onClick={() => remember.mutate(text)}
            >
              Propose
            </Button>
            <Button onClick={discard}>Cancel</Button>
          </div>
        </>
      )}
    </div>
  );
}
