import { join, resolve } from 'node:path';
import type { RuleText, ToolCall } from '../events';
import { fieldOf, requiredName, textField, toolCall, type Payload } from '../payload';
import type { Conversation, Setting } from '../transcripts/conversation';
import type { RowReader } from '../transcripts/reader';
import { recordsIn, timeOf } from '../transcripts/rows';
import { failedCall, finishedCall, tools } from './events';
import { discoveredIn, systemPromptIn } from './reported-rules';

/** Its hooks give a call no id, so one is known again only by the name that they give its tool, and its input. */
const NAME_IN_HOOKS = new Map(
  Object.entries({
    Bash: ['bash', 'powershell'],
    Read: ['view'],
    Write: ['create'],
    Edit: ['edit', 'str_replace_editor', 'apply_patch'],
    Grep: ['grep', 'rg'],
    Glob: ['glob'],
    WebFetch: ['web_fetch'],
    WebSearch: ['web_search'],
    AskUserQuestion: ['ask_user'],
    TodoWrite: ['update_todo'],
    Agent: ['task'],
  }).flatMap(([inHooks, names]) => names.map((name) => [name, inHooks])),
);
const HOOK_GUIDANCE = /\n\nTool "[^"\n]+" \w+\. Additional guidance from [^]*$/;
const MOST_WAITING = 200;

/** A call whose result has not come yet. */
interface Waiting {
  call: ToolCall;
  setting: Setting;
  row: unknown;
  /** The subagent that it started. */
  subagent?: string;
}

class CopilotRows {
  private readonly conversation: Conversation;
  private readonly waiting = new Map<string, Waiting>();
  private readonly subagentNames = new Map<string, string>();
  private readonly startRules = new Map<string | null, RuleText[]>();
  /** Those that have come since the last call ended. */
  private readonly discovered: RuleText[] = [];
  private root: string | null = null;

  constructor(conversation: Conversation) {
    this.conversation = conversation;
    conversation.onEnd = (isSettled) => isSettled && this.giveUpWaiting();
  }

  read(row: Payload): void {
    const { conversation } = this;
    const { type, data, id } = row;
    this.moveTo(row);
    const { at } = conversation.setting;
    if (type === 'user.message') this.user(row);
    else if (type === 'assistant.message') this.assistant(data);
    else if (type === 'tool.execution_start') this.callStarted(row);
    else if (type === 'tool.execution_complete') this.callEnded(data);
    else if (type === 'subagent.started') this.subagentStarted(data);
    else if (type === 'abort') conversation.unsay();
    else if (type === 'session.shutdown') conversation.endTurn();
    else if (type === 'session.resume') this.resumed(id);
    else if (type === 'tool.user_requested') conversation.add({ type: 'gap', cause: 'user_command' }, [id, at]);
    else if (type === 'session.compaction_complete' && fieldOf(data, 'success') !== false) this.compacted(id);
    else this.system(row);
  }

  private compacted(row: unknown): void {
    const { conversation } = this;
    conversation.add({ type: 'compacted' }, [row, conversation.setting.at]);
    conversation.loaded(this.startRules.get(conversation.setting.subagent) ?? []);
  }

  private system(row: Payload): void {
    const { conversation } = this;
    const [{ cwd, subagent }, within, found] = [conversation.setting, systemPromptIn(row), discoveredIn(row)];
    if (found !== null) this.discovered.push({ path: resolve(this.root ?? cwd, found), text: null });
    if (within === null) return;
    const rules = [{ path: join(cwd, 'AGENTS.md'), text: null, isJoined: true, within }];
    this.startRules.set(subagent, rules);
    conversation.loadedAtStart(rules);
  }

  /** What a subagent's call brings is not written down. That is worked out, unless its start shows no rule file. */
  private rulesOfCall(subagent: string | null): RuleText[] | undefined {
    const [start] = this.startRules.get(subagent) ?? [];
    if (!start || (subagent !== null && start.within?.includes('<custom_instruction>'))) return undefined;
    return this.discovered.splice(0);
  }

  private moveTo({ type, data, timestamp, agentId }: Payload): void {
    const { at, cwd, branch } = this.conversation.setting;
    const isOpening = type === 'session.start' || type === 'session.resume';
    const place = isOpening ? fieldOf(data, 'context') : type === 'session.context_changed' ? data : undefined;
    this.root = textField(place, 'gitRoot') ?? this.root;
    this.conversation.setting = {
      at: timeOf(timestamp) ?? at,
      cwd: textField(place, 'cwd') ?? cwd,
      branch: textField(place, 'branch') ?? branch,
      // Before subagents had ids, their rows named only the call that started them.
      subagent: typeof agentId === 'string' ? agentId : textField(data, 'parentToolCallId'),
    };
  }

  private resumed(row: unknown): void {
    const { conversation } = this;
    conversation.endTurn();
    this.giveUpWaiting();
    conversation.add({ type: 'start', source: 'resume' }, [row, conversation.setting.at]);
  }

  private subagentStarted(data: unknown): void {
    const { subagent } = this.conversation.setting;
    if (subagent === null) return;
    this.subagentNames.set(subagent, textField(data, 'agentType') ?? textField(data, 'agentName') ?? 'subagent');
    const asking = this.waiting.get(textField(data, 'toolCallId') ?? '');
    if (asking) asking.subagent = subagent;
  }

  private user({ id, data }: Payload): void {
    const { conversation } = this;
    const [{ subagent, at }, text] = [conversation.setting, textField(data, 'content') ?? ''];
    // The host also speaks as the user: to hand over a skill, or to keep its autopilot going.
    if (textField(data, 'source')?.startsWith('skill') || fieldOf(data, 'isAutopilotContinuation')) return;
    if (subagent !== null)
      return conversation.add({ type: 'subagent', name: this.subagentNames.get(subagent) ?? 'subagent', task: text }, [
        id,
        at,
      ]);
    conversation.endTurn();
    conversation.prompt(text, [id, at]);
  }

  private assistant(data: unknown): void {
    const { conversation } = this;
    const text = textField(data, 'content') ?? '';
    conversation.release();
    if (recordsIn(data, 'toolRequests').length > 0) conversation.unsay();
    else if (text.trim() !== '') conversation.said(text);
  }

  private callStarted({ id: row, data }: Payload): void {
    const fields = { id: fieldOf(data, 'toolCallId'), toolName: fieldOf(data, 'toolName') };
    const [id, name] = [String(fields.id), requiredName(fields, 'toolName')];
    if (this.waiting.size > MOST_WAITING) this.giveUpWaiting();
    const call = toolCall(tools, NAME_IN_HOOKS.get(name) ?? name, fieldOf(data, 'arguments'), id);
    this.waiting.set(id, { call, setting: this.conversation.setting, row });
  }

  private callEnded(data: unknown): void {
    const id = textField(data, 'toolCallId') ?? '';
    const started = this.waiting.get(id);
    if (!started) return;
    this.waiting.delete(id);
    const { call, setting, row, subagent } = started;
    const [error, exitCode] = [fieldOf(data, 'error'), fieldOf(fieldOf(data, 'shellExecution'), 'exitCode')];
    const printed = (textField(fieldOf(data, 'result'), 'content') ?? '').replace(HOOK_GUIDANCE, '');
    const activity =
      fieldOf(data, 'success') === true
        ? finishedCall(call, printed, typeof exitCode === 'number' ? exitCode : null)
        : failedCall(call, textField(error, 'message') ?? '', textField(error, 'code'));
    if (subagent !== undefined && activity.type === 'after_tool') activity.report = { subagent, message: printed };
    this.conversation.call(activity, [row, setting.at], { ...setting, at: this.conversation.setting.at });
    const rules = this.rulesOfCall(setting.subagent);
    if (rules) this.conversation.loadedOnly(rules);
  }

  /** No result will come. The start of a call is written before the user is asked, so it may never have run. */
  private giveUpWaiting(): void {
    for (const { call, setting, row } of this.waiting.values())
      this.conversation.add({ type: 'gap', cause: 'no_result' }, [call.id, row], setting);
    this.waiting.clear();
  }
}

export function rowReader(conversation: Conversation): RowReader {
  const rows = new CopilotRows(conversation);
  return (row) => rows.read(row);
}
