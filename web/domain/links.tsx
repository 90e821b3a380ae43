import type { ReactNode } from 'react';
import { Link, Navigate, useLocation, useNavigate, type LinkProps } from 'react-router';
import { useScope, withScope } from '../api/scope';

/** On these pages `agent` says whose settings apply, and is no filter. */
const HAS_OWN_AGENT = /^\/(config|playground)\b/;

/** Makes an address that stays in the current repository, period, agent and person, unless the path names others. */
export function useHref(): (path: string) => string {
  const scope = useScope();
  const { pathname, search } = useLocation();
  return (path) => {
    const named = new URLSearchParams(path.split('?')[1]);
    const carried = [
      ...(named.has('days') || named.has('dates') ? [] : ['days', 'dates']),
      ...(HAS_OWN_AGENT.test(pathname) || HAS_OWN_AGENT.test(path) ? [] : ['agent']),
      'person',
    ];
    const kept = [...new URLSearchParams(search)].filter(([name]) => carried.includes(name) && !named.has(name));
    return withScope(withScope(path, new URLSearchParams(kept).toString()), scope);
  };
}

export function AppLink({ to, ...rest }: Omit<LinkProps, 'to'> & { to: string }): ReactNode {
  return <Link to={useHref()(to)} {...rest} />;
}

/** Leaves out what is empty. */
export function pathWith(path: string, settings: Record<string, string>): string {
  return withScope(path, new URLSearchParams(Object.entries(settings).filter(([, value]) => value !== '')).toString());
}

export function factPath(key: string): string {
  return `/facts/${encodeURIComponent(key)}`;
}

export function rulesPath(source: string): string {
  return `/rules?source=${encodeURIComponent(source)}`;
}

export function rulePath({ source, key }: { source: string; key: string }): string {
  return `${rulesPath(source)}&rule=${encodeURIComponent(key)}`;
}

export function receiptPath(id: string): string {
  return `/receipts/${encodeURIComponent(id)}`;
}

export function sessionPath(id: string, event?: string): string {
  return `/sessions/${encodeURIComponent(id)}${event ? `?event=${encodeURIComponent(event)}` : ''}`;
}

export function proposalPath(id: string): string {
  return `/proposals/${encodeURIComponent(id)}`;
}

export function conflictPath(id: string): string {
  return `/conflicts/${encodeURIComponent(id)}`;
}

export function timelinePath(path: string, revision?: string | null): string {
  const open = revision ? `&revision=${encodeURIComponent(`${path}@${revision}`)}` : '';
  return `/timeline?path=${encodeURIComponent(path)}${open}`;
}

export function useGoTo(): (path: string) => void {
  const navigate = useNavigate();
  const hrefOf = useHref();
  return (path) => void navigate(hrefOf(path));
}

export function Redirect({ to }: { to: string }): ReactNode {
  return <Navigate replace to={useHref()(to)} />;
}

export function playgroundPath(settings: Record<string, string>): string {
  return pathWith('/playground', settings);
}

/** The Map, open at what an agent gets with this file. */
export function effectivePath(file: string): string {
  const picked = file.split('/').slice(0, -1).join('/');
  return `/map?${new URLSearchParams({ picked, tab: 'effective', for: file }).toString()}`;
}

export function settingPath(key: string): string {
  return `/config?find=${encodeURIComponent(key)}`;
}
