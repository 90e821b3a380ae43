import { conflictsOfProposal } from '#memory/ledger/conflicts';
import { addEvent } from '#memory/ledger/events';
import { USER } from '#memory/ledger/history';
import {
  insertProposal,
  pendingProposals,
  requireProposal,
  type Change,
  type Proposal,
} from '#memory/ledger/proposals';
import { applyRetentionIfDue } from '#memory/ledger/retention';
import { findSession, openSession } from '#memory/ledger/sessions';
import type { Workspace } from '#memory/workspace';
import { currentBranch } from '#memory/workspace/checkouts';
import { currentFields } from '#memory/writer/change';
import type { CtxText } from '#memory/writer/ctx-text';
import { diffOfPlan, planChanges, type Rewrite } from '#memory/writer/plan';
import { isRuleText } from '#memory/writer/rules/rule-text';
import { readTarget } from '#memory/writer/target';
import { refuseNewSecrets } from '#memory/writer/writer';
import { unique } from '#platform/collections';
import { toCtxkitError } from '#platform/errors';
import { newId } from '#platform/ids';
import { redact, sanitize } from '#platform/secrets';
import { oneLine } from '#platform/text';
import { now } from '#platform/time';
import { LIMITS } from '#shared/limits';
import type { Proposed, ProposeInput } from '#shared/proposals';
import { policyFor, type Policy } from '../auto-approve';
import { findOpposites, oppositionsIn, wasOpposed } from '../conflicts/opposed';
import { syncQueue } from '../conflicts/sync';
import { applyAutomatically } from './apply';
import type { Viewpoint } from './bases';
import { inProposals, inSources } from './duplicates';
import type { Draft } from './from-text';
import { openForProposal } from './open';
import { defaultTitle } from './title';

export type Authorship = Pick<ProposeInput, 'title' | 'reason' | 'session' | 'author' | 'may_repeat'> &
  Partial<Pick<Proposal, 'branch' | 'reverts_to'>>;

/** Reads the `.ctx` or rule file that a proposal is for. It need not exist, but its folder must. */
export async function viewOf(workspace: Workspace, written: string, session: string | undefined): Promise<Viewpoint> {
  const memory = await workspace.memory();
  return { ledger: workspace.ledger, memory, file: openForProposal(memory, written), session };
}

/** What the changes would make of the file as it was read. It throws if they can never be written. */
export function tryChanges({ memory, file }: Pick<Viewpoint, 'memory' | 'file'>, changes: Change[]): Rewrite[] {
  const rewrites = planChanges({ ...readTarget(memory.repository, file.path), text: file.text }, file, changes);
  if (isRuleText(file)) for (const rewrite of rewrites) refuseNewSecrets(rewrite);
  return rewrites;
}

function isAutoApproved({ sections, excludedOwners }: Policy, file: CtxText, changes: Change[]): boolean {
  return changes.every((change) => {
    const versions = [change.before, change.after, currentFields(file, change)];
    const isGuarded = versions.some(
      (fields) => fields?.locked || (fields?.owner && excludedOwners.includes(fields.owner)),
    );
    return !isGuarded && change.section !== 'rules' && sections.includes(change.section);
  });
}

/** Call it in a transaction. */
export function enqueue(
  workspace: Workspace,
  path: string,
  changes: Change[],
  by: Authorship,
  resolves: Proposal['resolves'],
): Proposal {
  const { ledger, repository } = workspace;
  const session = by.session === undefined ? undefined : findSession(ledger, by.session);
  const reason = sanitize(by.reason ?? '', LIMITS.fieldCharacters).trim() || null;
  const proposal: Proposal = {
    id: newId('prop'),
    ctx_path: path,
    status: 'proposed',
    title: oneLine(sanitize(by.title ?? reason ?? '', 120)) || defaultTitle(changes),
    reason,
    author: redact(session?.agent_id ?? by.author ?? (by.session === undefined ? USER : 'agent')),
    session_id: by.session ?? null,
    worktree: repository.root,
    // A session's own branch is the one that it began on.
    branch: by.branch ?? currentBranch(repository) ?? session?.branch ?? null,
    created_at: now(),
    opened_at: now(),
    resolved_at: null,
    resolved_by: null,
    note: null,
    approved_at: null,
    revision_id: null,
    reverts_to: by.reverts_to ?? null,
    changes: changes.map((change) => ({ ...change, state: 'pending' })),
    resolves,
  };
  insertProposal(ledger, proposal);
  if (by.session !== undefined) {
    if (!session)
      openSession(ledger, {
        id: by.session,
        root: repository.root,
        folder: '',
        branch: proposal.branch,
        agent: by.author ?? null,
      });
    addEvent(ledger, {
      session: by.session,
      type: 'proposal',
      summary: proposal.title,
      payload: { proposal_id: proposal.id },
    });
  }
  return proposal;
}

function offerOfCopies({ id, changes }: Proposal): string[] {
  const offered = changes.filter(({ rule }) => rule?.copies?.length && !rule.inCopies);
  if (offered.length === 0) return [];
  const copies = unique(offered.flatMap(({ rule }) => rule?.copies ?? [])).join(' and ');
  const command = `\`ctxkit apply ${id} --copies\``;
  return offered.some(({ before }) => before)
    ? [`The same line is in ${copies}. ${command} changes it there too.`]
    : [`${command} adds it to ${copies} too.`];
}

/** Queues the changes that are new, notes any conflict, and applies them if the config approves. */
export async function submit(
  workspace: Workspace,
  { memory, file }: Viewpoint,
  draft: Draft,
  by: Authorship,
  resolves: Proposal['resolves'] = null,
): Promise<Proposed> {
  const { ledger } = workspace;
  const isKeptWhole = Boolean(resolves ?? by.reverts_to ?? by.may_repeat);
  const alreadySaid = draft.changes.map(isKeptWhole ? () => null : inSources(memory, file));
  // Tried before anything is stored, so that a change that can never be written is refused now.
  const trial = tryChanges(
    { memory, file },
    draft.changes.filter((_, index) => !alreadySaid[index]),
  );
  applyRetentionIfDue(ledger, memory.config);
  const { duplicates, proposal } = ledger.write(() => {
    const alreadyProposed = isKeptWhole ? () => null : inProposals(ledger, memory.config, file.path);
    const found = draft.changes.map((change, index) => alreadySaid[index] ?? alreadyProposed(change));
    const fresh = draft.changes.filter((_, index) => !found[index]);
    return {
      duplicates: found.filter((each) => each !== null),
      proposal: fresh.length > 0 ? enqueue(workspace, file.path, fresh, by, resolves) : null,
    };
  });
  const notes = [...draft.notes, ...duplicates.map(({ message }) => message)];
  if (!proposal) {
    const id = duplicates.find((duplicate) => duplicate.proposal)?.proposal ?? null;
    return {
      id,
      status: duplicates.length > 0 ? 'duplicate' : 'unchanged',
      ctx_path: file.path,
      created_at: now(),
      diff: '',
      conflicts: [],
      notes,
    };
  }
  const { id, author, changes, created_at } = proposal;
  const findings = findOpposites(workspace, memory, pendingProposals(ledger, memory.config), id);
  syncQueue(workspace, memory.config, findings);
  notes.push(...conflictsOfProposal(ledger, id).flatMap(({ dispute }) => oppositionsIn(dispute)));
  notes.push(...offerOfCopies(proposal));
  const policy = policyFor(workspace, memory.config, author);
  if (changes.some(({ section }) => section !== 'rules' && policy.standings.get(section) === 'not_allowed'))
    notes.push('It waits for review: nobody has allowed the repository’s auto_approve in this clone.');
  // New words may make a new check, which must not block before a person has seen it.
  const blocks = changes.some(
    ({ section, key }) => memory.checks.get(`${file.path}#${section}/${key}`)?.onBreak === 'block',
  );
  if (!resolves && !by.may_repeat && !blocks && !wasOpposed(findings, id) && isAutoApproved(policy, file, changes)) {
    await applyAutomatically(workspace, id).catch((error: unknown) =>
      notes.push(`It waits for review: ${toCtxkitError(error).message}`),
    );
  }
  const diff = diffOfPlan(duplicates.length > 0 ? tryChanges({ memory, file }, changes) : trial);
  const { status } = requireProposal(ledger, id);
  return {
    id,
    status,
    ctx_path: file.path,
    created_at,
    diff,
    conflicts: conflictsOfProposal(ledger, id).map((conflict) => conflict.id),
    notes,
  };
}
