import { Command } from 'cmdk';
import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import { useGoTo } from '../domain/links';
import { ErrorNotice } from '../domain/page';
import { Dialog } from '../ui/dialog';
import { useResults } from './search-results';

const LABEL = 'Search facts, files, work, settings and sessions';

export function SearchDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [typed, setTyped] = useState('');
  const [chosen, setChosen] = useState('');
  // Enter was pressed before the results came. It opens the first of them.
  const [isAwaited, setAwaited] = useState(false);
  const found = useResults(typed.trim());
  const groups = found.groups.filter(([, results]) => results.length > 0);
  const targets = groups.flatMap(([, results]) => results.flatMap(({ to, isStale }) => (isStale ? [] : to)));
  const goTo = useGoTo();
  const open = (to: string): void => {
    onClose();
    goTo(to);
  };
  const openFirst = useEffectEvent(() => targets[0] !== undefined && open(targets[0]));
  useEffect(() => {
    if (isAwaited && found.isCurrent) openFirst();
  }, [isAwaited, found.isCurrent]);
  const type = (text: string): void => {
    setTyped(text);
    setChosen('');
    setAwaited(false);
  };
  return (
    <Dialog label="Search" onClose={onClose}>
      <Command
        label={LABEL}
        shouldFilter={false}
        loop
        value={targets.includes(chosen) ? chosen : (targets[0] ?? '')}
        onValueChange={setChosen}
      >
        <Command.Input
          value={typed}
          onValueChange={type}
          onKeyDown={({ key, nativeEvent }) => {
            if (key === 'Enter' && !nativeEvent.isComposing && targets.length === 0) setAwaited(!found.isCurrent);
          }}
          maxLength={500}
          placeholder={LABEL}
          className="h-12 w-full border-b px-4 text-[0.9375rem] outline-none"
        />
        <Command.List className="max-h-[60vh] overflow-y-auto p-1.5">
          {groups.map(([heading, results]) => (
            <Command.Group
              key={heading}
              heading={<span className="text-muted block px-2.5 pt-2 pb-1 text-xs font-medium">{heading}</span>}
            >
              {results.map(({ to, text, detail, isStale }) => (
                <Command.Item
                  key={to}
                  value={to}
                  disabled={isStale}
                  onSelect={() => open(to)}
                  className="aria-selected:bg-accent-soft aria-disabled:text-muted flex cursor-pointer items-baseline gap-4 rounded-lg px-2.5 py-2"
                >
                  <span className="min-w-0 flex-1 truncate">{text}</span>
                  <span className="text-muted max-w-2/5 truncate font-mono text-xs">{detail}</span>
                </Command.Item>
              ))}
            </Command.Group>
          ))}
        </Command.List>
        <ErrorNotice error={found.error} />
      </Command>
    </Dialog>
  );
}
