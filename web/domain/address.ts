import { useEffect, useEffectEvent, useState } from 'react';
import { useLocation, useNavigate, useSearchParams } from 'react-router';
import { useDebounced } from '../ui/debounce';
import { useDraft } from './draft';

type Changes = Record<string, string | number>;

/** Selections and filters live in the address, so that reload, back and a pasted link all work. */
export function useAddress(): [read: (name: string) => string, change: (changes: Changes, replace?: boolean) => void] {
  const [parameters] = useSearchParams();
  const navigate = useNavigate();
  const change = (changes: Changes, replace = false): void => {
    // From the address itself: two changes in one render must not undo each other.
    const next = new URLSearchParams(location.search);
    for (const [name, value] of Object.entries(changes)) {
      if (value === '' || value === 0) next.delete(name);
      else next.set(name, String(value));
    }
    const isSame = next.toString() === new URLSearchParams(location.search).toString();
    void navigate({ search: next.toString() }, { replace: replace || isSame, preventScrollReset: true });
  };
  return [(name) => parameters.get(name) ?? '', change];
}

/** Longer text is kept as a draft: a server refuses a very long address on reload. */
const MOST_IN_ADDRESS = 6000;

export interface TypedText {
  text: string;
  settled: string;
  setText: (text: string) => void;
}

function toAddress(value: string): string {
  return new URLSearchParams({ value }).toString().length > MOST_IN_ADDRESS ? '' : value;
}

/**
 * Text that follows the keyboard at once, and reaches the address and `settled` once typing pauses. A filter is gone
 * with its address. A field of a `form` comes back, unless the address fills in that form itself.
 */
export function useTypedText(name: string, form?: string[]): TypedText {
  const [read, change] = useAddress();
  const inAddress = read(name);
  const isBlank = form?.every((field) => read(field) === '') === true;
  const [kept, save] = useDraft(`${useLocation().pathname}.${name}`, '');
  const [text, show] = useState(inAddress || (isBlank || toAddress(kept) === '' ? kept : ''));
  const [seen, setSeen] = useState(inAddress);
  const settled = useDebounced(text);
  const keep = (value: string): void => save(form || toAddress(value) === '' ? value : '');

  if (inAddress !== seen) {
    setSeen(inAddress);
    if (inAddress !== toAddress(settled) && !isBlank) show(inAddress);
  }
  const publish = useEffectEvent(() => {
    if (text !== settled) return;
    keep(settled);
    if (toAddress(settled) !== inAddress) change({ [name]: toAddress(settled), offset: 0 }, true);
  });
  useEffect(() => publish(), [settled, isBlank]);
  const setText = (value: string): void => {
    show(value);
    keep(value);
  };
  return { text, settled, setText };
}
