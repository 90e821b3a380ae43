import { randomUUID } from 'node:crypto';
import { recordAndServe } from '#features/observe/agents/answer';
import { entryFor, locateEvent } from '#features/observe/agents/entry';
import type { Activity } from '#hosts/events';
import { toolCall } from '#hosts/payload';
import { findHost } from '#hosts/registry';
import { deliveriesOf } from '#memory/ledger/receipts';
import type { Workspace } from '#memory/workspace';
import { unique } from '#platform/collections';
import { newId } from '#platform/ids';
import { HOUR_MS, now, withClock } from '#platform/time';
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

function finishedCall(host: string, tool: string, input: object, fails = false): Activity & { type: 'after_tool' } {
  const call = toolCall(findHost(host)?.tools ?? {}, tool, input, newId('call'));
  const failure = { outcome: 'failed', exitCode: 1, output: '1 test failed' } as const;
  const result = fails ? failure : ({ outcome: 'passed', exitCode: null, output: '' } as const);
  return { type: 'after_tool', call, result: { ...result, durationMs: null } };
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
  let time = Date.now() - hoursAgo * HOUR_MS;

  const send = async (activity: Activity, subagent: string | null = null): Promise<void> => {
    time += STEP_MS;
    const source = { id: newId('evt'), origin: 'hook', at: now(), agent: host, session, subagent } as const;
    const located = locateEvent(workspace.repository, { ...activity, ...source, fingerprint: null, cwd });
    recordAndServe(workspace, memory, await entryFor(located, memory.survey));
  };
  const play = (step: Step, subagent: string | null): Promise<void> => {
    if ('prompt' in step) return send({ type: 'prompt', text: step.prompt });
    if ('read' in step) return send(finishedCall(host, tools.read, fileInput(host, 'read', step.read)), subagent);
    if ('edit' in step) return send(finishedCall(host, tools.edit, fileInput(host, 'edit', step.edit)), subagent);
    if ('run' in step) return send(finishedCall(host, tools.run, { command: step.run }, step.fails), subagent);
    if ('cite' in step) return send({ type: 'turn_end', message: finalMessage(workspace, session, step.cite) });
    return 'compact' in step ? send({ type: 'compacted' }) : delegate(step.delegate, step.steps);
  };
  const delegate = async (task: string, ownSteps: Step[]): Promise<void> => {
    const [call, subagent, type] = [
      finishedCall(host, 'Agent', { description: task }),
      newId('agent'),
      'general-purpose',
    ];
    await send({ ...call, type: 'before_tool', delegates: { type, task } });
    await send({ type: 'subagent', name: type }, subagent);
    for (const step of ownSteps) await play(step, subagent);
    await send(call);
  };

  await withClock(
    () => time,
    async () => {
      await send({ type: 'start', source: 'startup' });
      for (const step of steps) await play(step, null);
      await send({ type: 'end', reason: 'exit' });
    },
  );
  return session;
}

/** Two weeks of agents' work, sent through the handler that real agents' hooks call. */
export async function playActivity(workspace: Workspace): Promise<void> {
  for (const session of SESSIONS) await playSession(workspace, session);
}
