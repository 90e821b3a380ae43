import type { Contest, EntryDispute, Side } from '#memory/ledger/conflicts';
import { appliedProposals, type Change, type Proposal } from '#memory/ledger/proposals';
import type { Workspace } from '#memory/workspace';
import { currentBranch, worktreeId } from '#memory/workspace/checkouts';
import type { Repository } from '#memory/workspace/repository';
import { changedFields, clashes, currentFields, disagree } from '#memory/writer/change';
import type { CtxText } from '#memory/writer/ctx-text';
import { differingFields, SECTION_SHAPES } from '#memory/writer/fields';
import { groupBy, unique } from '#platform/collections';
import { fingerprint, sameData } from '#platform/yaml/data';
import type { EntryFields } from '#shared/ctx';
import { checkoutsFor, readIfSound } from '../origin';
import { stillPending } from '../proposals/selection';

/** One proposal's wish for one entry. */
export interface Claim {
  proposal: Proposal;
  change: Change;
}

export function proposalSide({ proposal, change: { after } }: Claim): Side {
  const { id, author, title, reason, session_id, worktree, branch } = proposal;
  return {
    id,
    proposal_id: id,
    author,
    title,
    reason,
    session_id,
    worktree,
    branch,
    value: after,
    removed: after === null,
  };
}

/** What a checkout's file holds, credited to the proposal that put it there if that is known. */
export function fileSide(checkout: Repository, value: EntryFields | null, source?: Proposal): Side {
  return {
    id: `file:${worktreeId(checkout)}`,
    proposal_id: null,
    author: source?.author ?? 'file',
    title: source?.title ?? 'Already in the file',
    reason: source?.reason ?? null,
    session_id: source?.session_id ?? null,
    worktree: checkout.root,
    branch: currentBranch(checkout),
    value,
    removed: value === null,
  };
}

/** `base` is the change whose starting point the sides are compared with. */
export function disputeOf(
  path: string,
  { section, key, before: base, rule }: Change,
  files: Side[],
  claims: Claim[],
): EntryDispute {
  const sides = [...files, ...claims.map(proposalSide)];
  const wished = claims.flatMap(({ change }) => (change.after ? changedFields(change) : []));
  const kept = claims.some(({ change }) => !change.after)
    ? files.flatMap(({ value }) => (value ? differingFields(section, base, value) : []))
    : [];
  const { main, fields } = SECTION_SHAPES[section];
  const contests = unique([main, ...fields])
    .filter((field) => wished.includes(field) || (kept.includes(field) && field !== 'id'))
    .map((field): Contest => ({
      field,
      base: base?.[field] ?? null,
      values: sides.map(({ value }) => value?.[field] ?? null),
    }));
  const isContested = (contest: Contest): number =>
    Number(unique(contest.values.filter((value) => !sameData(value, contest.base)).map(fingerprint)).length > 1);
  return {
    kind: 'entry',
    path,
    section,
    key,
    base,
    rule,
    sides,
    contests: contests.sort((a, b) => isContested(b) - isContested(a)),
  };
}

type FileReader = (checkout: Repository, path: string) => CtxText | null;

function disputeAmong(workspace: Workspace, read: FileReader, claims: [Claim, ...Claim[]]): EntryDispute[] {
  const [
    {
      proposal: { ctx_path: path },
      change: first,
    },
  ] = claims;
  // A gotcha's key is its text, so two additions of it cannot differ.
  if (
    first.section === 'gotchas' &&
    claims.every(({ change }) => !change.before && change.after?.id === undefined && changedFields(change).length === 1)
  )
    return [];
  const applied = appliedProposals(workspace.ledger, path).flatMap((proposal) =>
    proposal.changes
      .filter(({ state, section, key }) => state === 'applied' && section === first.section && key === first.key)
      .map((change): Claim => ({ proposal, change })),
  );
  const files = new Map<string, Side>();
  const meets = (claim: Claim, checkout: Repository): boolean => {
    const file = read(checkout, path);
    if (!file || !clashes(file, claim.change)) return false;
    const value = currentFields(file, first);
    const source = applied.find(({ change }) =>
      differingFields(first.section, change.after, value).every((field) => field === 'id'),
    );
    files.set(checkout.root, fileSide(checkout, value, source?.proposal));
    return true;
  };
  const behind = claims.filter((claim) => {
    // A rival that was applied in another worktree, from the same base, would clash when the branches merge.
    const rivals = applied.filter(
      ({ change }) => sameData(change.before, claim.change.before) && disagree(change, claim.change),
    );
    const checkouts = checkoutsFor(
      workspace,
      [claim, ...rivals].map(({ proposal }) => proposal),
    );
    const stands = (checkout: Repository, index: number): boolean => {
      const file = read(checkout, path);
      return index === 0 || (file !== null && rivals.some(({ change }) => !clashes(file, change)));
    };
    return checkouts.filter((checkout, index) => stands(checkout, index) && meets(claim, checkout)).length > 0;
  });
  // A revert does not wait for other proposals. One that disagrees with it meets the file once the revert is written.
  // Nor does a rename, which the others then follow.
  const ordinary = claims.filter(({ proposal, change }) => proposal.reverts_to === null && !change.renames);
  const isOpposed = (claim: Claim): boolean =>
    ordinary.includes(claim) && ordinary.some((other) => disagree(claim.change, other.change));
  const parties = claims.filter((claim) => behind.includes(claim) || isOpposed(claim));
  const [oldest] = [...behind, ...parties];
  return oldest ? [disputeOf(path, oldest.change, [...files.values()], parties)] : [];
}

/** Every entry on which pending proposals disagree with each other, or with a file that has moved on. */
export function detectDisputes(workspace: Workspace, pending: Proposal[]): EntryDispute[] {
  const files = new Map<string, CtxText | null>();
  const read: FileReader = (checkout, path) => {
    const place = `${checkout.root}\0${path}`;
    if (!files.has(place)) files.set(place, readIfSound(checkout, path));
    return files.get(place) ?? null;
  };
  const claims = pending
    .filter(({ resolves }) => !resolves)
    .flatMap((proposal) => stillPending(proposal.changes).map((change): Claim => ({ proposal, change })));
  const groups = groupBy(claims, ({ proposal, change }) =>
    JSON.stringify([proposal.ctx_path, change.section, change.key]),
  );
  return [...groups.values()].flatMap(([first, ...others]) =>
    first ? disputeAmong(workspace, read, [first, ...others]) : [],
  );
}
