import { Suspense, useState, type ReactNode } from 'react';
import { Outlet, ScrollRestoration, useLocation } from 'react-router';
import { ApiError } from '../api/client';
import { useLiveUpdates } from '../api/live';
import { useApi } from '../api/queries';
import { useScope } from '../api/scope';
import { CrumbSlot } from '../domain/page';
import { classes } from '../ui/classes';
import { focusRow, useKeys } from '../ui/keys';
import { Code } from '../ui/prose';
import { Loading, Notice } from '../ui/states';
import { SignIn } from './dead-ends';
import { useCurrentRepository } from './repository-switcher';
// Not lazy: letters typed while it loaded would reach the page as shortcuts.
import { SearchDialog } from './search-dialog';
import { Sidebar } from './sidebar';
import { TopBar } from './top-bar';

export function Shell(): ReactNode {
  const { key: visit } = useLocation();
  const scope = useScope();
  const connection = useLiveUpdates();
  const repositories = useApi(['repos'], (api) => api.repos.$get());
  const repository = useCurrentRepository(repositories.data);
  const [crumbSlot, setCrumbSlot] = useState<HTMLElement | null>(null);
  const [isSearching, setSearching] = useState(false);
  // Tied to one visit, so that following a link closes the menu.
  const [menuVisit, setMenuVisit] = useState<string | null>(null);
  const isMenuOpen = menuVisit === visit;
  useKeys({ 'mod+k': () => setSearching(true), '/': () => setSearching(true) });
  useKeys({ j: () => focusRow(1), k: () => focusRow(-1) }, { repeats: true });

  if (repositories.error instanceof ApiError && repositories.error.code === 'UNAUTHORIZED') return <SignIn />;
  return (
    <div className="md:pl-50">
      <div
        className={classes(
          'bg-page fixed bottom-0 left-0 z-20 w-50 border-r max-md:top-12 max-md:shadow-xl md:top-0',
          !isMenuOpen && 'max-md:hidden',
        )}
      >
        <Sidebar repositories={repositories.data} />
      </div>
      <TopBar
        connection={connection}
        isDemo={repository?.demo === true}
        isMenuOpen={isMenuOpen}
        onMenu={() => setMenuVisit(isMenuOpen ? null : visit)}
        onSearch={() => setSearching(true)}
        onCrumbSlot={setCrumbSlot}
      />
      <main className="p-3 pb-10 md:p-5">
        {connection === 'offline' && repository && (
          <div className="mb-3.5">
            <Notice tone="warn">
              The daemon is not answering, so this page may be out of date. It catches up once you run{' '}
              <Code>ctxkit dashboard</Code>.
            </Notice>
          </div>
        )}
        <CrumbSlot value={crumbSlot}>
          <Suspense key={scope} fallback={<Loading />}>
            <Outlet context={connection} />
          </Suspense>
        </CrumbSlot>
      </main>
      {isSearching && <SearchDialog onClose={() => setSearching(false)} />}
      <ScrollRestoration />
    </div>
  );
}
