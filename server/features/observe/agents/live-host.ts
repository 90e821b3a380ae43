import { join } from 'node:path';
import type { Host } from '#hosts/host';
import { findHost } from '#hosts/registry';
import { lineageOf } from '#platform/repo-path';
import type { Entry } from './entry';

/** An entry's host, as its settings have it for a session that began in `start`. Those of a past session are unknown. */
export function configuredHost({ origin, agent, root, transcript }: Entry, start: () => string): Host | undefined {
  const host = origin === 'api' ? undefined : findHost(agent);
  if (origin !== 'hook' || !host?.rules.configured) return host;
  const folders = lineageOf(start())
    .reverse()
    .map((folder) => join(root, folder));
  return { ...host, rules: { ...host.rules, ...host.rules.configured({ folders, transcript }) } };
}
