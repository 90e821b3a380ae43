import { hc } from 'hono/client';
import type { Api } from '../../server/adapters/http/api';
import { withScope } from './scope';
import { authorization } from './token';

export type Client = ReturnType<typeof hc<Api>>;

export const OFFLINE = 'OFFLINE';

export class ApiError extends Error {
  readonly code: string;
  readonly hint: string | null;

  constructor({ code, message, hint }: { code: string; message: string; hint: string | null }) {
    super(message);
    this.code = code;
    this.hint = hint;
  }
}

/** The repository or the worktree in the address has been moved or removed, or was never served. */
export function isGone(error: unknown): boolean {
  return error instanceof ApiError && ['UNKNOWN_REPOSITORY', 'UNKNOWN_WORKTREE'].includes(error.code);
}

/** This tab can only reach a daemon on its own port. */
export function restartCommand(): string {
  return `ctxkit dashboard --port ${location.port || 80}`;
}

/** Throws an `ApiError` for anything but success. */
export async function request(url: string, scope: string, init: RequestInit = {}): Promise<Response> {
  const headers = { ...Object.fromEntries(new Headers(init.headers)), ...authorization() };
  const response = await fetch(withScope(url, scope), { ...init, headers }).catch(() => {
    throw new ApiError({
      code: OFFLINE,
      message: 'The daemon is not answering.',
      hint: `Start it again with \`${restartCommand()}\`.`,
    });
  });
  if (response.ok) return response;
  const fallback = { code: 'HTTP_ERROR', message: `The daemon answered ${response.status}.`, hint: null };
  const body: { error?: typeof fallback } = await response.json().catch(() => ({}));
  throw new ApiError(body.error ?? fallback);
}

export function clientFor(scope: string): Client {
  return hc<Api>('/api/v1', {
    fetch: (url: RequestInfo | URL, init?: RequestInit) =>
      request(url instanceof Request ? url.url : url.toString(), scope, init),
  });
}
