import { logHookProblem } from '#features/observe/agents/hook-log';
import { homeForHook, hookWorkspace } from '#features/observe/agents/hook-workspace';
import { respond, type Opener } from '#features/observe/agents/respond';
import { removeVoidSigns, signFolder, Signs } from '#features/observe/agents/warm-signs';
import { textField, type Payload } from '#hosts/payload';
import { findHost } from '#hosts/registry';
import { keepYoungHeapSmall, limitHeapGrowth } from '#platform/engine';
import { messageOf } from '#platform/errors';
import { uptime } from '#platform/time';
import { HOOK_LIMITS } from '#shared/limits/hooks';
import { OpenWorkspaces } from './open-workspaces';

/** Each subagent may work in a worktree of its own, whose open databases would add up. */
const MOST_KEPT_OPEN = 3;

/** Answers a host's tool events in the MCP server, which saves each of them the start of a process. */
export class WarmHooks {
  private readonly signs = new Signs();
  private readonly workspaces = new OpenWorkspaces((repository) => {
    // The heap would otherwise grow by a hundred megabytes in every session.
    keepYoungHeapSmall();
    limitHeapGrowth(20);
    return hookWorkspace(repository, () => uptime() + HOOK_LIMITS.indexMs);
  });
  private readonly open: Opener = (host, event, deadline) => this.workspaces.open(homeForHook(host, event, deadline));
  private underWay = 0;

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
      if (--this.underWay === 0) this.workspaces.close(MOST_KEPT_OPEN);
    }
  }

  close(): void {
    // Signs that are left tell the next hook that an event may be missing.
    if (this.underWay === 0) this.signs.takeDown();
    this.workspaces.close();
  }
}
