import { useState, type ReactNode } from 'react';
import type { Suggestion } from '#shared/suggestions';
import { useAction } from '../../api/queries';
import { DoneNotice } from '../../domain/change/apply';
import { OpenSuggestion, SuggestionButton, useSuggestions } from '../../domain/change/open-suggestion';
import { FactContent } from '../../domain/fact-text';
import { AppLink, factPath, rulePath, rulesPath } from '../../domain/links';
import { ErrorNotice } from '../../domain/page';
import { isNarrowed, usePeriod } from '../../domain/period';
import { headingOf } from '../../domain/rules';
import { useOnThisMachine } from '../../domain/team';
import { Badge } from '../../ui/badge';
import { Button } from '../../ui/button';
import { Card, CardBody, Rows } from '../../ui/card';
import { plural } from '../../ui/format';
import { QUIET_LINK, TEXT_LINK } from '../../ui/link-styles';
import { Prose } from '../../ui/prose';

const SHOWN = 5;

function Row({ suggestion, children }: { suggestion: Suggestion; children: ReactNode }): ReactNode {
  const { title, reason, facts, place, quotes, kind } = suggestion;
  const missed = (kind === 'scope' || kind === 'tag') && facts[0];
  return (
    <li className="flex flex-wrap items-center gap-x-6 gap-y-2 px-4 py-3">
      <div className="flex min-w-0 flex-1 basis-80 flex-col gap-0.5">
        <h3 className="font-semibold">
          {place ? (
            <AppLink to={`${rulesPath(place.source)}${place.line ? `&line=${place.line}` : ''}`} className={QUIET_LINK}>
              <Prose text={title} />
            </AppLink>
          ) : (
            <Prose text={title} />
          )}
        </h3>
        {facts.map((fact, index) => (
          <AppLink key={fact.key} to={rulePath(fact)} className={`${QUIET_LINK} line-clamp-2 py-0.5`}>
            {facts.length > 1 && <Badge tone={index === 0 ? 'bad' : 'good'}>{index === 0 ? 'Goes' : 'Stays'}</Badge>}{' '}
            {fact.section === 'rules' && fact.content.includes('```') && headingOf(fact) && `${headingOf(fact)} › `}
            <FactContent fact={{ ...fact, content: fact.content.replace(/\s*```[^]*/, ' …') }} />{' '}
            <span className="text-muted ml-2 font-mono text-xs">{`${fact.source}:${fact.line}`}</span>
          </AppLink>
        ))}
        <p className="text-muted wrap-anywhere">
          {quotes.length > 0 ? reason : <Prose text={reason} />}{' '}
          {missed && (
            <AppLink to={`${factPath(missed.key)}?show=missed&days=`} className={TEXT_LINK}>
              See those sessions
            </AppLink>
          )}
        </p>
      </div>
      <div className="flex items-center gap-2">{children}</div>
    </li>
  );
}

export function Suggestions(): ReactNode {
  const { data, error, refetch } = useSuggestions();
  const isFiltered = isNarrowed(usePeriod());
  const where = useOnThisMachine();
  const [showsAll, setShowsAll] = useState(false);
  const [showsDismissed, setShowsDismissed] = useState(false);
  const dismiss = useAction((api, { id }: Suggestion) => api.suggestions[':id'].dismiss.$post({ param: { id } }));
  const restore = useAction(
    (api, id: string) => api.suggestions[':id'].restore.$post({ param: { id } }),
    dismiss.reset,
  );
  if (!data)
    return (
      <Card title="What to change" actions={error && <Button onClick={() => void refetch()}>Try again</Button>}>
        <CardBody>
          {error ? (
            <ErrorNotice error={error} />
          ) : (
            <output aria-label="Loading" className="text-muted">
              Reading past sessions…
            </output>
          )}
        </CardBody>
      </Card>
    );

  const { suggestions, dismissed, sessions, fewest_sessions } = data;
  const hidden = showsAll ? 0 : Math.max(0, suggestions.length - SHOWN);
  const put = dismiss.isSuccess ? dismiss.variables : undefined;
  const note =
    suggestions.length > 0
      ? `each becomes a diff to review · from the last ${plural(sessions, 'session')}${where}${isFiltered ? ', whatever the filters' : ''}`
      : `Nothing now. Most patterns must show in ${fewest_sessions} sessions.`;
  return (
    <Card
      title="What to change"
      note={note}
      actions={
        <>
          {hidden > 0 && <Button onClick={() => setShowsAll(true)}>Show {hidden} more</Button>}
          {dismissed.length > 0 && (
            <Button aria-pressed={showsDismissed} onClick={() => setShowsDismissed(!showsDismissed)}>
              Dismissed {dismissed.length}
            </Button>
          )}
        </>
      }
    >
      <div className="flex flex-col gap-2 px-4 has-[>:not(dialog)]:pb-3">
        <ErrorNotice error={dismiss.error ?? restore.error} />
        <OpenSuggestion />
        {put && (
          <DoneNotice
            key={dismiss.submittedAt}
            done={{
              summary: `Dismissed: ${put.title}.`,
              undo: (api) => api.suggestions[':id'].restore.$post({ param: { id: put.id } }),
            }}
          />
        )}
      </div>
      {suggestions.length > 0 && (
        <Rows>
          {suggestions.slice(0, suggestions.length - hidden).map((suggestion) => (
            <Row key={suggestion.id} suggestion={suggestion}>
              <SuggestionButton suggestion={suggestion}>
                {suggestion.kind === 'write_rule' ? 'Write a rule' : 'Review'}
              </SuggestionButton>
              {!suggestion.proposal_id && (
                <Button disabled={dismiss.isPending} onClick={() => dismiss.mutate(suggestion)}>
                  Dismiss
                </Button>
              )}
            </Row>
          ))}
        </Rows>
      )}
      {showsDismissed && dismissed.length > 0 && (
        <Rows label="Dismissed">
          {dismissed.map((suggestion) => (
            <Row key={suggestion.id} suggestion={suggestion}>
              <Button disabled={restore.isPending} onClick={() => restore.mutate(suggestion.id)}>
                Restore
              </Button>
            </Row>
          ))}
        </Rows>
      )}
    </Card>
  );
}
