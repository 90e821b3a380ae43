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

/** Text that follows the keyboard at once, and reaches the address and `settled` once typing pauses. */
export function useTypedText(name: string): TypedText {
  const [read, change] = useAddress();
  const inAddress = read(name);
  const [longText, keepLongText] = useDraft(`${useLocation().pathname}.${name}`, '');
  const [text, setText] = useState(inAddress || longText);
  const [seen, setSeen] = useState(inAddress);
  const settled = useDebounced(text);
  const toAddress = (value: string): string =>
    new URLSearchParams({ value }).toString().length > MOST_IN_ADDRESS ? '' : value;

  if (inAddress !== seen) {
    setSeen(inAddress);
    if (inAddress !== toAddress(settled)) setText(inAddress);
  }
  const publish = useEffectEvent((value: string) => {
    keepLongText(toAddress(value) === '' ? value : '');
    if (toAddress(value) !== inAddress) change({ [name]: toAddress(value), offset: 0 }, true);
  });
  useEffect(() => publish(settled), [settled]);
  return { text, settled, setText };
}
