import { useId, type ReactNode } from 'react';
import type { OnBreak } from '#shared/checks';
import type { Rule } from '#shared/rules';
import { useAction } from '../../api/queries';
import { ErrorNotice } from '../../domain/page';
import { Button } from '../../ui/button';
import { count, plural } from '../../ui/format';
import { BlockedAttempts } from './breaks';

const CHOICES: [choice: OnBreak, label: string, effect: string][] = [
  ['record', 'Record', 'It is shown here, and the agent is told nothing.'],
  ['remind', 'Remind', 'An agent with ctxkit’s hooks is told once what it broke.'],
  ['block', 'Block', 'With ctxkit’s hooks, the call is refused. What is due at the end of a turn is asked for once.'],
];

function remindersOf({ reminded, repaired }: Rule): string {
  if (repaired === null) return `${plural(reminded, 'reminder')} reached an agent.`;
  return `The agent put it right after ${count(repaired)} of ${plural(reminded, 'reminder')}.`;
}

/** What a break does, and what has come of that. */
export function WhenBroken({ rule }: { rule: Rule }): ReactNode {
  const { key, check, reminded, blocked } = rule;
  const id = useId();
  const set = useAction((api, on_break: OnBreak) => api.rules['on-break'].$post({ json: { key, on_break } }));
  const chosen = check?.on_break ?? 'remind';
  return (
    <div className="flex flex-col gap-1.5 border-t px-4 py-3">
      <fieldset aria-labelledby={id} className="flex flex-wrap items-center gap-2">
        <h3 id={id} className="mr-auto">
          When it is broken
        </h3>
        {CHOICES.map(([choice, label]) => (
          <Button
            key={choice}
            aria-pressed={choice === chosen}
            onClick={() => choice !== chosen && !set.isPending && set.mutate(choice)}
          >
            {label}
          </Button>
        ))}
      </fieldset>
      <output className="text-muted">{CHOICES.find(([choice]) => choice === chosen)?.[2]}</output>
      <ErrorNotice error={set.error} />
      {reminded > 0 && <p>{remindersOf(rule)}</p>}
      {blocked > 0 && (
        <details>
          <summary className="py-0.5">{plural(blocked, 'attempt')} blocked, which broke nothing</summary>
          <div className="-mx-4 mt-1.5 -mb-3 border-t">
            <BlockedAttempts rule={rule} />
          </div>
        </details>
      )}
    </div>
  );
}
