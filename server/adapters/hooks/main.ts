import { writeSync } from 'node:fs';
import { logHookProblem } from '#features/observe/agents/hook-log';
import { workspaceForHook } from '#features/observe/agents/hook-workspace';
import { respond, type HookInput } from '#features/observe/agents/respond';
import { removeVoidSigns, signFolder } from '#features/observe/agents/warm-signs';
import { badInput } from '#hosts/payload';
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
function readInput(): Promise<Omit<HookInput, 'hasMissed'>> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  return new Promise((resolve) => {
    const finish = (fault?: string): void => resolve({ text: Buffer.concat(chunks).toString(), bytes, fault });
    setTimeout(finish, Math.max(200, HOOK_LIMITS.indexMs - uptime()), 'ran out of time while waiting for its input');
    process.stdin.on('error', (error) => finish(error.message));
    process.stdin.on(
      'data',
      (chunk: Buffer) => (bytes += chunk.length) <= HOOK_LIMITS.inputBytes && chunks.push(chunk),
    );
    process.stdin.on('end', () => finish());
  });
}

async function runHook(): Promise<void> {
  const host = findHost(args[0]);
  if (!host) throw badInput(`the host must be ${HOST_CHOICES}`);
  const input = await readInput();
  const signs = host.install.warm && signFolder(host.install.warm.key, input.text);
  const hasMissed = !!signs && removeVoidSigns(signs);
  const response = await respond(host, { ...input, hasMissed }, workspaceForHook, HOOK_LIMITS.indexMs);
  if (!response) return;
  const { output, event, answer, workspace } = response;
  repository = workspace.repository;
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
