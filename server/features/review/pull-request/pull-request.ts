import { identitiesIn } from '#features/observe/rules/identities';
import { requirePerson } from '#features/observe/rules/people';
import { RuleRecord, ruleRecord } from '#features/observe/rules/record';
import { lastSetAside } from '#memory/ledger/open';
import { readSyncState } from '#memory/ledger/team/state';
import { describeProblem, problemsOf } from '#memory/problems';
import type { Workspace } from '#memory/workspace';
import { currentBranch } from '#memory/workspace/checkouts';
import { withoutSecrets } from '#memory/writer/fields';
import { unique } from '#platform/collections';
import { IN_MEMORY, type Database } from '#platform/sqlite';
import { clip, oneLine, plural } from '#platform/text';
import { PULL_REQUEST_LIMITS } from '#shared/limits/pull-request';
import type { PullRequest, PullRequestInput, PullRequestRow } from '#shared/pull-request';
import { readCtxChanges } from '../changes/ctx-changes';
import { currentDrift } from '../drift/current';
import { readBranchFacts } from './branch-facts';
import { rulesBrokenIn } from './broken-rules';
import { checksOf } from './checks';
import { asCommitted, type Committed } from './committed';
import { contractsOver } from './contracts';
import { doubtsFrom } from './doubts';
import { decisionsOf, entryChanges } from './entries';
import { commitsWithSessions, findAnySession } from './find-sessions';
import { hasChanged } from './has-changed';
import { renderPullRequest, type Report } from './markdown/render';
import type { Range } from './range';
import { servedFacts } from './served';
import { editsOf, gapsOf, promptsOf, readWorks, type Work } from './session-work';
import { findSubject, ledgerOrEmpty, type Subject } from './subject';

function editedBy(work: Work): string[] {
  return unique(editsOf(work).flatMap(({ files }) => files));
}

function filesOf(range: Range | null, works: Work[]): PullRequestRow<'files'>[] {
  if (range?.commits.length)
    return range.files.map(({ path, oldPath, status }) => ({ path, old_path: oldPath, status }));
  return unique(works.flatMap(editedBy)).map((path) => ({ path, old_path: null, status: 'edited' }));
}

function recordedCommits({ session, steps }: Work): PullRequestRow<'commits'>[] {
  return steps.flatMap(({ kind, commit: id, text: subject }) =>
    kind === 'commit' && id ? [{ id, subject, sessions: [session.id] }] : [],
  );
}

function describeWork(work: Work, changed: Set<string>, input: PullRequestInput): PullRequestRow<'sessions'> {
  const { id, agent_id: agent, person, started_at, foundBy: found_by } = work.session;
  const opening = input.include_requests ? work.request : null;
  const request = opening && clip(oneLine(opening), PULL_REQUEST_LIMITS.pullRequestOpeningCharacters);
  const files = editedBy(work).filter((path) => changed.has(path));
  return { id, agent, person, from_teammate: work.shared !== undefined, started_at, found_by, request, files };
}

function noteOnUnrecorded(ledger: Database, commits: PullRequestRow<'commits'>[]): string[] {
  const absent = unique(commits.flatMap(({ sessions }) => sessions)).filter((id) => !findAnySession(ledger, id));
  if (absent.length === 0) return [];
  return [`Trailers name ${plural(absent.length, 'session')} of which this clone has no record.`];
}

function noteOnLeftOut(described: Work[], all: Work[]): string[] {
  if (described.length === all.length) return [];
  return [
    `Only the latest ${described.length} sessions are described. Broken rules are counted over all ${all.length}.`,
  ];
}

function noteOnTeammates(works: Work[]): string[] {
  const count = works.filter(({ shared }) => shared).length;
  return count === 0 ? [] : [`For ${plural(count, 'session')}, the edits and commands are on a teammate’s machine.`];
}

function noteOnDamage({ repository }: Workspace, range: Range | null): string[] {
  if (!range || (lastSetAside(repository) ?? '') <= range.since) return [];
  return ['A damaged ledger was set aside after this branch began, so sessions and checks may be missing.'];
}

async function gather(
  workspace: Workspace,
  record: RuleRecord,
  { range, sessions, notes }: Subject,
  committed: Committed,
  input: PullRequestInput,
): Promise<Report> {
  const [{ ledger }, { memory }] = [record, committed];
  const diff = range?.files ?? [];
  const drift = diff.length > 0 ? await currentDrift(committed.workspace) : null;
  const [ctxFiles, branchFacts] = await Promise.all([
    readCtxChanges(workspace.repository.root, diff),
    readBranchFacts(memory, diff),
  ]);
  const ownName = readSyncState(ledger)?.person ?? null;
  const wanted = sessions
    .map((session) => (session.person === null ? { ...session, person: ownName } : session))
    .filter(({ person }) => input.person === undefined || person === input.person);
  const everyWork = readWorks(ledger, wanted, range);
  const commits = range ? commitsWithSessions(ledger, range) : everyWork.flatMap(recordedCommits);
  const files = filesOf(range, everyWork);
  const changed = new Set(files.flatMap(({ path, old_path }) => (old_path === null ? [path] : [path, old_path])));
  const authors = everyWork.filter((work) => work.session.foundBy === 'named' || hasChanged(ledger, work, changed));
  const works = authors.slice(-PULL_REQUEST_LIMITS.pullRequestSessions);
  const errors = problemsOf(memory).filter(({ severity }) => severity === 'error');
  return {
    branch: range ? currentBranch(workspace.repository) : (sessions[0]?.branch ?? null),
    base: range?.base ?? null,
    sessions: works.map((work) => describeWork(work, changed, input)),
    commits,
    files,
    broken_rules: rulesBrokenIn(record, memory, authors),
    ...contractsOver(ledger, memory, { paths: [...changed], works, branchFacts }),
    doubts: await doubtsFrom(memory, { files: diff, findings: drift?.findings ?? [], branchFacts }),
    decisions: input.include_decisions ? decisionsOf(ledger, ctxFiles, works) : [],
    ctx_changes: entryChanges(ctxFiles),
    commands: checksOf(workspace.repository, committed, { works, everyWork, changed, range }),
    gaps: gapsOf(everyWork),
    facts: servedFacts(ledger, identitiesIn(ledger, memory), works),
    prompts: input.include_prompts ? promptsOf(works) : [],
    notes: [
      ...notes,
      ...noteOnLeftOut(works, authors),
      ...noteOnUnrecorded(ledger, commits),
      ...noteOnTeammates(works),
      ...noteOnDamage(workspace, range),
      ...ctxFiles.flatMap(({ path, changes }) => (changes ? [] : `${path} is too broken to compare by entry.`)),
      ...errors.map(describeProblem),
    ],
  };
}

/** What a reviewer should know about the branch that is checked out, from git, the facts and the ledger alone. */
export async function describePullRequest(workspace: Workspace, input: PullRequestInput): Promise<PullRequest> {
  const ledger = ledgerOrEmpty(workspace);
  try {
    const record =
      ledger.path === IN_MEMORY ? new RuleRecord(ledger, await workspace.memory()) : await ruleRecord(workspace);
    const subject = await findSubject(workspace, ledger, input);
    requirePerson(ledger, input.person);
    const gathered = await asCommitted(workspace, record.memory, subject.range, (committed) =>
      gather(workspace, record, subject, committed, input),
    );
    // Commit subjects, paths and old versions of a `.ctx` have not been through the ledger's redaction.
    const report = withoutSecrets(gathered);
    return { ...report, markdown: renderPullRequest(report, input.full) };
  } finally {
    if (ledger.path === IN_MEMORY) ledger.close();
  }
}
