import type { RuleText } from '../events';
import { callIn, fieldOf, refusalOf, textField, type Payload } from '../payload';
import type { Conversation } from '../transcripts/conversation';
import type { RowReader } from '../transcripts/reader';
import { recordsIn, textsOf, timeOf } from '../transcripts/rows';
import { followsSummary } from './compaction';
import { events, tools } from './events';
import { DISCOVERED, rulesIn, SESSION_CONTEXT } from './rules';

// The file is a log in which a message is written again each time that it changes. What a later line removes or
// rewinds has happened all the same, so those lines are passed over.

const HOOK_CONTEXT = /<hook_context>[^]*?<\/hook_context>/g;
const FINISHED = /^(success|error|cancelled)$/;
const REFUSAL = /denied by policy|User did not allow|not found in registry|blocked|^params/i;
/** A message is written again only while it is among the latest. */
const MOST_REMEMBERED = 2000;

class GeminiRows {
  private readonly conversation: Conversation;
  private readonly seen = new Set<string>();
  private hasTask = false;
  private startRules: RuleText[] = [];
  /** Only the next row tells whether it is the user's, or the summary of a compaction. */
  private held: { id: string; text: string } | null = null;
  /** The rows repeat what a compaction kept. */
  private areCopies = false;

  constructor(conversation: Conversation) {
    this.conversation = conversation;
    conversation.onEnd = () => this.takeHeld();
  }

  read(row: Payload): void {
    const id = textField(row, 'id');
    this.areCopies &&= id !== null;
    if (this.areCopies) return;
    if (id !== null && followsSummary(row)) return this.compacted(id, row);
    this.takeHeld();
    if (id === null || (row.type !== 'user' && row.type !== 'gemini')) return;
    this.moveTo(row.timestamp);
    if (row.type === 'gemini') this.reply(id, row);
    else if (this.isNew(id)) this.held = { id, text: textsOf(row.content).join('\n') };
  }

  private takeHeld(): void {
    if (this.held) this.user(this.held.id, this.held.text);
    this.held = null;
  }

  private compacted(id: string, { timestamp }: Payload): void {
    this.held = null;
    this.areCopies = true;
    this.moveTo(timestamp);
    this.conversation.add({ type: 'compacted' }, [id]);
    this.conversation.loaded(this.startRules);
  }

  private moveTo(time: unknown): void {
    const { setting } = this.conversation;
    this.conversation.setting = { ...setting, at: timeOf(time) ?? setting.at };
  }

  private isNew(id: string): boolean {
    const { seen } = this;
    if (seen.has(id)) return false;
    const [oldest = ''] = seen;
    if (seen.size >= MOST_REMEMBERED) seen.delete(oldest);
    seen.add(id);
    return true;
  }

  private user(id: string, text: string): void {
    const { conversation } = this;
    const { cwd, subagent, at } = conversation.setting;
    if (text.startsWith(SESSION_CONTEXT)) {
      conversation.reading.tellsRules = true;
      this.startRules = rulesIn(text, cwd);
      return conversation.loadedAtStart(this.startRules);
    }
    const request = text.replaceAll(HOOK_CONTEXT, '').trim();
    if (subagent === null) return conversation.prompt(request, [id, at]);
    if (!this.hasTask) conversation.add({ type: 'subagent', name: 'subagent', task: request }, [subagent]);
    this.hasTask = true;
  }

  private reply(id: string, row: Payload): void {
    const { conversation } = this;
    const [calls, text] = [recordsIn(row, 'toolCalls'), textsOf(row.content).join('\n')];
    conversation.release();
    if (calls.length > 0) conversation.unsay();
    else if (text.trim() !== '') conversation.said(text);
    for (const [place, call] of calls.entries()) {
      if (FINISHED.test(textField(call, 'status') ?? '') && this.isNew(`${id} ${place}`)) this.call(id, call);
    }
  }

  private call(message: string, { id, name, args, status, result, resultDisplay, timestamp }: Payload): void {
    const { conversation } = this;
    const response = fieldOf(fieldOf([result].flat()[0], 'functionResponse'), 'response');
    const [printed = '', ...discovered] = (textField(response, 'output') ?? '').split(DISCOVERED);
    const problem = textField(response, 'error') ?? '';
    const error = status === 'error' ? { message: problem } : undefined;
    const tool_response = { llmContent: printed, returnDisplay: resultDisplay, error };
    const payload = { tool_use_id: id, tool_name: name, tool_input: args, tool_response };
    const isRefused = status === 'cancelled' || (status === 'error' && REFUSAL.test(problem.slice(0, 100)));
    this.moveTo(timestamp);
    conversation.call(isRefused ? refusalOf(callIn(payload, tools)) : events.AfterTool?.(payload), [message]);
    conversation.loaded(rulesIn(discovered.at(-1) ?? '', conversation.setting.cwd));
  }
}

export function rowReader(conversation: Conversation): RowReader {
  const rows = new GeminiRows(conversation);
  return (row) => rows.read(row);
}
