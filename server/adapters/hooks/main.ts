import { writeSync } from 'node:fs';
import { answerEvent } from '#features/agents/answer';
import { logHookProblem } from '#features/agents/hook-log';
import { findRepository, type Repository } from '#memory/workspace/repository';
import { messageOf } from '#platform/errors';
import { uptime } from '#platform/time';
import { HOOK_LIMITS } from '#shared/limits/hooks';
import { badInput } from './fields';
import { readEvent, writeAnswer } from './translate';

// Started as `ctxkit hook HOST` by a host. A hook starts it again with `index` or `upkeep`, for work that cannot be waited for.

const [command, host = ''] = process.argv.slice(2);
let repository: Repository | null = null;

function giveUp(problem: unknown): never {
  logHookProblem(
    repository,
    `${command === 'index' ? 'indexer' : command === 'upkeep' ? command : host || 'hook'}: ${messageOf(problem)}`,
  );
  process.exit(0);
}

/** Input past the limit is still read, so that the host's write does not fail. */
function readInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  const fits = (): boolean => bytes <= HOOK_LIMITS.inputBytes;
  return new Promise((resolve, reject) => {
    process.stdin.on('error', reject).on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (fits()) chunks.push(chunk);
    });
    process.stdin.on('end', () => {
      if (fits()) resolve(Buffer.concat(chunks).toString());
      else reject(badInput(`the input has ${bytes} bytes, over the limit of ${HOOK_LIMITS.inputBytes / 2 ** 20} MiB`));
    });
  });
}

async function runHook(): Promise<void> {
  let stage = 'waiting for its input';
  setTimeout(() => giveUp(`ran out of time while ${stage}`), Math.max(200, HOOK_LIMITS.totalMs - uptime()));
  const read = readEvent(host, await readInput());
  if (!read) return;
  stage = `answering ${read.name}`;
  repository = findRepository(read.event.cwd);
  const answer = await answerEvent(repository, read.event, HOOK_LIMITS.indexMs);
  const output = writeAnswer(read.name, answer);
  if (output !== '') writeSync(1, output);
  if (answer.upkeep === undefined) return;
  (await import('#features/upkeep/after-turn')).startUpkeep(repository, read.event.session, answer.upkeep);
}

async function index(): Promise<void> {
  repository = findRepository('.');
  await (await import('#features/agents/indexer')).runIndexer(repository);
}

async function upkeep(): Promise<void> {
  const [session = '', scope = ''] = process.argv.slice(3);
  repository = findRepository('.');
  await (await import('#features/upkeep/after-turn')).runUpkeep(repository, session, scope);
}

process.on('uncaughtException', giveUp);
(command === 'index' ? index() : command === 'upkeep' ? upkeep() : runHook()).then(() => process.exit(0), giveUp);
