import { setFlagsFromString } from 'node:v8';
import { logHookProblem } from '#features/observe/agents/hook-log';
import { homeForHook, hookWorkspace } from '#features/observe/agents/hook-workspace';
import { respond, type Opener } from '#features/observe/agents/respond';
import { removeVoidSigns, signFolder, Signs } from '#features/observe/agents/warm-signs';
import { textField, type Payload } from '#hosts/payload';
import { findHost } from '#hosts/registry';
import type { Workspace } from '#memory/workspace';
import { messageOf } from '#platform/errors';
import { uptime } from '#platform/time';
import { HOOK_LIMITS } from '#shared/limits/hooks';

/** Each subagent may work in a worktree of its own, whose open databases would add up. */
const MOST_KEPT_OPEN = 3;

/** Each event leaves only garbage, for which V8 would let the heap grow by a hundred megabytes in every session. */
function keepHeapSmall(): void {
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--heap-growing-percent=20');
}

/** Answers a host's tool events in the MCP server, which saves each of them the start of a process. */
export class WarmHooks {
  private readonly signs = new Signs();
  /** By their root, the last used last. */
  private readonly workspaces = new Map<string, Workspace>();
  private underWay = 0;

  private readonly open: Opener = (host, event, deadline) => {
    if (this.workspaces.size === 0) keepHeapSmall();
    const repository = homeForHook(host, event, deadline);
    const known = this.workspaces.get(repository.root);
    // After `git init`, or as a new worktree, the folder has its state elsewhere.
    const isSame = known !== undefined && known.repository.git?.dir === repository.git?.dir;
    if (!isSame) known?.close();
    const workspace = isSame ? known : hookWorkspace(repository, () => uptime() + HOOK_LIMITS.indexMs);
    this.workspaces.delete(repository.root);
    this.workspaces.set(repository.root, workspace);
    return workspace;
  };

  private closeLeastUsed(): void {
    for (const [root, workspace] of [...this.workspaces].slice(0, -MOST_KEPT_OPEN)) {
      workspace.close();
      this.workspaces.delete(root);
    }
  }

  private async respondTo(args: Payload, meta: Payload): Promise<string> {
    const host = findHost(textField(args, 'host') ?? undefined);
    const [warm, event] = [host?.install.warm, textField(args, 'hook_event_name') ?? ''];
    if (!host || !warm || !Object.hasOwn(warm.fields, event)) return '';
    const text = JSON.stringify({ [warm.key]: args[warm.key], ...warm.payloadOf(args, meta) });
    const folder = signFolder(warm.key, text);
    const hasMissed = folder !== null && removeVoidSigns(folder);
    if (folder === null || !this.signs.putUp(folder, event)) return '';
    const input = { text, bytes: Buffer.byteLength(text), hasMissed };
    return (await respond(host, input, this.open, uptime() + HOOK_LIMITS.indexMs))?.output ?? '';
  }

  /** What a hook's process would print. It never throws. */
  async answer(args: Payload, meta: Payload): Promise<string> {
    this.underWay++;
    try {
      return await this.respondTo(args, meta);
    } catch (error) {
      logHookProblem(null, `mcp: ${messageOf(error)}`);
      return '';
    } finally {
      if (--this.underWay === 0) this.closeLeastUsed();
    }
  }

  close(): void {
    // Signs that are left tell the next hook that an event may be missing.
    if (this.underWay === 0) this.signs.takeDown();
    for (const workspace of this.workspaces.values()) workspace.close();
  }
}
