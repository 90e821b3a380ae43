import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import type { Handler } from 'hono';
import { CtxkitError } from '#platform/errors';
import { packagePath } from '#platform/package';

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
};

/** The built dashboard. Every path that is not an asset is one of its pages. */
export const dashboardFiles: Handler = async (c) => {
  const isAsset = /^\/assets\/\w[\w.-]*$/.test(c.req.path);
  const name = isAsset ? c.req.path : 'index.html';
  const content = await readFile(packagePath('dist', 'web', name)).catch((error: unknown) => {
    throw new CtxkitError('not_found', `The dashboard has no file ${name}.`, { cause: error });
  });
  // An asset's name changes with its content.
  if (isAsset) c.header('Cache-Control', 'max-age=31536000, immutable');
  return c.body(new Uint8Array(content), 200, { 'Content-Type': TYPES[extname(name)] ?? 'application/octet-stream' });
};
