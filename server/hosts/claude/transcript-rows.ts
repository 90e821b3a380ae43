import { isRecord } from '#platform/collections';
import { readTextOrNull } from '#platform/files';
import { parseObject } from '#platform/json-text';
import { callIn, fieldOf, refusalOf, resultIn, textField, type Payload } from '../payload';
import type { Conversation, Setting } from '../transcripts/conversation';
import type { RowReader } from '../transcripts/reader';
import { recordsIn, textsOf, timeOf } from '../transcripts/rows';
import { events, tools } from './events';
import { isInterruption, requestIn, rulesIn, wasRefused } from './transcript-text';

const MOST_WAITING = 200;

/** A call whose result has not come yet. */
interface Waiting {
  /** As its hook would have it. */
  payload: Payload;
  setting: Setting;
  row: unknown;
  /** The host has shown it running. */
  hasStarted: boolean;
}

class ClaudeRows {
  private readonly conversation: Conversation;
  private readonly waiting = new Map<string, Waiting>();
  private readonly subagents = new Set<string>();

  constructor(conversation: Conversation) {
    this.conversation = conversation;
    conversation.onEnd = (isSettled) => isSettled && this.giveUpWaiting();
  }

  read(row: Payload): void {
    const { conversation } = this;
    if (row.type === 'progress') return this.progress(row);
    if (row.type !== 'user' && row.type !== 'assistant' && row.type !== 'attachment' && row.type !== 'system') return;
    const sidechain = row.isSidechain === true ? (textField(row, 'agentId') ?? 'sidechain') : null;
    this.moveTo(row, conversation.part.subagent ?? sidechain);
    if (row.type === 'user') this.user(row);
    else if (row.type === 'assistant') this.assistant(row);
    else if (row.type === 'attachment') this.attachment(row);
    else this.system(row);
  }

  private moveTo(row: Payload, subagent: string | null): void {
    const { at, cwd, branch } = this.conversation.setting;
    const named = textField(row, 'gitBranch') ?? branch;
    this.conversation.setting = {
      at: timeOf(row.timestamp) ?? at,
      cwd: textField(row, 'cwd') ?? cwd,
      branch: named === '' || named === 'HEAD' ? null : named,
      subagent,
    };
  }

  /** Older versions repeat a subagent's rows in its parent's file, which may be the only copy. */
  private progress(row: Payload): void {
    const { data } = row;
    const [type, inner] = [textField(data, 'type'), fieldOf(data, 'message')];
    const parent = this.waiting.get(textField(row, 'parentToolUseID') ?? '');
    if (parent && (type !== 'hook_progress' || textField(data, 'hookEvent') === 'PostToolUse'))
      parent.hasStarted = true;
    if (type !== 'agent_progress' || !isRecord(inner)) return;
    const subagent = textField(data, 'agentId') ?? textField(row, 'parentToolUseID') ?? 'sidechain';
    this.moveTo({ ...row, timestamp: inner.timestamp ?? row.timestamp }, subagent);
    this.startSubagent(subagent, textField(data, 'prompt') ?? '', parent?.payload.tool_input);
    if (inner.type === 'user') this.user({ ...inner, version: row.version });
    else if (inner.type === 'assistant') this.assistant(inner);
  }

  private startSubagent(id: string, task: string, askedWith?: unknown): void {
    if (this.subagents.has(id)) return;
    this.subagents.add(id);
    const { conversation } = this;
    const { path, subagent } = conversation.part;
    const about = subagent === id ? parseObject(readTextOrNull(path.replace(/jsonl$/, 'meta.json')) ?? '') : null;
    const name = textField(about, 'agentType') ?? textField(askedWith, 'subagent_type') ?? 'subagent';
    conversation.add({ type: 'subagent', name, task }, [id, task]);
  }

  private user(row: Payload): void {
    const { conversation } = this;
    const results = recordsIn(row.message, 'content').filter(({ type }) => type === 'tool_result');
    for (const result of results) this.result(row, result);
    if (results.length > 0) return;
    const texts = textsOf(fieldOf(row.message, 'content'));
    const { subagent, at } = conversation.setting;
    if (subagent !== null) return this.startSubagent(subagent, texts.join('\n'));
    // A hook may send the agent back to work, and its turn then goes on.
    if (isInterruption(texts) || texts[0]?.startsWith('Stop hook feedback:')) return conversation.unsay();
    if (row.isCompactSummary === true) return;
    conversation.endTurn();
    // It may be the very step that a rule asks for.
    if (texts[0]?.startsWith('<bash-input>')) conversation.add({ type: 'gap', cause: 'user_command' }, [row.uuid, at]);
    const request = requestIn(row, texts);
    if (request === '') return;
    this.giveUpWaiting();
    conversation.prompt(request, [row.uuid, at], textField(row, 'turnPromptId') ?? textField(row, 'promptId'));
  }

  private assistant({ message, uuid }: Payload): void {
    const { conversation, waiting } = this;
    const { setting } = conversation;
    conversation.release();
    // The host's own words, such as that a request failed.
    if (textField(message, 'model') === '<synthetic>') return;
    const calls = recordsIn(message, 'content').filter(({ type }) => type === 'tool_use');
    const [text, reason] = [textsOf(fieldOf(message, 'content')).join('\n'), textField(message, 'stop_reason')];
    if (calls.length > 0 || reason === 'tool_use') conversation.unsay();
    else if (text.trim() !== '') conversation.said(text, reason === 'end_turn');
    if (waiting.size > MOST_WAITING) this.giveUpWaiting();
    for (const { id, name, input } of calls) {
      const payload = { tool_use_id: id, tool_name: name, tool_input: input };
      waiting.set(String(id), { payload, setting, row: uuid, hasStarted: false });
    }
  }

  private result(row: Payload, result: Payload): void {
    const id = textField(result, 'tool_use_id') ?? '';
    const call = this.waiting.get(id);
    if (!call) return;
    this.waiting.delete(id);
    const { payload, setting } = call;
    const error = result.is_error === true ? textsOf(result.content).join('\n') : null;
    const activity =
      error === null
        ? events.PostToolUse?.({ ...payload, tool_response: row.toolUseResult })
        : wasRefused(
              row,
              error,
              textField(payload.tool_input, 'command') !== null && Object.hasOwn(tools, String(payload.tool_name)),
            )
          ? refusalOf(callIn(payload, tools))
          : events.PostToolUseFailure?.({ ...payload, error });
    this.conversation.call(activity, [call.row, setting.at], { ...setting, at: this.conversation.setting.at });
  }

  /** No result will come. A call that was never seen running may have been waiting for permission. */
  private giveUpWaiting(): void {
    const { conversation, waiting } = this;
    const calls = [...waiting.values()];
    waiting.clear();
    for (const { payload, setting, row, hasStarted } of calls) {
      if (textField(payload, 'tool_name') === null) continue;
      const [call, result] = [callIn(payload, tools), resultIn(payload, { outcome: 'unknown' })];
      if (hasStarted) conversation.call({ type: 'after_tool', call, result }, [row, setting.at], setting);
      else conversation.add({ type: 'gap', cause: 'no_result' }, [call.id, row], setting);
    }
  }

  private attachment(row: Payload): void {
    const { conversation } = this;
    const { attachment } = row;
    const type = textField(attachment, 'type');
    if (type === 'queued_command') {
      const request = requestIn(row, textsOf(fieldOf(attachment, 'prompt')));
      if (conversation.setting.subagent === null) conversation.prompt(request, [row.uuid, conversation.setting.at]);
    } else if (type === 'instructions') {
      conversation.reading.tellsRules = true;
      conversation.loadedAtStart(rulesIn(attachment));
    } else conversation.loaded(rulesIn(attachment));
  }

  private system({ subtype, uuid, compactMetadata }: Payload): void {
    const { conversation } = this;
    const { at, subagent } = conversation.setting;
    if (subagent === null && (subtype === 'stop_hook_summary' || subtype === 'turn_duration')) conversation.endTurn();
    if (subtype !== 'compact_boundary') return;
    const trigger = textField(compactMetadata, 'trigger') ?? '';
    if (trigger === 'manual') conversation.endTurn();
    conversation.add({ type: 'compacting', trigger }, [uuid, at]);
    conversation.add({ type: 'compacted' }, [uuid, at]);
  }
}

export function rowReader(conversation: Conversation): RowReader {
  const rows = new ClaudeRows(conversation);
  return (row) => rows.read(row);
}
