import { randomUUID } from 'node:crypto';
import { deliveriesOf } from '#memory/ledger/receipts';
import type { Workspace } from '#memory/workspace';
import { unique } from '#platform/collections';
import { newId } from '#platform/ids';
import { withClock } from '#platform/time';
import type { EventInput } from '#shared/sessions';
import type { Happening } from '../agents/events';
import { handleEvent } from '../agents/handle-event';
import { SESSIONS, type SampleSession, type Step } from './sample/sessions';

const STEP_MS = 55_000;

const TOOLS: Record<SampleSession['agent'], Record<'read' | 'edit' | 'run', string>> = {
  claude: { read: 'Read', edit: 'Edit', run: 'Bash' },
  codex: { read: 'Bash', edit: 'apply_patch', run: 'Bash' },
  gemini: { read: 'read_file', edit: 'replace', run: 'run_shell_command' },
};

function fileInput(host: SampleSession['agent'], action: 'read' | 'edit', path: string): object {
  if (host !== 'codex') return { file_path: path };
  return { command: action === 'read' ? `cat ${path}` : `*** Begin Patch\n*** Update File: ${path}\n*** End Patch\n` };
}

function toolCall(tool_name: string, tool_input: object, fails = false): Extract<Happening, { input: EventInput }> {
  const input: EventInput = fails
    ? { event_type: 'tool_failure', tool_name, tool_input, exit_code: 1, error: '1 test failed' }
    : { event_type: 'tool_success', tool_name, tool_input };
  return { type: 'after_tool', id: newId('call'), input };
}

function finalMessage({ ledger }: Workspace, session: string, phrases: string[]): string {
  const cited = deliveriesOf(ledger, 'session_id', session).filter(({ content }) =>
    phrases.some((phrase) => content.includes(phrase)),
  );
  const labels = unique(cited.map(({ label }) => `[${label}]`));
  return labels.length > 0 ? `Done, in keeping with ${labels.join(' and ')}.` : 'Done, and the checks pass.';
}

/** Returns the session's id. */
export async function playSession(
  workspace: Workspace,
  { agent: host, hoursAgo, steps }: SampleSession,
): Promise<string> {
  const memory = await workspace.memory();
  const [session, cwd, tools] = [randomUUID(), workspace.repository.root, TOOLS[host]];
  let time = Date.now() - hoursAgo * 3_600_000;

  const send = (happening: Happening, subagent: string | null = null): void => {
    time += STEP_MS;
    handleEvent(workspace, memory, { host, session, subagent, cwd, fingerprint: newId('demo'), happening });
  };
  const play = (step: Step, subagent: string | null): void => {
    if ('prompt' in step) send({ type: 'prompt', text: step.prompt });
    else if ('read' in step) send(toolCall(tools.read, fileInput(host, 'read', step.read)), subagent);
    else if ('edit' in step) send(toolCall(tools.edit, fileInput(host, 'edit', step.edit)), subagent);
    else if ('run' in step) send(toolCall(tools.run, { command: step.run }, step.fails), subagent);
    else if ('cite' in step) send({ type: 'turn_end', message: finalMessage(workspace, session, step.cite) });
    else if ('compact' in step) send({ type: 'compacted' });
    else delegate(step.delegate, step.steps);
  };
  const delegate = (task: string, ownSteps: Step[]): void => {
    const [call, subagent, type] = [toolCall('Agent', { description: task }), newId('agent'), 'general-purpose'];
    send({ ...call, type: 'before_tool', delegates: { type, task } });
    send({ type: 'subagent', name: type }, subagent);
    for (const step of ownSteps) play(step, subagent);
    send(call);
  };

  await withClock(
    () => time,
    async () => {
      send({ type: 'start', source: 'startup' });
      for (const step of steps) play(step, null);
      send({ type: 'end', reason: 'exit' });
    },
  );
  return session;
}

/** Two weeks of agents' work, sent through the handler that real agents' hooks call. */
export async function playActivity(workspace: Workspace): Promise<void> {
  for (const session of SESSIONS) await playSession(workspace, session);
}
