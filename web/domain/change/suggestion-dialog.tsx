import type { ReactNode } from 'react';
import { newRuleIn } from '#shared/new-rule';
import type { AcceptedSuggestion, Suggestion } from '#shared/suggestions';
import type { Client } from '../../api/client';
import { useAction, useApi } from '../../api/queries';
import { Button } from '../../ui/button';
import { useDebounced } from '../../ui/debounce';
import { Field, Input, TextArea } from '../../ui/fields';
import { TEXT_LINK } from '../../ui/link-styles';
import { Prose } from '../../ui/prose';
import { Time } from '../../ui/time';
import { useDraft } from '../draft';
import { FactContent } from '../fact-text';
import { AppLink, proposalPath, rulePath, sessionPath, useGoTo } from '../links';
import { ErrorNotice } from '../page';
import { NotQueued, useOpenProposal } from '../proposed-notice';
import { applyNow, replyOf, takeBack, type Done } from './apply';
import { ChangeDialog } from './change-dialog';

interface NewRule {
  text: string;
  path: string;
}

function Evidence({
  suggestion: { reason, facts, quotes, loaded_with, action },
}: {
  suggestion: Suggestion;
}): ReactNode {
  if (quotes.length > 0)
    return (
      <ul aria-label="What people said" className="flex max-h-40 flex-col gap-1 overflow-y-auto">
        {quotes.map(({ text, session_id, event_id, at }) => (
          <li key={session_id} className="flex justify-between gap-4">
            <q className="min-w-0 wrap-anywhere">{text}</q>
            <AppLink to={sessionPath(session_id, event_id)} className={`${TEXT_LINK} py-0.5 whitespace-nowrap`}>
              <Time at={at} />
            </AppLink>
          </li>
        ))}
      </ul>
    );
  const scope =
    loaded_with.length > 0 ? ` It would load with ${loaded_with.map((place) => `\`${place}\``).join(', ')}.` : '';
  const effect =
    action.type === 'set_on_break' ? ' With this change, ctxkit’s hooks refuse an action that would break it.' : '';
  return (
    <>
      {facts[0] && (
        <p className="line-clamp-6">
          <FactContent fact={facts[0]} />
        </p>
      )}
      <p className="text-muted">
        <Prose text={`${reason}${scope}${effect}`} />
      </p>
    </>
  );
}

/** How to take back a setting that has just been written. Its state from before is read first. */
async function undoOfSetting(api: Client, { action }: Suggestion): Promise<Done['undo']> {
  if (action.type === 'mute') return () => api.facts.marks.$post({ json: { key: action.key, muted: false } });
  if (action.type !== 'set_on_break') return undefined;
  const { key } = action;
  const { rule } = await (await api.rules.detail.$get({ query: { key } })).json();
  const on_break = rule.check?.on_break ?? 'remind';
  return () =>
    rule.is_check_set
      ? api.rules['on-break'].$post({ json: { key, on_break } })
      : api.rules.check.$post({ json: { key, check: null } });
}

interface SuggestionDialogProps {
  suggestion: Suggestion;
  onClose: () => void;
  onDone: (done: Done) => void;
}

export function SuggestionDialog({ suggestion, onClose, onDone }: SuggestionDialogProps): ReactNode {
  const { id, title, action, facts } = suggestion;
  const param = { id };
  const [rule, saveRule, discard] = useDraft<NewRule | null>(
    `suggestion.${id}`,
    action.type === 'write' ? { text: '', path: action.ctx_path } : null,
  );
  const [text, path] = [useDebounced(rule?.text.trim() ?? '', 300), useDebounced(rule?.path ?? '', 300)];
  const preview = useApi<{ diff: string }>(
    ['suggestion', id, text, path],
    (api) =>
      rule ? api.proposals.draft.$post({ json: newRuleIn(path, text) }) : api.suggestions[':id'].$get({ param }),
    { enabled: !rule || text !== '', keepPrevious: true, isCostly: true, isDecidedOn: true },
  );
  const goTo = useGoTo();
  const accept = async (api: Client): Promise<AcceptedSuggestion> =>
    (await api.suggestions[':id'].accept.$post({ param, json: rule ?? {} })).json();
  const openProposal = useOpenProposal(discard);
  const queue = useAction(
    async (api) => replyOf((await accept(api)).proposal),
    (proposal) => proposal && openProposal(proposal),
  );
  const apply = useAction(async (api) => {
    const undo = await undoOfSetting(api, suggestion);
    const { proposal, config } = await accept(api);
    const applied = proposal && (await applyNow(api, proposal));
    discard();
    if (!applied) onDone({ summary: `${config?.summary} in \`${config?.path}\`.`, undo });
    else if (!applied.isApplied) goTo(proposalPath(applied.id));
    else
      onDone({
        summary: `Changed \`${proposal.ctx_path}\`.`,
        proposal: applied.id,
        undo: async () => {
          await takeBack(api, [applied.id]);
          await api.suggestions[':id'].restore.$post({ param });
        },
      });
    return replyOf(null);
  });

  const isShown =
    preview.isSuccess &&
    !preview.isPlaceholderData &&
    text === (rule?.text.trim() ?? '') &&
    path === (rule?.path ?? '');
  const hasText = !rule || text !== '';
  const isReady = isShown && !apply.isPending && !queue.isPending;
  return (
    <ChangeDialog
      title={title}
      onClose={onClose}
      diff={hasText ? preview.data?.diff : undefined}
      isLoading={hasText && !isShown && !preview.isError}
      buttons={
        <>
          <Button variant="primary" disabled={!isReady} onClick={() => apply.mutate()}>
            {action.type === 'set_on_break' ? 'Block' : 'Apply'}
          </Button>
          {'ctx_path' in action && (
            <Button disabled={!isReady} onClick={() => queue.mutate()}>
              Propose for review
            </Button>
          )}
          {action.type === 'set_on_break' &&
            facts.map((fact) => (
              <Button key={fact.key} onClick={() => goTo(`${rulePath(fact)}&edit=${encodeURIComponent(fact.key)}`)}>
                Reword instead
              </Button>
            ))}
          <Button onClick={onClose}>Close</Button>
        </>
      }
    >
      <Evidence suggestion={suggestion} />
      {rule && (
        <>
          <Field label="The rule">
            {(field) => (
              <TextArea
                id={field}
                rows={2}
                value={rule.text}
                onChange={(event) => saveRule({ ...rule, text: event.target.value })}
              />
            )}
          </Field>
          <Field label="File">
            {(field) => (
              <Input
                id={field}
                value={rule.path}
                onChange={(event) => saveRule({ ...rule, path: event.target.value })}
              />
            )}
          </Field>
        </>
      )}
      <ErrorNotice error={apply.error ?? queue.error ?? (apply.isIdle ? preview.error : null)} />
      <NotQueued result={queue.data ?? undefined} />
    </ChangeDialog>
  );
}
