import { opensWork, type AgentEvent, type Reply } from '#hosts/events';
import type { Reach } from '#memory/catalog/currency';
import { isLargeRefresh, type Deadline } from '#memory/catalog/deadline';
import { catalogExists } from '#memory/catalog/open';
import type { Memory } from '#memory/catalog/refresh';
import { applyRetentionIfDue } from '#memory/ledger/retention';
import { sourceAt } from '#memory/sources/formats';
import { findTracker } from '#memory/trackers/locate';
import type { Workspace } from '#memory/workspace';
import { rememberRepository } from '#memory/workspace/known-repositories';
import { syncInBackground } from '#memory/workspace/membership';
import { toCtxkitError } from '#platform/errors';
import { isBusy } from '#platform/sqlite';
import { agentOf } from './agent';
import { addToBacklog, gapAt, recordBacklog } from './backlog';
import { answerIfBlocked, needsNoAnswer } from './block';
import { isOutdated } from './deliver';
import { driftScope } from './endings';
import { entryFor, locateEvent, type Entry, type LocatedEvent } from './entry';
import { logHookProblem } from './hook-log';
import { memoryInTime } from './index-in-time';
import { noticeOfProblems } from './notices';
import { recordEntry } from './record';
import { withReminders } from './remind';
import { serveEntry } from './serve';
import { textWithoutReceipt } from './without-receipt';

export interface Answer extends Reply {
  /** The folder in which updates should now be proposed, once the host has its answer. */
  driftScope?: string;
}

const STILL_INDEXING = 'ctxkit is still indexing this repository. Its notes will follow.';

/** A repository with nothing to serve is left without a trace. */
async function hasMemory(located: LocatedEvent, deadline: Deadline): Promise<boolean> {
  if (catalogExists(located.project.repository)) return true;
  return (await import('./has-sources')).hasAnySource(located, deadline);
}

function reachFor({ event, folder, effects }: LocatedEvent): Reach {
  // A search for new sources walks the whole repository, which is too slow to follow every edit.
  const wroteSource = event.type === 'after_tool' && effects?.edited.some((path) => sourceAt(path));
  if (event.type === 'start' || wroteSource) return 'everything';
  return effects ? { near: [folder, ...effects.files] } : 'known';
}

/** One transaction, so that hooks which run at the same moment never send one fact twice. */
export function recordAndServe({ ledger }: Workspace, memory: Memory, entry: Entry): Answer {
  applyRetentionIfDue(ledger, memory.config);
  return ledger.write(() => {
    const agent = agentOf(ledger, memory, entry);
    const blocked = answerIfBlocked(agent);
    if (blocked) return { ...blocked, driftScope: blocked.demand && driftScope(agent) };
    const recorded = recordEntry(agent);
    if (!recorded) return {};
    const context = withReminders(agent, recorded, serveEntry(agent, recorded));
    return { context, notice: noticeOfProblems(agent), driftScope: driftScope(agent) };
  });
}

function logFault({ repository }: Workspace, { agent, type }: Pick<Entry, 'agent' | 'type'>, error: unknown): string {
  const { message, hint } = toCtxkitError(error);
  logHookProblem(repository, `${agent} ${type}: ${hint === null ? message : `${message} ${hint}`}`);
  return message;
}

/** The event waits in the backlog. A start or a prompt still gets its facts, and the record will say that it did. */
function answerWithoutLedger(workspace: Workspace, memory: Memory, entry: Entry): Answer {
  const context = opensWork(entry) ? textWithoutReceipt(workspace, memory, entry) : '';
  try {
    addToBacklog(workspace.repository, entry, () => workspace.ledger);
    if (context !== '') addToBacklog(workspace.repository, gapAt(entry, 'no_receipt'));
  } catch (error) {
    logFault(workspace, entry, error);
  }
  return { context };
}

/** `again` when the catalog turned out to be damaged or behind the files. Nothing was recorded then. */
async function attempt(
  workspace: Workspace,
  located: LocatedEvent,
  reach: Reach,
  deadline: Deadline,
): Promise<Answer | 'again'> {
  const { repository } = workspace;
  const memory = await memoryInTime(workspace, reach, deadline);
  if (memory?.survey.sources === 0 && !findTracker(repository)) return {};
  if (memory && needsNoAnswer(memory, located.event)) return {};
  if (opensWork(located.event)) rememberRepository(repository);
  const entry = await entryFor(located, memory?.survey ?? null);
  if (!memory) {
    addToBacklog(repository, entry, () => workspace.ledger);
    return entry.type === 'prompt' ? { notice: STILL_INDEXING } : {};
  }
  let needsIndexer = true;
  try {
    if (recordBacklog(workspace, memory)) return recordAndServe(workspace, memory, entry);
  } catch (error) {
    if (isOutdated(error) || memory.catalog.isDamaged) return 'again';
    if (!isLargeRefresh(error)) logFault(workspace, entry, error);
    // No later hook can be counted on to upgrade the ledger, or to record the end of a turn.
    needsIndexer = isLargeRefresh(error) || (isBusy(error) && (entry.type === 'turn_end' || entry.type === 'end'));
  }
  const answer = answerWithoutLedger(workspace, memory, entry);
  if (needsIndexer && deadline !== undefined) await (await import('./indexer')).indexInBackground(repository, 0);
  return answer;
}

/**
 * A hook's whole job for one event: look at the files, record the event, and serve its facts. It never throws, since a
 * fault goes to the hook log. Indexing stops at the deadline, and the event then waits in the backlog.
 */
export async function answerEvent(workspace: Workspace, event: AgentEvent, deadline?: Deadline): Promise<Answer> {
  let located: LocatedEvent | undefined;
  try {
    located = locateEvent(workspace.repository, event);
    if (!(await hasMemory(located, deadline))) return {};
    for (const reach of [reachFor(located), 'known'] satisfies Reach[]) {
      const answer = await attempt(workspace, located, reach, deadline);
      if (answer === 'again') continue;
      if (event.type === 'end') syncInBackground(workspace.repository);
      return answer;
    }
    throw new Error('The sources kept changing while they were read.');
  } catch (error) {
    const message = logFault(workspace, event, error);
    if (located) await keepIfPossible(located);
    const isSeen = event.type === 'start' || event.type === 'prompt';
    return isSeen ? { notice: `ctxkit served no notes. ${message.slice(0, 120)} See \`ctxkit doctor\`.` } : {};
  }
}

async function keepIfPossible(located: LocatedEvent): Promise<void> {
  try {
    addToBacklog(located.project.repository, await entryFor(located, null));
  } catch {
    // The log has the fault that led here, and there is nowhere else to keep the event.
  }
}
