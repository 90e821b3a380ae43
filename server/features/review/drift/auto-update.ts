import { sourcesWith } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import { adriftSources } from '#memory/catalog/sources';
import { conflictsOfProposal } from '#memory/ledger/conflicts';
import {
  isPending,
  proposalsWith,
  requireProposal,
  withExpiry,
  type Change,
  type Proposal,
} from '#memory/ledger/proposals';
import { findSession } from '#memory/ledger/sessions';
import { record } from '#memory/ledger/writes';
import { isCtxPath, sourceAt } from '#memory/sources/formats';
import type { Workspace } from '#memory/workspace';
import { diffCtx, findEntry } from '#memory/writer/ctx-text';
import { applyChanges } from '#memory/writer/edit';
import { withFields } from '#memory/writer/fields';
import { isRuleText } from '#memory/writer/rules/rule-text';
import { unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { folderOf, isWithin } from '#platform/repo-path';
import { redact } from '#platform/secrets';
import { clip } from '#platform/text';
import { DRIFT_LIMITS } from '#shared/limits/drift';
import type { Proposed } from '#shared/proposals';
import { syncQueue } from '../changes/conflicts/sync';
import type { Viewpoint } from '../changes/proposals/bases';
import { inProposals, inSources } from '../changes/proposals/duplicates';
import { isEditable } from '../changes/proposals/open';
import { submit, viewOf, type Authorship } from '../changes/proposals/submit';
import { correctionFor, oneForEachEntry } from './corrections';
import { detectDrift, type Drift } from './detect';
import { actionsFor } from './finding';
import { commandLessons, keyFileLessons, type Lesson } from './lessons';
import { proposeRenames, proposeRuleUpdate } from './rule-update';
import { callsFor, proposalsForMissingFiles, TITLE, withdrawOutdated } from './withdraw';

interface Suggestion {
  change: Change;
  reason: string;
}

async function lessonsOf({ ledger }: Workspace, memory: Memory, id: string | undefined): Promise<Lesson[]> {
  const session = id === undefined ? undefined : findSession(ledger, id);
  if (!session) return [];
  return [...(await keyFileLessons(memory, ledger, session)), ...commandLessons(memory, ledger, session)];
}

/** A key file that git never had may be about to be written, so it is retired only on request. */
function fromDrift({ file }: Viewpoint, { findings, head }: Drift, isRequested: boolean): Suggestion[] {
  return findings.flatMap((finding) => {
    const { reason, withheld, hasNoHistory, fact, details } = finding;
    const isMissing = hasNoHistory ? isRequested && fact?.section === 'key_files' : withheld;
    const [likeliest] = actionsFor(finding);
    const isPlain = likeliest === 'follow' || likeliest === 'narrow';
    const action = isPlain ? likeliest : reason === 'file_deleted' && isMissing && 'retire';
    const change = action ? correctionFor(file, finding, action, head) : null;
    return change ? [{ change, reason: details }] : [];
  });
}

function fromLessons({ file }: Viewpoint, lessons: Lesson[], earlier: Proposal[]): Suggestion[] {
  // A description or a command may be worded otherwise next time, and is still the same suggestion.
  const turnedDown = earlier.flatMap(({ changes }) => changes.filter(({ state }) => state === 'dropped'));
  return lessons.flatMap(({ ctxPath, section, key, fields, replaces, reason }) => {
    const before = findEntry(file, section, key)?.fields ?? null;
    const isWanted = before === null || replaces.includes(before.command ?? '');
    const wasRejected = turnedDown.some((change) => change.section === section && change.key === key && change.after);
    if (ctxPath !== file.path || !isWanted || wasRejected) return [];
    return [{ change: { section, key, before, after: withFields(before, fields), isLesson: true }, reason }];
  });
}

function reasonsOf(suggestions: Suggestion[]): string {
  return clip(redact(unique(suggestions.map(({ reason }) => reason)).join(' ')), 1000);
}

function isSameEntry(a: Change, b: Change): boolean {
  return a.section === b.section && a.key === b.key;
}

/** Adds what is new to the open proposal, in place of what it said of the same entry. Null when nothing is new. */
function extend(workspace: Workspace, { memory, file }: Viewpoint, id: string, all: Suggestion[]): Proposed | null {
  const { ledger } = workspace;
  const isSaid = inSources(memory, file);
  const diff = ledger.write(() => {
    const open = requireProposal(ledger, id);
    const isProposed = inProposals(ledger, memory.config, file.path);
    const isDecided = (change: Change): boolean =>
      open.changes.some((other) => other.state !== 'pending' && isSameEntry(other, change));
    const chosen = oneForEachEntry(all.map(({ change }) => change));
    const added = chosen.filter((change) => !isDecided(change) && !isSaid(change) && !isProposed(change));
    const fresh = all.filter(({ change }) => added.includes(change));
    if (fresh.length === 0 || open.status !== 'proposed') return null;
    const kept = open.changes.filter((other) => !added.some((change) => isSameEntry(other, change)));
    const changes = [...kept, ...added.map((change) => ({ ...change, state: 'pending' }))];
    const after = applyChanges(
      file,
      changes.filter(({ state }) => state === 'pending'),
    );
    const reason = clip(`${open.reason ?? ''} ${reasonsOf(fresh)}`.trim(), 2000);
    record(ledger, [{ table: 'proposals', id, row: { changes: JSON.stringify(changes), reason } }]);
    return diffCtx(file.path, file.text, after.text);
  });
  if (diff === null) return null;
  syncQueue(workspace, memory.config);
  const { status, ctx_path, created_at } = requireProposal(ledger, id);
  const conflicts = conflictsOfProposal(ledger, id).map((conflict) => conflict.id);
  return { id, status, ctx_path, created_at, diff, conflicts, notes: [`Added to ${id}, which was already open.`] };
}

async function proposeFor(
  workspace: Workspace,
  path: string,
  lessons: Lesson[],
  by: Authorship,
  isRequested: boolean,
): Promise<Proposed> {
  // The wording on disk is the base, whichever one the session was served.
  const view = await viewOf(workspace, path, undefined);
  if (isRuleText(view.file))
    return isRequested ? proposeRuleUpdate(workspace, view, lessons, by) : proposeRenames(workspace, view, by);
  const drift = await detectDrift(view.memory, view.file.path);
  withdrawOutdated(workspace, view, (change) => drift.findings.some((finding) => callsFor(finding, change)));
  const earlier = proposalsWith(workspace.ledger, { ctx_path: view.file.path });
  const suggestions = [...fromDrift(view, drift, isRequested), ...fromLessons(view, lessons, earlier)];
  const mine = earlier.filter(
    (proposal) => isPending(withExpiry(view.memory.config, proposal)) && proposal.session_id === (by.session ?? null),
  );
  const open = mine.find(({ title, worktree }) => title === TITLE && worktree === workspace.repository.root);
  const blocker = open ?? (by.session === undefined ? undefined : mine[0]);
  if (blocker && suggestions.length > 0) {
    const { id, ctx_path, created_at } = blocker;
    const notes = [`${id} is still open for this file, so nothing more was proposed.`];
    const extended = open && extend(workspace, view, id, suggestions);
    return extended ?? { id, status: 'duplicate', ctx_path, created_at, diff: '', conflicts: [], notes };
  }
  const changes = oneForEachEntry(suggestions.map(({ change }) => change));
  const authorship = { ...by, title: by.title ?? TITLE, reason: by.reason ?? reasonsOf(suggestions) };
  return submit(workspace, view, { changes, notes: [] }, authorship);
}

/** Proposes what drift, and the session's work if there is one, say that one source should change. */
export async function proposeUpdate(workspace: Workspace, input: Authorship & { ctx_path: string }): Promise<Proposed> {
  const lessons = await lessonsOf(workspace, await workspace.memory(), input.session);
  return proposeFor(workspace, input.ctx_path, lessons, input, true);
}

/** The same for every source at or below `scope` that has something to change. Returns what could not be proposed. */
export async function proposeAfterWork(workspace: Workspace, session: string, scope = ''): Promise<string[]> {
  const memory = await workspace.memory();
  const lessons = await lessonsOf(workspace, memory, session);
  const withDeadRefs = memory.survey.diagnostics.filter(({ code }) => code === 'DEAD_LINK').map(({ path }) => path);
  const withProposals = sourcesWith(
    memory.catalog,
    'path',
    unique(proposalsForMissingFiles(workspace).map(({ ctx_path }) => ctx_path)),
  );
  const paths = unique([
    ...lessons.map(({ ctxPath }) => ctxPath),
    ...adriftSources(memory.catalog),
    ...withDeadRefs,
    ...withProposals.map(({ path }) => path),
  ]);
  const inScope = paths
    .filter((path) => isWithin(sourceAt(path)?.folder ?? folderOf(path), scope))
    .sort((a, b) => Number(isCtxPath(b)) - Number(isCtxPath(a)));
  const problems: string[] = [];
  let made = 0;
  for (const path of inScope.slice(0, DRIFT_LIMITS.filesInTurn)) {
    if (!isCtxPath(path) && !isEditable(memory, path)) continue;
    try {
      if ((await proposeFor(workspace, path, lessons, { session }, false)).diff !== '') made++;
    } catch (error) {
      if (!(error instanceof CtxkitError)) throw error;
      problems.push(error.message);
    }
    if (made === DRIFT_LIMITS.proposalsInTurn) break;
  }
  return problems;
}
