import { isAbsolute } from 'node:path';
import * as z from 'zod/mini';
import { hostSessionIds, namedSession } from '#features/observe/sessions/current';
import { startSession } from '#features/observe/sessions/sessions';
import { HOSTS } from '#hosts/registry';
import { closeSession, isOpen, sessionAfter } from '#memory/ledger/sessions';
import { holderOf, type Table } from '#memory/ledger/short-ids';
import { Workspace } from '#memory/workspace';
import { rememberRepository } from '#memory/workspace/known-repositories';
import { syncInBackground } from '#memory/workspace/membership';
import { projectAt } from '#memory/workspace/project';
import { parseInput } from '#platform/input';
import { name, path } from '#shared/fields';
import { OpenWorkspaces } from './open-workspaces';
import type { Call } from './tool';

const placeInput = z.object({ repo_root: z.optional(path), cwd: z.optional(path) });
const sessionInput = z.object({ session: z.optional(name) });

/** What one client has open: its repositories, and a session in each of those where it brought none. */
export class Connection {
  /** As the client calls itself. */
  private readonly clientName: () => string;
  private readonly workspaces = new OpenWorkspaces((repository) => {
    rememberRepository(repository);
    return new Workspace(repository);
  });
  private readonly ownSessions = new Map<Workspace, string>();

  constructor(clientName: () => string) {
    this.clientName = clientName;
  }

  private workspaceFor(args: Call['args']): Workspace {
    const { repo_root: root, cwd } = parseInput(placeInput, args);
    return this.workspaces.open(projectAt(root ?? (cwd && isAbsolute(cwd) ? cwd : '.')));
  }

  private workspaceHolding(args: Call['args'], table: Table, id: string): Workspace {
    const isNamed = args.cwd !== undefined || args.repo_root !== undefined;
    return (isNamed ? undefined : holderOf(this.workspaces.all, table, id)) ?? this.workspaceFor(args);
  }

  private agent(): string {
    const client = this.clientName();
    return (
      HOSTS.find((host) => client.toLowerCase().startsWith(host.name))?.name ?? name.safeParse(client).data ?? 'mcp'
    );
  }

  private sessionIn(workspace: Workspace, args: Call['args'], hostSession: unknown): string {
    const { session } = parseInput(sessionInput, args);
    if (session !== undefined) return session;
    // Hooks and `ctxkit run` have opened the agent's session already, and calls belong on its timeline.
    const current = [
      hostSession,
      namedSession(process.env),
      ...hostSessionIds(process.env).map((id) => sessionAfter(workspace.ledger, id)),
      this.ownSessions.get(workspace),
    ]
      .filter((id) => typeof id === 'string')
      .find((id) => isOpen(workspace.ledger, id));
    if (current !== undefined) return current;
    const { id } = startSession(workspace, { agent_id: this.agent() });
    this.ownSessions.set(workspace, id);
    return id;
  }

  /** `hostSession` is the id that some hosts send with each call. */
  callWith(args: Call['args'], hostSession: unknown): Call {
    return {
      args,
      workspace: () => this.workspaceFor(args),
      workspaceHolding: (table, id) => this.workspaceHolding(args, table, id),
      session: (workspace) => this.sessionIn(workspace, args, hostSession),
    };
  }

  close(): void {
    for (const workspace of this.workspaces.all) {
      const id = this.ownSessions.get(workspace);
      if (id === undefined) continue;
      try {
        closeSession(workspace.ledger, id);
        syncInBackground(workspace.repository);
      } catch {
        // It then closes as any abandoned session does.
      }
    }
    this.ownSessions.clear();
    this.workspaces.close();
  }
}
