import { Suspense, useState, type ReactNode } from 'react';
import { Navigate, Outlet, ScrollRestoration, useLocation } from 'react-router';
import type { ChosenCheckout } from '#shared/server';
import { useCheckout } from '../api/checkout';
import { ApiError, isGone, restartCommand } from '../api/client';
import { useLiveUpdates } from '../api/live';
import { scopeOf, useScope } from '../api/scope';
import { CrumbSlot, Loaded } from '../domain/page';
import { classes } from '../ui/classes';
import { focusRow, useKeys } from '../ui/keys';
import { Code } from '../ui/prose';
import { Loading, Notice } from '../ui/states';
import { Gone, SignIn } from './dead-ends';
import { SearchDialog } from './search-dialog';
import { Sidebar } from './sidebar';
import { TopBar } from './top-bar';
// Not lazy: letters typed while it loaded would reach the page as shortcuts.

/** An address without a repository means the daemon's own, which is another after a restart elsewhere. So it is given one. */
function NameRepository({ checkout: { id, worktree } }: { checkout: ChosenCheckout }): ReactNode {
  const search = new URLSearchParams(useLocation().search);
  for (const [name, value] of new URLSearchParams(scopeOf(id, worktree.id))) search.set(name, value);
  return <Navigate replace to={{ search: search.toString() }} />;
}

export function Shell(): ReactNode {
  const { key: visit } = useLocation();
  const scope = useScope();
  const connection = useLiveUpdates();
  const chosen = useCheckout();
  const [isNamed, hasGone] = [Boolean(new URLSearchParams(scope).get('repo')), isGone(chosen.error)];
  const checkout = isNamed && !hasGone ? chosen.data : undefined;
  const [crumbSlot, setCrumbSlot] = useState<HTMLElement | null>(null);
  const [isSearching, setSearching] = useState(false);
  // Tied to one visit, so that following a link closes the menu.
  const [menuVisit, setMenuVisit] = useState<string | null>(null);
  const isMenuOpen = menuVisit === visit;
  const closeMenu = (): void => setMenuVisit(null);
  useKeys({ 'mod+k': () => setSearching(true), '/': () => setSearching(true) });
  useKeys({ escape: isMenuOpen ? closeMenu : undefined });
  useKeys({ j: () => focusRow(1), k: () => focusRow(-1) }, { repeats: true });

  if (chosen.error instanceof ApiError && chosen.error.code === 'UNAUTHORIZED') return <SignIn />;
  return (
    <div className="md:pl-50">
      {isMenuOpen && (
        <button
          type="button"
          aria-label="Close the menu"
          onClick={closeMenu}
          className="fixed inset-0 top-12 z-20 bg-[#0006] md:hidden"
        />
      )}
      <div
        className={classes(
          'bg-page fixed bottom-0 left-0 z-20 w-50 border-r max-md:top-12 max-md:shadow-xl md:top-0',
          !isMenuOpen && 'max-md:hidden',
        )}
      >
        <Sidebar checkout={checkout} />
      </div>
      <TopBar
        // The page is live once its links are there.
        connection={connection === 'live' && !checkout ? 'connecting' : connection}
        checkout={checkout}
        isMenuOpen={isMenuOpen}
        onMenu={() => setMenuVisit(isMenuOpen ? null : visit)}
        onSearch={() => setSearching(true)}
        onCrumbSlot={setCrumbSlot}
      />
      <main className="p-3 pb-10 md:p-5">
        {connection === 'offline' && checkout && (
          <div className="mb-3.5">
            <Notice tone="warn">
              The daemon is not answering, so this page may be out of date. It catches up once you run{' '}
              <Code>{restartCommand()}</Code>.
            </Notice>
          </div>
        )}
        {hasGone && <Gone path={chosen.data?.worktree.path} />}
        {!isNamed && !hasGone && <Loaded query={chosen}>{(own) => <NameRepository checkout={own} />}</Loaded>}
        {/* A page that was open when its checkout went stays, with whatever was typed into it. */}
        {isNamed && (!hasGone || chosen.data) && (
          <CrumbSlot value={crumbSlot}>
            <Suspense key={scope} fallback={<Loading />}>
              <Outlet context={connection} />
            </Suspense>
          </CrumbSlot>
        )}
      </main>
      {isSearching && <SearchDialog onClose={() => setSearching(false)} />}
      <ScrollRestoration />
    </div>
  );
}
