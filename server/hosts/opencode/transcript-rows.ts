import { compareText } from '#platform/collections';
import { callIn, fieldOf, textField, type Payload } from '../payload';
import type { Conversation } from '../transcripts/conversation';
import type { RowReader } from '../transcripts/reader';
import { recordsIn } from '../transcripts/rows';
import { failedCall, finishedCall, tools } from './events';
import { rulesIn } from './rules';

// A fork copies messages under new ids, so an event is known by its time and its words instead.

/** What OpenCode writes as the user, before a command that they ran themselves. */
const USER_COMMAND = /^The following tool was executed by the user/;

/** Null for anything that is not a time in milliseconds, with a year of four digits. */
export function timeAt(ms: unknown): string | null {
  return typeof ms === 'number' && ms > 0 && ms < Date.UTC(10_000) ? new Date(ms).toISOString() : null;
}

/** Plugins and the host add text of their own to a message. */
function wordsIn(parts: Payload[]): string[] {
  const own = parts.filter(({ type, synthetic, ignored }) => type === 'text' && !synthetic && !ignored);
  return own.flatMap((part) => textField(part, 'text') ?? []);
}

class OpenCodeRows {
  private readonly conversation: Conversation;
  /** Calls with no result. Only at the end is it known whether one can still come. */
  private readonly unfinished: { identity: unknown[]; at: string }[] = [];
  private isUserCommand = false;

  constructor(conversation: Conversation) {
    this.conversation = conversation;
    conversation.onEnd = (isSettled) => isSettled && this.giveUpWaiting();
  }

  read(message: Payload): void {
    this.moveTo(timeAt(message.createdMs));
    if (message.role === 'user') this.user(message, recordsIn(message, 'parts'));
    else if (message.role === 'assistant') this.assistant(message, recordsIn(message, 'parts'));
  }

  private moveTo(at: string | null): void {
    const { setting } = this.conversation;
    this.conversation.setting = { ...setting, at: at ?? setting.at };
  }

  private user({ id, agent }: Payload, parts: Payload[]): void {
    const { conversation } = this;
    const [{ subagent, at }, text] = [conversation.setting, wordsIn(parts).join('\n')];
    conversation.endTurn();
    this.isUserCommand = parts.some((part) => part.synthetic && USER_COMMAND.test(textField(part, 'text') ?? ''));
    if (text === '') return;
    if (subagent === null) return conversation.prompt(text, [at], String(id));
    conversation.add({ type: 'subagent', name: typeof agent === 'string' ? agent : 'subagent', task: text }, [
      at,
      text,
    ]);
  }

  private assistant({ summary, finish, error, time }: Payload, parts: Payload[]): void {
    const { conversation } = this;
    const began = conversation.setting.at;
    conversation.release();
    conversation.unsay();
    const calls = parts.filter(({ type }) => type === 'tool');
    const endOf = ({ state }: Payload): string => timeAt(fieldOf(fieldOf(state, 'time'), 'end')) ?? began;
    for (const call of calls.toSorted((a, b) => compareText(endOf(a), endOf(b)))) {
      this.moveTo(endOf(call));
      this.call(call, began);
    }
    this.moveTo(timeAt(fieldOf(time, 'completed')));
    if (error || !finish) return;
    if (summary === true) conversation.add({ type: 'compacted' }, [began]);
    else if (calls.length === 0) conversation.said(wordsIn(parts).at(-1) ?? '', true);
  }

  private call({ tool, callID, state }: Payload, began: string): void {
    const { conversation } = this;
    const call = callIn({ tool_name: tool, tool_use_id: callID, tool_input: fieldOf(state, 'input') }, tools);
    const status = textField(state, 'status');
    // It may be the very step that a rule asks for, but it is not the agent's doing.
    if (this.isUserCommand) conversation.add({ type: 'gap', cause: 'user_command' }, [call.id, began]);
    else if (status === 'completed') conversation.call(finishedCall(call, state), [began]);
    else if (status === 'error') conversation.call(failedCall(call, textField(state, 'error') ?? ''), [began]);
    else this.unfinished.push({ identity: [call.id, began], at: began });
    if (status === 'completed' && call.tool === 'read') conversation.loaded(rulesIn(state));
  }

  private giveUpWaiting(): void {
    const { conversation } = this;
    for (const { identity, at } of this.unfinished)
      conversation.add({ type: 'gap', cause: 'no_result' }, identity, { ...conversation.setting, at });
  }
}

export function rowReader(conversation: Conversation): RowReader {
  const rows = new OpenCodeRows(conversation);
  return (row) => rows.read(row);
}
