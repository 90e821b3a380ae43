import type { Workspace } from '#memory/workspace';
import { withClock } from '#platform/time';
import type { PackResult } from '#shared/packs';
import type { EventInput } from '#shared/sessions';
import { servePack } from '../packs/serve-pack';
import { logEvent } from '../sessions/log-event';
import { endSession, startSession } from '../sessions/sessions';
import { submitUsage } from '../usage/submit';
import { SESSIONS, type SampleSession, type Step } from './sample/sessions';

const STEP_MS = 95_000;

function toolCall(step: Step): EventInput | null {
  if ('read' in step) return { event_type: 'tool_success', tool_name: 'Read', tool_input: { file_path: step.read } };
  if ('edit' in step) return { event_type: 'tool_success', tool_name: 'Edit', tool_input: { file_path: step.edit } };
  if (!('run' in step)) return null;
  const outcome = step.fails
    ? ({ event_type: 'tool_failure', exit_code: 1 } as const)
    : ({ event_type: 'tool_success', exit_code: 0 } as const);
  return { ...outcome, tool_name: 'Bash', tool_input: { command: step.run } };
}

function cite(workspace: Workspace, { pack, context_receipt: receipt }: PackResult, phrases: string[]): void {
  const ids = pack.items
    .filter(({ content }) => phrases.some((phrase) => content.includes(phrase)))
    .map(({ id }) => id);
  if (receipt && ids.length > 0)
    submitUsage(workspace, { receipt: receipt.receipt_id, cite: ids, touch: [], edited_files: [] });
}

async function playSession(workspace: Workspace, { agent, hoursAgo, steps }: SampleSession): Promise<void> {
  let time = Date.now() - hoursAgo * 3_600_000;
  await withClock(
    () => time,
    async () => {
      const { id: session } = startSession(workspace, { agent_id: agent });
      let latest: PackResult | undefined;
      for (const step of steps) {
        time += STEP_MS;
        const call = toolCall(step);
        if (call) await logEvent(workspace, session, call);
        else if ('prompt' in step)
          latest = await servePack(workspace, { request: step.prompt, files: [], session, preview: false }, 'cli');
        else if ('cite' in step && latest) cite(workspace, latest, step.cite);
      }
      endSession(workspace, session);
    },
  );
}

/** Two weeks of agents' work, made by calling the same features that real agents do. */
export async function playActivity(workspace: Workspace): Promise<void> {
  for (const session of SESSIONS) await playSession(workspace, session);
}
