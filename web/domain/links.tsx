import type { ReactNode } from 'react';
import { Link, Navigate, useNavigate, type LinkProps } from 'react-router';
import { useScope, withScope } from '../api/scope';

/** A link that stays in the current repository. */
export function AppLink({ to, ...rest }: Omit<LinkProps, 'to'> & { to: string }): ReactNode {
  return <Link to={withScope(to, useScope())} {...rest} />;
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
  const scope = useScope();
  return (path) => void navigate(withScope(path, scope));
}

export function Redirect({ to }: { to: string }): ReactNode {
  return <Navigate replace to={withScope(to, useScope())} />;
}

export function playgroundPath(settings: Record<string, string>): string {
  return `/playground?${new URLSearchParams(Object.entries(settings).filter(([, value]) => value !== '')).toString()}`;
}

/** The Map, open at what an agent gets with this file. */
export function effectivePath(file: string): string {
  const picked = file.split('/').slice(0, -1).join('/');
  return `/map?${new URLSearchParams({ picked, tab: 'effective', for: file }).toString()}`;
}

export function settingPath(key: string): string {
  return `/config?find=${encodeURIComponent(key)}`;
}
