import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentEvent } from '#hosts/events';
import type { Host } from '#hosts/host';
import type { Deadline } from '#memory/catalog/deadline';
import { LEDGER_FILE } from '#memory/ledger/open';
import { findSession } from '#memory/ledger/sessions';
import { Workspace } from '#memory/workspace';
import { homeOfSession } from '#memory/workspace/project';
import { stateFolder, type Repository } from '#memory/workspace/repository';
import { uptime } from '#platform/time';
import { logHookProblem } from './hook-log';

/** A refresh may wait for the catalog several times. */
const CATALOG_TIMEOUT_MS = 200;

/** A workspace that waits for other processes no longer than an agent can. */
export function hookWorkspace(repository: Repository, deadline: () => Deadline): Workspace {
  return new Workspace(repository, {
    lockTimeoutMs: CATALOG_TIMEOUT_MS,
    // Hooks that run at once queue for the ledger, so it gets all the time that can be spared.
    ledgerTimeoutMs: () => Math.round(Math.max(200, Math.min(1000, (deadline() ?? Infinity) - uptime()))),
    isHurried: deadline() !== undefined,
    onSetAside: (path) => logHookProblem(repository, `The ledger was damaged, and is kept as ${path}.`),
  });
}

/** The project that a hook's event belongs to. */
export function homeForHook(host: Host, event: AgentEvent, deadline: Deadline): Repository {
  const holdsSession = (outer: Repository): boolean => {
    if (!existsSync(join(stateFolder(outer, 'shared'), LEDGER_FILE))) return false;
    const workspace = hookWorkspace(outer, () => deadline);
    try {
      return findSession(workspace.ledger, event.session) !== undefined;
    } catch {
      return false;
    } finally {
      workspace.close();
    }
  };
  const began = host.variables.project && process.env[host.variables.project];
  return homeOfSession(event.cwd, began, holdsSession);
}

export function workspaceForHook(host: Host, event: AgentEvent, deadline?: Deadline): Workspace {
  return hookWorkspace(homeForHook(host, event, deadline), () => deadline);
}
