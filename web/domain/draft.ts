import { useState } from 'react';
import { useScope } from '../api/scope';

/** State that outlives a reload or a change of page, so that typed text is never lost. Key the component by `name`. */
export function useDraft<Draft>(
  name: string,
  initial: Draft,
): [draft: Draft, save: (draft: Draft) => void, discard: () => void] {
  const key = `ctxkit.draft.${useScope()}.${name}`;
  const [draft, setDraft] = useState<Draft>(() => JSON.parse(sessionStorage.getItem(key) ?? 'null') ?? initial);
  const save = (next: Draft): void => {
    setDraft(next);
    try {
      sessionStorage.setItem(key, JSON.stringify(next));
    } catch {
      // Storage is full. The text is still in the page.
    }
  };
  const discard = (): void => {
    setDraft(initial);
    sessionStorage.removeItem(key);
  };
  return [draft, save, discard];
}
