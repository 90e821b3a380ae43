import type { Host } from '#hosts/host';
import { pastEvents, type PastEvent } from '#memory/ledger/outcomes';
import { shellSteps } from '#platform/shell/line';
import type { Database } from '#platform/sqlite';
import type { CallRecord, CallStep } from '#shared/sessions';
import type { Action } from './action';

/** The type of a call's event until its outcome is known. */
export const STARTED = 'tool_start';

/** The exit codes of a line that was interrupted or killed, which leaves open how far it came. */
const STOPPED = [130, 137];
/** An MCP server's tool whose name says that it runs commands, of which the record has none. */
const RUNS_COMMANDS = /^mcp_.*(_|\b)(run|exec|execute|shell|terminal|command|lint|tests?|build|format)(_|\b)/i;

export interface PastAction {
  event: PastEvent;
  action: Action;
}

function inDoubt(steps: CallStep[]): CallStep[] {
  return steps.map((step) => ({ ...step, unsure: true }));
}

export function actionOfCall(call: CallRecord): Action {
  const { outcome, files, edited, worktree, is_cut: isCut, is_inferred: isInferred } = call;
  if (outcome === 'refused') return { kind: 'refused' };
  const steps = STOPPED.includes(call.exit_code ?? 0) ? inDoubt(call.steps) : call.steps;
  return { kind: 'call', outcome, steps, files, edited, worktree, isCut, isInferred };
}

/** A session's record as the actions that checks look back on. Each look reads only what has been added since the last. */
export class PastActions {
  private readonly ledger: Database;
  private readonly session: string;
  private readonly host: Host | undefined;
  private readonly known: PastAction[] = [];
  private lastRow = 0;
  /** Whether a subagent's calls have been seen since the main agent's last prompt. */
  private hasSubagentWorked = false;
  /** Those among them that have not finished. */
  private readonly atWork = new Set<string>();
  /** For each end of a turn, whether any was at work. */
  private readonly waits = new Map<string, boolean>();

  constructor(ledger: Database, session: string, host: Host | undefined) {
    this.ledger = ledger;
    this.session = session;
    this.host = host;
  }

  private delegates(tool: string | null): boolean {
    return this.host?.delegatingTools.includes(tool ?? '') ?? false;
  }

  private followSubagents({ kind, type, tool, subagent, call }: PastEvent): void {
    if (subagent === null) {
      if (kind === 'prompt') this.hasSubagentWorked = false;
      // Not every host reports a subagent's end, but the call that waited for it returns.
      if (kind === 'prompt' || (call && this.delegates(tool))) this.atWork.clear();
    } else if (call) {
      this.hasSubagentWorked = true;
      this.atWork.add(subagent);
    } else if (type === 'subagent_end') this.atWork.delete(subagent);
  }

  private actionOf({ id, kind, type, tool, subagent, text, call, loaded }: PastEvent): Action | null {
    if (kind === 'prompt' && subagent === null) return { kind, text };
    if (kind === 'gap') return { kind };
    if (type === 'turn_end') {
      this.waits.set(id, this.atWork.size > 0);
      return subagent === null && this.atWork.size === 0 ? { kind: type } : null;
    }
    if (kind === 'host_rules') return { kind: 'call', outcome: 'passed', steps: [], files: loaded, edited: [] };
    if (!call) return null;
    if (call.outcome === 'refused')
      return { kind: 'refused', commands: shellSteps(text ?? '').map(({ words }) => words) };
    if (this.delegates(tool)) return { kind: 'delegation', isRecorded: this.hasSubagentWorked };
    if (call.steps.length === 0 && RUNS_COMMANDS.test(tool ?? '')) return { kind: 'delegation', isRecorded: false };
    // It may have been refused, or be running still.
    if (type === STARTED) return actionOfCall({ ...call, edited: [], steps: inDoubt(call.steps) });
    return actionOfCall(call);
  }

  all(): PastAction[] {
    for (const event of pastEvents(this.ledger, this.session, this.lastRow)) {
      this.followSubagents(event);
      const action = this.actionOf(event);
      if (action) this.known.push({ event, action });
      this.lastRow = Math.max(this.lastRow, event.row);
    }
    return this.known;
  }

  /** An agent that stops to wait for a subagent in the background has not finished. The end that follows answers for both. */
  isWaitingAt(turnEnd: string): boolean {
    this.all();
    return this.waits.get(turnEnd) ?? this.atWork.size > 0;
  }

  before(event: string): Action[] {
    const all = this.all();
    const end = all.findLastIndex((past) => past.event.id === event);
    return all.slice(0, end === -1 ? all.length : end).map(({ action }) => action);
  }
}
