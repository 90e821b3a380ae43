import type { UseQueryResult } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import type { Suggestion, SuggestionList } from '#shared/suggestions';
import { useApi } from '../../api/queries';
import { Button } from '../../ui/button';
import { TEXT_LINK } from '../../ui/link-styles';
import { Notice } from '../../ui/states';
import { useAddress } from '../address';
import { AppLink, proposalPath } from '../links';
import { DoneNotice, type Done } from './apply';
import { SuggestionDialog } from './suggestion-dialog';

export function useSuggestions(): UseQueryResult<SuggestionList> {
  return useApi(['suggestions'], (api) => api.suggestions.$get(), { isCostly: true });
}

/** Opens the suggestion in the page's `OpenSuggestion`. */
export function SuggestionButton({ suggestion, children }: { suggestion: Suggestion; children: ReactNode }): ReactNode {
  const [, change] = useAddress();
  return suggestion.proposal_id ? (
    <AppLink to={proposalPath(suggestion.proposal_id)} className={TEXT_LINK}>
      Waits for review
    </AppLink>
  ) : (
    <Button
      className="bg-accent-soft! text-accent border-transparent"
      onClick={() => change({ suggestion: suggestion.id, copy: '' })}
    >
      {children}
    </Button>
  );
}

/** The suggestion that the address names, and afterwards what came of it. */
export function OpenSuggestion(): ReactNode {
  const [read, change] = useAddress();
  const id = read('suggestion');
  const { data } = useSuggestions();
  const [done, setDone] = useState<Done & { count: number }>();
  // It stays as it was opened, so that a live update neither changes it nor closes it over typed text.
  const [held, setHeld] = useState<Suggestion>();
  const found = data?.suggestions.find((each) => each.id === id);
  if (found && held?.id !== id) setHeld(found);
  const close = (): void => change({ suggestion: '' });
  const finish = (result: Done): void => {
    setDone({ ...result, count: (done?.count ?? 0) + 1 });
    change({ suggestion: '', rule: '' });
  };
  return (
    <>
      {done && <DoneNotice key={done.count} done={done} />}
      {held?.id === id && <SuggestionDialog key={id} suggestion={held} onClose={close} onDone={finish} />}
      {data && id !== '' && !found && held?.id !== id && <Notice tone="warn">That suggestion no longer holds.</Notice>}
    </>
  );
}
