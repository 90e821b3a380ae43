import type { ReactNode } from 'react';
import { Link, type LinkProps } from 'react-router';
import { useScope, withScope } from '../api/scope';

/** A link that stays in the current repository. */
export function AppLink({ to, ...rest }: Omit<LinkProps, 'to'> & { to: string }): ReactNode {
  return <Link to={withScope(to, useScope())} {...rest} />;
}

export function factPath(key: string): string {
  return `/facts/${encodeURIComponent(key)}`;
}

export function receiptPath(id: string): string {
  return `/receipts/${encodeURIComponent(id)}`;
}

export function sessionPath(id: string): string {
  return `/receipts?session=${encodeURIComponent(id)}`;
}

export function playgroundPath(settings: Record<string, string>): string {
  return `/playground?${new URLSearchParams(Object.entries(settings).filter(([, value]) => value !== '')).toString()}`;
}
