import type { ReactNode } from 'react';
import type { Suggestion } from '#shared/suggestions';
import { SuggestionButton } from '../../domain/change/open-suggestion';
import { count, percent, plural } from '../../ui/format';
import { Prose } from '../../ui/prose';

/** Under the heading of a section that could load only with its files. */
export function MoveCard({ suggestion, fileTokens }: { suggestion: Suggestion; fileTokens: number }): ReactNode {
  const { tokens = 0, came_up = 0, in_time = 0, sessions } = suggestion.counts;
  const [first, ...others] = suggestion.loaded_with;
  const where = `\`${first}\`${others.length > 0 ? ` and ${plural(others.length, 'other place')}` : ''}`;
  const text = `This section is ${percent(tokens / fileTokens)} of the file, and came up in ${count(came_up)} of ${plural(sessions, 'session')}. Loaded only with ${where}, it would have reached ${in_time === came_up ? 'all ' : ''}${count(in_time)} in time.`;
  return (
    <div
      role="note"
      className="border-accent/30 bg-accent-soft/40 my-1 flex flex-wrap items-center gap-x-4 gap-y-2 rounded-lg border px-3 py-2"
    >
      <p className="min-w-0 flex-1 basis-56">
        <Prose text={text} />
      </p>
      <SuggestionButton suggestion={suggestion}>Move it…</SuggestionButton>
    </div>
  );
}
