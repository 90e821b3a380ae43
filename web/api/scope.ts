import { useSearchParams } from 'react-router';

const SCOPE_PARAMETERS = ['repo', 'worktree'];

/** The repository and worktree in the address, as a query string. Every request and link carries it. */
export function useScope(): string {
  const [parameters] = useSearchParams();
  return new URLSearchParams([...parameters].filter(([name]) => SCOPE_PARAMETERS.includes(name))).toString();
}

export function withScope(path: string, scope: string): string {
  return scope === '' ? path : `${path}${path.includes('?') ? '&' : '?'}${scope}`;
}

/** The part of an address that names this checkout. */
export function scopeOf(repo: string, worktree: string): string {
  return new URLSearchParams(worktree === 'main' ? { repo } : { repo, worktree }).toString();
}
