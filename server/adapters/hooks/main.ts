import { writeSync } from 'node:fs';
import { answerEvent } from '#features/observe/agents/answer';
import { logHookProblem } from '#features/observe/agents/hook-log';
import { workspaceForHook } from '#features/observe/agents/hook-workspace';
import type { Host } from '#hosts/host';
import { badInput } from '#hosts/payload';
import { gapIn, readEvent } from '#hosts/read-event';
import { findHost, HOST_CHOICES } from '#hosts/registry';
import { findRepository, type Repository } from '#memory/workspace/repository';
import { messageOf } from '#platform/errors';
import { uptime } from '#platform/time';
import { HOOK_LIMITS } from '#shared/limits/hooks';

// Started as `ctxkit hook HOST` by a host. A hook starts it again with `index` or `drift`, for work that cannot be waited for.

const [command = '', ...args] = process.argv.slice(2);
let repository: Repository | null = null;

function logProblem(problem: unknown): void {
  logHookProblem(repository, `${command === 'hook' ? args[0] || command : command}: ${messageOf(problem)}`);
}

/** Input past the limit is still read, so that the host's write does not fail. */
function readInput(): Promise<{ text: string; fault?: string }> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  return new Promise((resolve) => {
    const finish = (fault?: string): void => resolve({ text: Buffer.concat(chunks).toString(), fault });
    setTimeout(finish, Math.max(200, HOOK_LIMITS.indexMs - uptime()), 'ran out of time while waiting for its input');
    process.stdin.on('error', (error) => finish(error.message));
    process.stdin.on(
      'data',
      (chunk: Buffer) => (bytes += chunk.length) <= HOOK_LIMITS.inputBytes && chunks.push(chunk),
    );
    process.stdin.on('end', () => {
      const limit = `the limit of ${HOOK_LIMITS.inputBytes / 2 ** 20} MiB`;
      finish(bytes > HOOK_LIMITS.inputBytes ? `the input has ${bytes} bytes, over ${limit}` : undefined);
    });
  });
}

/** Input that cannot be read leaves a gap in its session's record, if it says which that is. */
async function receive(host: Host): Promise<ReturnType<typeof readEvent>> {
  const { text, fault } = await readInput();
  try {
    if (fault) throw badInput(fault);
    return readEvent(host, text);
  } catch (error) {
    logProblem(error);
    const gap = gapIn(host, text.slice(0, 10_000));
    return gap && { host, name: '', event: gap };
  }
}

async function runHook(): Promise<void> {
  const named = findHost(args[0]);
  if (!named) throw badInput(`the host must be ${HOST_CHOICES}`);
  const received = await receive(named);
  if (!received) return;
  const { host, name, event } = received;
  const workspace = workspaceForHook(host, event, HOOK_LIMITS.indexMs);
  repository = workspace.repository;
  const answer = await answerEvent(workspace, event, HOOK_LIMITS.indexMs);
  const output = host.answer(name, answer);
  if (output !== '') writeSync(1, output);
  workspace.close('call' in event || event.type === 'prompt');
  if (answer.driftScope === undefined) return;
  (await import('#features/review/drift/after-turn')).startDriftUpdates(repository, event.session, answer.driftScope);
}

async function index(): Promise<void> {
  repository = findRepository('.');
  await (await import('#features/observe/agents/indexer')).runIndexer(repository);
}

async function drift(): Promise<void> {
  const [session = '', scope = ''] = args;
  repository = findRepository('.');
  await (await import('#features/review/drift/after-turn')).runDriftUpdates(repository, session, scope);
}

function exit(problem?: unknown): never {
  if (problem !== undefined) logProblem(problem);
  process.exit(0);
}

process.on('uncaughtException', exit);
(command === 'index' ? index() : command === 'drift' ? drift() : runHook()).then(exit, exit);
