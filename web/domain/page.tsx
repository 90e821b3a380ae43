import type { UseQueryResult } from '@tanstack/react-query';
import { createContext, use, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { ApiError, isGone, OFFLINE } from '../api/client';
import { Button } from '../ui/button';
import { Card } from '../ui/card';
import { QUIET_LINK } from '../ui/link-styles';
import { Prose } from '../ui/prose';
import { Empty, Loading, Notice } from '../ui/states';
import { useIsWide } from '../ui/wide';
import { useAddress } from './address';
import { AppLink } from './links';
import { isForTerminal, Message } from './message';

/** The element in the top bar where a page puts its name. */
export const CrumbSlot = createContext<HTMLElement | null>(null);

interface PageProps {
  name: string;
  parent?: { label: string; to: string };
  /** Filters for the whole page. They stand in the top bar where that has room. */
  filters?: ReactNode;
  children: ReactNode;
}

export function Page({ name, parent, filters, children }: PageProps): ReactNode {
  const slot = use(CrumbSlot);
  const hasRoom = useIsWide();
  const crumbs = (
    <>
      {parent && (
        <span className="text-muted shrink-0">
          <AppLink to={parent.to} className={QUIET_LINK}>
            {parent.label}
          </AppLink>{' '}
          /
        </span>
      )}
      <span className="truncate font-semibold">{name}</span>
      {filters && hasRoom && <div className="ml-auto flex shrink-0 gap-2">{filters}</div>}
    </>
  );
  return (
    <div className="mx-auto flex max-w-[100rem] flex-col gap-3.5">
      <title>{`${name.slice(0, 80)} · ctxkit`}</title>
      {slot && createPortal(crumbs, slot)}
      {filters && !hasRoom && <div className="flex flex-wrap gap-2 empty:hidden">{filters}</div>}
      {children}
    </div>
  );
}

interface PageHeaderProps {
  title: ReactNode;
  subtitle?: ReactNode;
  /** Figures or controls, on the right. */
  children?: ReactNode;
}

export function PageHeader({ title, subtitle, children }: PageHeaderProps): ReactNode {
  return (
    <div className="flex flex-wrap items-end justify-between gap-x-10 gap-y-3">
      <div className="min-w-0 flex-1 basis-80">
        <h1 className="my-0.5 line-clamp-3 text-[1.1875rem] leading-7 font-bold tracking-tight wrap-anywhere">
          {title}
        </h1>
        {subtitle && <p className="text-muted wrap-anywhere">{subtitle}</p>}
      </div>
      {children}
    </div>
  );
}

/** An address may name someone who has left the team since. */
function isUnknownPerson(error: Error): boolean {
  return error instanceof ApiError && error.code === 'UNKNOWN_PERSON';
}

function ShowEveryone(): ReactNode {
  const [, change] = useAddress();
  return <Button onClick={() => change({ person: '', offset: 0 })}>Show everyone</Button>;
}

export function ErrorNotice({ error }: { error: Error | null }): ReactNode {
  const hint = error instanceof ApiError ? error.hint : null;
  return (
    error && (
      <Notice tone="bad">
        <Message text={error.message} /> {hint && !isForTerminal(hint) && <Prose text={hint} />}{' '}
        {isUnknownPerson(error) && <ShowEveryone />}
      </Notice>
    )
  );
}

/** Shows a query's data once it has some, and until then that it is loading, has failed or is offline. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}): ReactNode {
  const { data, error } = query;
  const isOffline = error instanceof ApiError && error.code === OFFLINE;
  if (data !== undefined) {
    return (
      <>
        {!isOffline && !isGone(error) && <ErrorNotice error={error} />}
        {children(data)}
      </>
    );
  }
  if (!error) return <Loading />;
  return (
    <Card>
      <h1 className="sr-only">{isOffline ? 'Offline' : 'This could not be loaded'}</h1>
      <Empty title={error.message}>
        {error instanceof ApiError && error.hint && <Prose text={error.hint} />}
        {isUnknownPerson(error) ? <ShowEveryone /> : <Button onClick={() => void query.refetch()}>Try again</Button>}
      </Empty>
    </Card>
  );
}
