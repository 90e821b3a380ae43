import { isRecord } from '#platform/collections';
import { parseObject } from '#platform/json-text';
import type { Activity, ToolCall, ToolResult } from '../events';
import { exitCodeIn, fieldOf, refusalOf, resultIn, textField, toolCall, type Payload } from '../payload';
import { commandIn } from '../tools';
import { textsOf } from '../transcripts/rows';
import { folderIn } from './command-item';
import { tools } from './events';

// A call is there as the model made it and, in newer versions, again as an item. Both become what a hook is sent.

const SHELLS = /^(exec_command|shell|shell_command|local_shell|container\.exec)$/;
const REFUSAL =
  /^[^\n]{0,200}(rejected|declined|aborted by user|blocked by|failed to parse function arguments|unsupported call)/i;
const FILE_HEADINGS: Record<string, string> = { add: 'Add', delete: 'Delete' };

function shellCall(command: string, folder: string | null, id: string | null): ToolCall {
  const { use } = toolCall(tools, 'shell', { command, workdir: folderIn(folder) }, id);
  return { id, tool: 'Bash', input: { command }, use };
}

function patchCall(command: string, id: string | null): ToolCall {
  return toolCall(tools, 'apply_patch', { command }, id);
}

export function callMade(item: Payload): ToolCall {
  const [id, name] = [textField(item, 'call_id'), textField(item, 'name') ?? 'local_shell'];
  const input = item.action ?? parseObject(textField(item, 'arguments') ?? '') ?? item.input;
  if (name === 'apply_patch') return patchCall(textField(input, 'input') ?? textsOf(input).join(''), id);
  const command = SHELLS.test(name) ? (commandIn(input, 'cmd') ?? commandIn(input)) : null;
  if (command === null) return toolCall(tools, name, input, id);
  if (command.startsWith('apply_patch ***')) return patchCall(command.slice('apply_patch '.length), id);
  return shellCall(command, textField(input, 'workdir') ?? textField(input, 'working_directory'), id);
}

function patchOf(changes: unknown): string {
  const files = Object.entries(isRecord(changes) ? changes : {}).flatMap(([path, change]) => {
    const [type, moved] = [textField(change, 'type') ?? '', textField(change, 'move_path')];
    const content = textField(change, 'content')?.replaceAll(/^(?=.)/gm, type === 'add' ? '+' : '-');
    const diff = textField(change, 'unified_diff')?.replace(/^--- .*\n\+\+\+ .*\n/, '');
    return [`*** ${FILE_HEADINGS[type] ?? 'Update'} File: ${path}`, moved && `*** Move to: ${moved}`, diff ?? content];
  });
  return ['*** Begin Patch', ...files.filter(Boolean), '*** End Patch'].join('\n');
}

function callOfItem(item: Payload, made: ToolCall | undefined): ToolCall | undefined {
  const id = textField(item, 'id');
  if (item.type === 'CommandExecution') return shellCall(commandIn(item) ?? '', textField(item, 'cwd'), id);
  if (item.type === 'FileChange') return made ?? patchCall(patchOf(item.changes), id);
  const tool = textField(item, 'tool');
  if (tool === null) return undefined;
  if (item.type === 'McpToolCall')
    return toolCall(tools, `mcp__${textField(item, 'server')}__${tool}`, item.arguments, id);
  return item.type === 'CollabAgentToolCall'
    ? (made ?? toolCall(tools, tool, { message: item.prompt }, id))
    : undefined;
}

function ended(call: ToolCall, known: Pick<ToolResult, 'outcome'> & Partial<ToolResult>): Activity {
  return { type: 'after_tool', call, result: resultIn({}, known) };
}

export function unfinished(call: ToolCall): Activity {
  return ended(call, { outcome: 'unknown' });
}

/** Null for an item that is no call. */
export function endOfItem(item: Payload, made: ToolCall | undefined): Activity | null {
  const call = callOfItem(item, made);
  if (!call) return null;
  if (item.status === 'declined') return refusalOf(call);
  const exitCode = typeof item.exit_code === 'number' ? item.exit_code : null;
  const isDone = call.use.kind === 'run' ? exitCode === 0 : item.status === 'completed';
  const outcome = exitCode || item.status === 'failed' ? 'failed' : isDone ? 'passed' : 'unknown';
  const output = textField(item, 'aggregated_output') ?? textField(item, 'stderr') ?? '';
  return ended(call, { outcome, exitCode, output });
}

/** The id under which a command goes on after its call has returned. */
export function runningAs(printed: string): string | undefined {
  return /^Process running with session ID (\d+)/m.exec(printed.slice(0, 300))?.[1];
}

export function endOfOutput(call: ToolCall, printed: string): Activity {
  const wrapped = printed.startsWith('{"output"') ? parseObject(printed) : null;
  const [heading = '', ...rest] = printed.split(/^Output:\n/m);
  const stated = fieldOf(wrapped?.metadata, 'exit_code');
  const exitCode =
    typeof stated === 'number' ? stated : exitCodeIn(heading, /^(?:Process exited with code|Exit code:) (-?\d+)$/m);
  const output = textField(wrapped, 'output') ?? (rest.length > 0 ? rest.join('Output:\n') : printed);
  if (exitCode !== null) return ended(call, { outcome: exitCode === 0 ? 'passed' : 'failed', exitCode, output });
  const { kind } = call.use;
  if (kind !== 'run' && kind !== 'edit') return ended(call, { outcome: 'passed' });
  if (REFUSAL.test(printed)) return refusalOf(call);
  if (kind === 'run') return unfinished(call);
  return ended(call, { outcome: printed.startsWith('Success') ? 'passed' : 'failed', output });
}
