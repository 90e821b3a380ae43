import { join } from 'node:path';
import type { AgentEvent, ToolResult } from '#hosts/events';
import { textField } from '#hosts/payload';
import { guessToolUse } from '#hosts/tools';
import { addEvent } from '#memory/ledger/events';
import { applyRetentionIfDue } from '#memory/ledger/retention';
import { requireSession } from '#memory/ledger/sessions';
import type { Workspace } from '#memory/workspace';
import { newId } from '#platform/ids';
import { now } from '#platform/time';
import type { EventInput } from '#shared/sessions';
import { agentOf } from './agent';
import { catchUp } from './backlog';
import { entryFor, locateEvent } from './entry';
import { recordEntry } from './record';

function resultOf({ event_type, exit_code, duration_ms, error, tool_response: response }: EventInput): ToolResult {
  const printed = typeof response === 'string' ? response : (textField(response, 'stderr') ?? '');
  const outcome = event_type === 'tool_failure' || exit_code ? 'failed' : 'passed';
  return { outcome, exitCode: exit_code ?? null, durationMs: duration_ms ?? null, output: error ?? printed };
}

/** Records what a caller of the API says that it did, as a hook's event is recorded. */
export async function logEvent(
  workspace: Workspace,
  session: string,
  input: EventInput,
  { isInferred = false } = {},
): Promise<{ event_id: string }> {
  await catchUp(workspace);
  const memory = await workspace.memory();
  const { ledger, repository } = workspace;
  const { working_dir, agent_id: agent } = requireSession(ledger, session);
  const { event_type: type, tool_name: tool, tool_input, file_paths } = input;
  applyRetentionIfDue(ledger, memory.config);
  if (type === 'session_close' || type === 'proposal_trigger')
    return { event_id: addEvent(ledger, { session, type, tool, summary: textField(tool_input, 'description') ?? '' }) };

  const event: AgentEvent = {
    type: 'after_tool',
    call: { id: null, tool, input: tool_input, use: guessToolUse(tool, tool_input, file_paths) },
    result: resultOf(input),
    id: newId('evt'),
    origin: 'api',
    at: now(),
    agent,
    session,
    subagent: null,
    fingerprint: null,
    cwd: join(repository.root, working_dir),
  };
  const entry = await entryFor(locateEvent(repository, event, repository.root), memory.survey);
  if (isInferred && 'call' in entry) entry.call.record.is_inferred = true;
  ledger.write(() => recordEntry(agentOf(ledger, memory, entry)));
  return { event_id: entry.id };
}
