import { useId, type KeyboardEvent, type ReactNode } from 'react';
import { classes } from './classes';

export interface Tab {
  id: string;
  label: string;
  count?: number;
  content: ReactNode;
}

interface TabsProps {
  label: string;
  tabs: Tab[];
  /** An unknown id selects the first tab. */
  selected: string;
  onSelect: (id: string) => void;
  /** Outside a card, the tabs start at the page's margin. */
  isFlush?: boolean;
}

export function Tabs({ label, tabs, selected, onSelect, isFlush }: TabsProps): ReactNode {
  const prefix = useId();
  const position = Math.max(
    0,
    tabs.findIndex(({ id }) => id === selected),
  );

  function moveWithArrows(event: KeyboardEvent): void {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    const next = step === undefined ? undefined : tabs.at((position + step) % tabs.length);
    if (!next) return;
    onSelect(next.id);
    document.getElementById(`${prefix}${next.id}`)?.focus();
  }

  return (
    <>
      <div
        role="tablist"
        aria-label={label}
        className={classes('flex gap-x-4.5 flex-wrap border-b', !isFlush && 'px-4')}
      >
        {tabs.map((tab, index) => (
          <button
            key={tab.id}
            id={`${prefix}${tab.id}`}
            type="button"
            role="tab"
            aria-selected={index === position}
            tabIndex={index === position ? 0 : -1}
            onClick={() => onSelect(tab.id)}
            onKeyDown={moveWithArrows}
            className="text-muted hover:text-ink aria-selected:border-accent aria-selected:text-ink border-b-2 border-transparent py-2 whitespace-nowrap aria-selected:font-semibold"
          >
            {tab.label} {tab.count?.toLocaleString('en-US')}
          </button>
        ))}
      </div>
      <div role="tabpanel" aria-labelledby={`${prefix}${tabs[position]?.id}`}>
        {tabs[position]?.content}
      </div>
    </>
  );
}
