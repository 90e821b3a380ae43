import type { Reach } from '#memory/catalog/currency';
import { isLargeRefresh, type Deadline } from '#memory/catalog/deadline';
import { catalogExists } from '#memory/catalog/open';
import type { Memory } from '#memory/catalog/refresh';
import { AgentState } from '#memory/ledger/agent-state';
import { sourceAt } from '#memory/sources/formats';
import { findTracker } from '#memory/trackers/locate';
import { Workspace } from '#memory/workspace';
import { rememberRepository } from '#memory/workspace/known-repositories';
import type { Repository } from '#memory/workspace/repository';
import { toCtxkitError } from '#platform/errors';
import { isBusy } from '#platform/sqlite';
import { uptime } from '#platform/time';
import { HOOK_LIMITS } from '#shared/limits/hooks';
import { draftSelection, finishPack, type DraftOptions } from '../packs/build-pack';
import { NO_RECEIPT } from '../packs/render';
import { selectForRequest, selectStanding } from '../packs/selection';
import { describeCall, type ToolCall } from '../sessions/tool-call';
import { isOutdated } from './deliver';
import { upkeepScope } from './endings';
import { opensWork, type AgentEvent } from './events';
import { handleEvent, postponeEvent, workingFolderOf } from './handle-event';
import { logHookProblem } from './hook-log';

export interface Answer {
  /** For the model. */
  context?: string;
  /** For the person at the keyboard. */
  notice?: string;
  /** The folder in which updates should now be proposed, once the host has its answer. */
  upkeep?: string;
}

/** A refresh may wait for the catalog several times. */
const CATALOG_TIMEOUT_MS = 200;
const STILL_INDEXING = 'ctxkit is still indexing this repository. Its notes will follow.';

/** Hooks that run at once queue for the ledger, so it gets all the time that can be spared. */
function ledgerTimeout(deadline: Deadline): number {
  return Math.round(Math.max(200, Math.min(1000, (deadline ?? Infinity) - uptime())));
}

async function isWorthAnswering(
  repository: Repository,
  event: AgentEvent,
  call: ToolCall | null,
  deadline: Deadline,
): Promise<boolean> {
  if (catalogExists(repository)) return true;
  const { hasSources, hasSourcesNear, isHomeFolder } = await import('./has-sources');
  if (isHomeFolder(repository)) return false;
  if (findTracker(repository)) return true;
  if (hasSourcesNear(repository, [workingFolderOf(repository, event), ...(call?.files ?? [])])) return true;
  return opensWork(event.happening) && hasSources(repository, deadline);
}

/** Null if the work overruns, which leaves the hook time to put its event off instead of losing it. */
function unlessLate<Result>(work: Promise<Result>, deadline: Deadline): Promise<Result | null> {
  if (deadline === undefined) return work;
  const wait = Math.max(0, deadline + HOOK_LIMITS.refreshGraceMs - uptime());
  return Promise.race([work, new Promise<null>((resolve) => setTimeout(resolve, wait, null).unref())]);
}

/** Null while the indexer is at work. It also takes over when the catalog is busy, since it can wait its turn. */
async function memoryInTime(workspace: Workspace, deadline: Deadline): Promise<Memory | null> {
  const ifSmall = (): Promise<Memory | null> =>
    unlessLate(workspace.memory(), deadline).catch((error: unknown) => {
      if (isLargeRefresh(error) || isBusy(error)) return null;
      throw error;
    });
  const memory = await ifSmall();
  if (memory || deadline === undefined) return memory;
  const { indexInBackground } = await import('./indexer');
  return (await indexInBackground(workspace.repository, deadline)) ? ifSmall() : null;
}

/** A ledger that cannot be written can often still be read. */
function holdingsIfKnown(workspace: Workspace, { session, subagent }: AgentEvent): DraftOptions['withheld'] {
  try {
    return new AgentState(workspace.ledger, session, subagent).holdings();
  } catch {
    return undefined;
  }
}

/** Facts without a receipt. Not for tool calls, which would then repeat them every time. */
function unrecordedText(workspace: Workspace, memory: Memory, event: AgentEvent): string {
  const { happening } = event;
  const [config, cwd] = [memory.config.for(event.host), workingFolderOf(memory.repository, event)];
  const selection =
    happening.type === 'prompt'
      ? selectForRequest(memory, { request: happening.text, cwd, files: [] }, config)
      : selectStanding(memory, cwd, config);
  const withheld = happening.type === 'compacted' ? undefined : holdingsIfKnown(workspace, event);
  const draft = draftSelection(memory, selection, {
    config,
    idsInSession: [],
    mostBytes: HOOK_LIMITS.answerBytes,
    withheld,
  });
  return finishPack(draft, NO_RECEIPT).text;
}

function report(repository: Repository, { host, happening }: AgentEvent, error: unknown): Answer {
  const { message, hint } = toCtxkitError(error);
  const problem = hint === null ? message : `${message} ${hint}`;
  logHookProblem(repository, `${host} ${happening.type}: ${problem}`);
  const isSeen = happening.type === 'start' || happening.type === 'prompt';
  return isSeen ? { notice: `ctxkit served no notes. ${message.slice(0, 120)} See \`ctxkit doctor\`.` } : {};
}

async function answerFrom(
  workspace: Workspace,
  event: AgentEvent,
  deadline: Deadline,
  mayRetry = true,
): Promise<Answer> {
  const { repository } = workspace;
  const isOpening = opensWork(event.happening);
  const memory = await memoryInTime(workspace, deadline);
  if (memory?.survey.sources === 0 && !findTracker(repository)) return {};
  if (isOpening) rememberRepository(repository);
  if (!memory) {
    if (isOpening) postponeEvent(workspace, event);
    return event.happening.type === 'prompt' ? { notice: STILL_INDEXING } : {};
  }
  try {
    const context = handleEvent(workspace, memory, event);
    return { context, upkeep: upkeepScope(workspace.ledger, memory, event) ?? undefined };
  } catch (error) {
    if (isOutdated(error)) throw error;
    // The event's transaction was rolled back, and the next look at the memory rebuilds the catalog.
    if (memory.catalog.isDamaged && mayRetry) return answerFrom(workspace, event, deadline, false);
    report(repository, event, error);
    return isOpening ? { context: unrecordedText(workspace, memory, event) } : {};
  }
}

function reachFor(repository: Repository, event: AgentEvent, call: ToolCall | null): Reach {
  const { type } = event.happening;
  // A search for new sources walks the whole repository, which is too slow to follow every edit.
  if (type === 'start' || (type === 'after_tool' && call?.editedFiles.some((path) => sourceAt(path))))
    return 'everything';
  return call ? { near: [workingFolderOf(repository, event), ...call.files] } : 'known';
}

/** A hook's whole job for one event. It never throws: a fault goes to the hook log. Indexing stops at the deadline. */
export function answerEvent(repository: Repository, event: AgentEvent, deadline?: Deadline): Promise<Answer> {
  const { happening } = event;
  const call =
    'input' in happening ? describeCall(repository, happening.input, workingFolderOf(repository, event)) : null;
  const answerWith = async (reach: Reach): Promise<Answer> => {
    const workspace = new Workspace(repository, {
      reach,
      lockTimeoutMs: CATALOG_TIMEOUT_MS,
      ledgerTimeoutMs: () => ledgerTimeout(deadline),
      deadline,
      onSetAside: (path) => logHookProblem(repository, `The ledger was damaged, and is kept as ${path}.`),
    });
    try {
      return (await isWorthAnswering(repository, event, call, deadline))
        ? await answerFrom(workspace, event, deadline)
        : {};
    } catch (error) {
      return isOutdated(error) ? await answerWith('known') : report(repository, event, error);
    } finally {
      workspace.close(call !== null || happening.type === 'prompt');
    }
  };
  return answerWith(reachFor(repository, event, call));
}
