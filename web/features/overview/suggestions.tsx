import { useState, type ReactNode } from 'react';
import type { AcceptedSuggestion, Suggestion } from '#shared/suggestions';
import { useAction, useApi } from '../../api/queries';
import { FactContent } from '../../domain/fact-text';
import { AppLink, factPath, proposalPath } from '../../domain/links';
import { ErrorNotice } from '../../domain/page';
import { NotQueued, useOpenProposal } from '../../domain/proposed-notice';
import { Badge } from '../../ui/badge';
import { Button } from '../../ui/button';
import { Card, Rows } from '../../ui/card';
import { count, plural } from '../../ui/format';
import { QUIET_LINK, TEXT_LINK } from '../../ui/link-styles';
import { Code, Prose } from '../../ui/prose';

const SHOWN = 4;

const PROPOSALS: Partial<Record<Suggestion['kind'], string>> = {
  retire: 'Propose removal',
  narrow: 'Propose narrowing',
  scope: 'Propose scope',
  tag: 'Propose tag',
  merge: 'Propose merge',
};

function actionLabel({ kind, action }: Suggestion): string {
  if (action.type === 'propose') return PROPOSALS[kind] ?? 'Propose';
  return action.type === 'mute' ? 'Mute in the config' : `Set it to ${count(action.budget)}`;
}

interface RowProps {
  suggestion: Suggestion;
  isBusy: boolean;
  onAccept: () => void;
  onDismiss: () => void;
}

function Row({ suggestion, isBusy, onAccept, onDismiss }: RowProps): ReactNode {
  const { title, reason, facts, proposal_id } = suggestion;
  return (
    <li className="flex flex-wrap items-center gap-x-6 gap-y-2 px-4 py-3">
      <div className="flex min-w-0 flex-1 basis-80 flex-col gap-0.5">
        <h3 className="font-medium">
          <Prose text={title} />
        </h3>
        {facts.map((fact, index) => (
          <AppLink key={fact.key} to={factPath(fact.key)} className={`${QUIET_LINK} line-clamp-2 py-0.5`}>
            {facts.length > 1 && <Badge tone={index === 0 ? 'bad' : 'good'}>{index === 0 ? 'Goes' : 'Stays'}</Badge>}{' '}
            <FactContent fact={fact} /> <span className="text-muted ml-2 font-mono text-xs">{fact.source}</span>
          </AppLink>
        ))}
        <p className="text-muted">
          <Prose text={reason} />
        </p>
      </div>
      {proposal_id ? (
        <AppLink to={proposalPath(proposal_id)} className={TEXT_LINK}>
          Waits for review
        </AppLink>
      ) : (
        <div className="flex gap-2">
          <Button disabled={isBusy} onClick={onAccept} className="text-accent">
            {actionLabel(suggestion)}
          </Button>
          <Button disabled={isBusy} onClick={onDismiss}>
            Dismiss
          </Button>
        </div>
      )}
    </li>
  );
}

function Written({ config }: Pick<AcceptedSuggestion, 'config'>): ReactNode {
  return (
    config && (
      <output className="bg-good-soft text-good block rounded-lg px-3 py-2 wrap-anywhere">
        {config.summary} in <Code>{config.path}</Code>.{' '}
        <AppLink to="/config" className="underline">
          See the config
        </AppLink>
      </output>
    )
  );
}

export function Suggestions(): ReactNode {
  const { data, error } = useApi(['suggestions'], (api) => api.suggestions.$get());
  const [showsAll, setShowsAll] = useState(false);
  const openProposal = useOpenProposal();
  const accept = useAction(
    (api, id: string) => api.suggestions[':id'].accept.$post({ param: { id } }),
    ({ proposal }) => proposal && openProposal(proposal),
  );
  const dismiss = useAction((api, id: string) => api.suggestions[':id'].dismiss.$post({ param: { id } }));
  if (!data) return <ErrorNotice error={error} />;

  const { suggestions, sessions, fewest_sessions } = data;
  const hidden = showsAll ? 0 : Math.max(0, suggestions.length - SHOWN);
  const note =
    suggestions.length > 0
      ? `From the last ${plural(sessions, 'session')}`
      : `None now. A pattern must show in ${fewest_sessions} sessions.`;
  return (
    <Card
      title="Suggestions"
      note={note}
      actions={hidden > 0 && <Button onClick={() => setShowsAll(true)}>Show {hidden} more</Button>}
    >
      <div className="flex flex-col gap-2 px-4 pb-3 empty:pb-1">
        <ErrorNotice error={accept.error ?? dismiss.error} />
        <NotQueued result={accept.data?.proposal ?? undefined} />
        <Written config={accept.data?.config ?? null} />
      </div>
      {suggestions.length > 0 && (
        <Rows>
          {suggestions.slice(0, suggestions.length - hidden).map((suggestion) => (
            <Row
              key={suggestion.id}
              suggestion={suggestion}
              isBusy={accept.isPending || dismiss.isPending}
              onAccept={() => accept.mutate(suggestion.id)}
              onDismiss={() => dismiss.mutate(suggestion.id)}
            />
          ))}
        </Rows>
      )}
    </Card>
  );
}
