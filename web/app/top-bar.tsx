import { Menu, Search } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ChosenCheckout } from '#shared/server';
import type { Connection } from '../api/live';
import { LastSync } from '../domain/team';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { keyLabel } from '../ui/keys';

const CONNECTIONS: Record<Connection, ReactNode> = {
  connecting: <Badge>Connecting</Badge>,
  live: (
    <Badge tone="good" icon={<span className="size-1.5 rounded-full bg-current" />}>
      Live
    </Badge>
  ),
  offline: <Badge tone="bad">Offline</Badge>,
  gone: <Badge tone="bad">Not found</Badge>,
};

interface TopBarProps {
  connection: Connection;
  checkout: ChosenCheckout | undefined;
  isMenuOpen: boolean;
  onMenu: () => void;
  onSearch: () => void;
  onCrumbSlot: (slot: HTMLElement | null) => void;
}

export function TopBar({ connection, checkout, isMenuOpen, onMenu, onSearch, onCrumbSlot }: TopBarProps): ReactNode {
  return (
    <header className="bg-page sticky top-0 z-10 flex h-12 items-center gap-2 border-b px-3 md:gap-3 md:px-5">
      <Button variant="icon" aria-label="Menu" aria-expanded={isMenuOpen} onClick={onMenu} className="md:hidden">
        <Menu />
      </Button>
      <div className="min-w-0 flex-1">
        <p className="text-muted truncate text-xs md:hidden">{checkout?.name}</p>
        <div ref={onCrumbSlot} className="flex items-center gap-2" />
      </div>
      {checkout && <LastSync />}
      {checkout?.demo && (
        <Badge tone="accent" title="A sample repository with scripted agents. Run `ctxkit dashboard` in your own.">
          Demo data
        </Badge>
      )}
      <button
        type="button"
        aria-label="Search"
        onClick={onSearch}
        className="bg-card text-muted hover:bg-hover flex h-7.5 items-center gap-2 rounded-lg border px-2 xl:w-48"
      >
        <Search className="size-3.5" />
        <span className="flex-1 text-left max-xl:hidden">Search</span>
        <kbd className="font-sans text-xs max-xl:hidden">{keyLabel('mod+K')}</kbd>
      </button>
      <output aria-label="Connection" className="flex">
        {CONNECTIONS[connection]}
      </output>
    </header>
  );
}
