import { renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { opensWork } from '#hosts/events';
import type { Memory } from '#memory/catalog/refresh';
import { fileBeforeGit } from '#memory/ledger/before-git';
import type { Workspace } from '#memory/workspace';
import { listCheckouts, worktreeId } from '#memory/workspace/checkouts';
import { ensureStateFolder, stateFolder, type Repository } from '#memory/workspace/repository';
import { listOrEmpty, makePrivateFolder, readTextOrNull, writeAtomically } from '#platform/files';
import { newId, quickHash } from '#platform/ids';
import { sanitize } from '#platform/secrets';
import { fromStored, type Database } from '#platform/sqlite';
import { LIMITS } from '#shared/limits';
import { HOOK_LIMITS } from '#shared/limits/hooks';
import type { GapCause } from '#shared/vocabulary';
import { privatePatterns } from '../sessions/privacy';
import { isDescribed, recheckedCall } from '../sessions/stored-call';
import { citedIds } from '../usage/citations';
import { agentOf } from './agent';
import type { Entry } from './entry';
import { logHookProblem } from './hook-log';
import { recordEntry } from './record';
import { remindLater } from './remind';
import { hasSeenPrivate } from './whole-text';

// Events that came while the ledger was locked or the index was being built. One file each, so that writers never race.

const FOLDER = 'backlog';
const ENDING = '.json';

/** A checkout may move while its events wait. Its id stays the same. */
type Waiting = Entry & { worktree: string };

function folderOf(repository: Repository): string {
  return join(stateFolder(repository, 'shared'), FOLDER);
}

function filesIn(folder: string): string[] {
  return listOrEmpty(folder).flatMap((name) => (name.endsWith(ENDING) ? join(folder, name) : []));
}

/** Oldest first, so those from before a `git init` lead. */
export function backlogOf(repository: Repository): string[] {
  const earlier = fileBeforeGit(repository, FOLDER);
  return [...(earlier ? filesIn(earlier) : []), ...filesIn(folderOf(repository))];
}

/** In doubt it has, as when the ledger cannot even be read. */
function mayHaveSeenPrivate(repository: Repository, session: string, ledger?: () => Database): boolean {
  const isPrivateCall = (entry: Entry | null): boolean =>
    entry?.session === session && 'call' in entry && entry.call.isPrivate;
  try {
    // The backlog is looked at first, since another process may be moving it to the ledger.
    const isWaiting = backlogOf(repository).some((file) => isPrivateCall(readWaiting(repository, file)));
    return isWaiting || !ledger || hasSeenPrivate(ledger(), session);
  } catch {
    return true;
  }
}

/** The file holds no more than the ledger would. */
function fitToKeep(entry: Entry, isWithheld: () => boolean): Entry {
  const whole = (text: string): string => sanitize(text, LIMITS.storedMessageCharacters);
  const said = (text: string): string => (text !== '' && isWithheld() ? citedIds(text).join(' ') : whole(text));
  if (entry.type === 'prompt') return { ...entry, text: (entry.subagent === null ? whole : said)(entry.text) };
  if (entry.type === 'subagent') return { ...entry, task: entry.task && said(entry.task) };
  if ('message' in entry) return { ...entry, message: said(entry.message) };
  if (!('call' in entry)) return entry;
  const { delegates, report, touched, call } = entry;
  return {
    ...entry,
    call: isDescribed(call) ? { ...call, summary: said(call.summary) } : call,
    whole: undefined,
    touched: touched.filter((path) => call.record.files.includes(path)),
    delegates: delegates && { ...delegates, task: said(delegates.task) },
    report: report && { ...report, message: citedIds(report.message).join(' ') },
  };
}

export function gapAt(entry: Entry, cause: GapCause): Entry {
  const { origin, at, agent, session, subagent, root, branch, folder } = entry;
  const head = { id: newId('evt'), origin, at, agent, session, subagent, fingerprint: null, root, branch, folder };
  return { ...head, type: 'gap', cause };
}

/** Keeps an event for later. Once the backlog is full, each session leaves one gap in it instead. */
export function addToBacklog(repository: Repository, entry: Entry, ledger?: () => Database): void {
  // The event after a call says all that the one before it does.
  if (entry.type === 'before_tool' && !entry.delegates) return;
  ensureStateFolder(repository, 'shared');
  makePrivateFolder(folderOf(repository));
  const isFull = backlogOf(repository).length >= HOOK_LIMITS.backlogEvents;
  const order = `${entry.at.replaceAll(/\D/g, '')}-${String(process.hrtime.bigint()).padStart(20, '0')}`;
  const name = isFull ? `full-${quickHash(entry.session)}` : `${order}-${entry.id}`;
  const kept: Waiting = {
    ...(isFull
      ? gapAt(entry, 'backlog_full')
      : fitToKeep(entry, () => mayHaveSeenPrivate(repository, entry.session, ledger))),
    worktree: worktreeId(repository),
  };
  writeAtomically(join(folderOf(repository), `${name}${ENDING}`), JSON.stringify(kept), 0o600);
}

/** Nothing was sent for it, so what it should have brought follows with the agent's next event. */
function recordLate(ledger: Database, memory: Memory, entry: Entry): void {
  const checked =
    'call' in entry ? { ...entry, call: recheckedCall(entry.call, privatePatterns(memory.survey)) } : entry;
  const agent = agentOf(ledger, memory, checked);
  const recorded = recordEntry(agent);
  if (!recorded) return;
  remindLater(agent, recorded);
  if (entry.type === 'prompt') agent.state.note('unanswered', recorded.request);
  else if (opensWork(entry)) agent.state.note('owed');
  else if (entry.type === 'gap' && entry.cause === 'no_receipt') agent.state.clear('unanswered');
}

/** Null for a file that a power cut left empty or cut short, which must not hold up the events behind it. */
function readWaiting(repository: Repository, file: string): Waiting | null {
  const json = readTextOrNull(file);
  // Another process may have recorded and removed it while this one waited for the ledger.
  if (json === null) return null;
  try {
    return fromStored<Waiting>(json);
  } catch {
    renameSync(file, `${file}.damaged`);
    logHookProblem(repository, `An event in the backlog cannot be read, and is kept as ${basename(file)}.damaged.`);
    return null;
  }
}

/** Records the oldest waiting events, in order. True when none is left. An event that is recorded twice counts once. */
export function recordBacklog(workspace: Workspace, memory: Memory): boolean {
  const waiting = backlogOf(workspace.repository);
  const files = waiting.slice(0, HOOK_LIMITS.backlogBatch);
  if (files.length === 0) return true;
  const { ledger, repository } = workspace;
  const roots = new Map(listCheckouts(repository).map((checkout) => [worktreeId(checkout), checkout.root]));
  ledger.write(() => {
    for (const entry of files.flatMap((file) => readWaiting(repository, file) ?? []))
      recordLate(ledger, memory, { ...entry, root: roots.get(entry.worktree) ?? entry.root });
  });
  for (const file of files) rmSync(file, { force: true });
  // While that folder is there, each hook asks git whether it came with the clone.
  const earlier = fileBeforeGit(repository, FOLDER);
  if (earlier && listOrEmpty(earlier).length === 0) rmSync(earlier, { recursive: true, force: true });
  return files.length === waiting.length;
}

/** Brings the ledger up to date, for a caller that can wait. */
export async function catchUp(workspace: Workspace): Promise<void> {
  while (backlogOf(workspace.repository).length > 0) recordBacklog(workspace, await workspace.memory());
}
