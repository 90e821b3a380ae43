import { timingSafeEqual } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';
import { CtxkitError } from '#platform/errors';
import { sha256 } from '#platform/ids';

/** The one route that needs no token. It must tell nothing about which repositories are served. */
export const OPEN_PATH = '/api/v1/health';

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/i;

const HEADERS = {
  'Content-Security-Policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'no-referrer',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Cache-Control': 'no-store',
};

/** A web page can reach loopback by its own name (DNS rebinding) or from its own origin. Both are refused. */
export const loopbackOnly: MiddlewareHandler = (c, next) => {
  for (const [name, value] of Object.entries(HEADERS)) c.header(name, value);
  const host = c.req.header('host') ?? new URL(c.req.url).host;
  const origin = c.req.header('origin');
  if (!LOOPBACK_HOST.test(host)) {
    throw new CtxkitError('forbidden', 'The Host header is not a loopback address.', {
      hint: 'Use 127.0.0.1 or localhost.',
    });
  }
  // A browser sends no Origin when another site loads a URL as an image, but it does say where the request is from.
  const isForeignFetch =
    /^(cross|same)-site$/.test(c.req.header('sec-fetch-site') ?? '') && c.req.path.startsWith('/api/');
  if (isForeignFetch || (origin !== undefined && origin !== `http://${host}`)) {
    throw new CtxkitError('forbidden', 'Requests from another origin are refused.');
  }
  return next();
};

export function requireToken(token: string | null): MiddlewareHandler {
  return (c, next) => {
    const given = /^Bearer (.+)$/i.exec(c.req.header('authorization') ?? '')?.[1] ?? '';
    if (token === null || c.req.path === OPEN_PATH) return next();
    if (timingSafeEqual(Buffer.from(sha256(given)), Buffer.from(sha256(token)))) return next();
    c.header('WWW-Authenticate', 'Bearer');
    throw new CtxkitError('unauthorized', given === '' ? 'The request has no token.' : 'The token is wrong.', {
      hint: '`ctxkit daemon status --json` shows the token. Send it as "Authorization: Bearer TOKEN".',
    });
  };
}
