import * as z from 'zod/mini';
import { asProposed, isAddedByReviewer } from '#features/review/changes/proposals/rewording';
import { sourceOfKey } from '#memory/fact-keys';
import type { ProposedCheck } from '#memory/ledger/check-proposals';
import type { Change, Proposal, RuleMark, RulePlace } from '#memory/ledger/proposals';
import { withoutSecrets } from '#memory/writer/fields';
import { folderOf, joinInside } from '#platform/repo-path';
import { TEAM_LIMITS } from '#shared/limits/team';
import { offer as offerSchema, type Decision, type Offer, type SharedChange } from '#shared/team-review';
import { cleanName } from '../names';
import type { Privacy } from './privacy';

function markOf(mark: RuleMark | undefined): RuleMark | undefined {
  if (!mark) return undefined;
  const { kind, key, content, context, heading, previous, next, twins, others } = mark;
  return { kind, key, content, context, heading, previous, next, twins, others };
}

function placeOf({ path, isNew, paths, after, under, heading }: RulePlace): RulePlace {
  return { path, isNew, paths, after: markOf(after), under: markOf(under), heading };
}

/** Only the team's files are named as copies, or as an entry's new home. */
export function sharedChangeOf(
  { section, key, before, after, rule, movedTo }: Change,
  { isTeamFile }: Privacy,
): SharedChange {
  const shared = rule && {
    mark: markOf(rule.mark),
    place: rule.place && placeOf(rule.place),
    to: rule.to?.map(placeOf),
    copies: rule.copies?.filter(isTeamFile),
    inCopies: rule.inCopies,
  };
  return withoutSecrets({
    section,
    key,
    before,
    after,
    rule: shared,
    ...(movedTo && isTeamFile(movedTo.path) && { movedTo }),
  });
}

/** The files that applying them would write, apart from copies. */
export function pathsOf(path: string, changes: Change[]): string[] {
  return [
    path,
    ...changes.flatMap(({ rule }) => [rule?.place ?? [], rule?.to ?? []].flat().map((place) => place.path)),
  ];
}

/** The files from which it newly takes a line as its anchor, or a passage as its origin. */
function filesQuotedBy({ before, after }: Change): string[] {
  const [had, has] = [before, after].map((fields) => [fields?.anchor?.path, fields?.origin?.replace(/#.*/s, '')]);
  return (has ?? []).flatMap((path) => (path === undefined || had?.includes(path) ? [] : path));
}

export function isTooLarge(offer: unknown): boolean {
  return Buffer.byteLength(JSON.stringify(offer)) > TEAM_LIMITS.proposalBytes;
}

export function isTooLong(wrote: Decision['wrote']): boolean {
  return JSON.stringify(wrote).length >= TEAM_LIMITS.wordingCharacters;
}

/** A heading or a glob is written to a file as its words are. A heading that is there already has a mark. */
function objectionTo({ before, after, rule }: Change, proposal: Proposal, privacy: Privacy): string | null {
  const places = [rule?.place ?? [], rule?.to ?? []].flat();
  const added = places.map(({ paths, heading, after: anchor, under }) => [paths, (anchor ?? under) ? null : heading]);
  return privacy.objection([after, added], before, proposal);
}

function checked(offer: Offer): Offer | string {
  return isTooLarge(offer) || !z.safeParse(offerSchema, offer).success ? 'It is too large.' : offer;
}

const UNTRACKED = 'It is for a file that git does not track.';

/** What is shared of it, or else why nothing is. */
export function offerOfProposal(proposal: Proposal, privacy: Privacy): Offer | string {
  const { id, ctx_path: path, author, session_id, branch, created_at, opened_at } = proposal;
  const changes = proposal.changes.filter((change) => !isAddedByReviewer(change)).map(asProposed);
  if (proposal.resolves) return 'It resolves a conflict of this clone.';
  if (!pathsOf(path, changes).every(privacy.isTeamFile)) return UNTRACKED;
  const isTeams = (written: string): boolean =>
    [folderOf(path), ''].some((folder) => privacy.isTracked(joinInside(folder, written) ?? ''));
  if (!changes.flatMap(filesQuotedBy).every(isTeams)) return 'It quotes a file that git does not track.';
  if (changes.some(({ isLesson }) => isLesson)) return 'ctxkit drafted it from the commands and edits of a session.';
  const [objection] = changes.flatMap((change) => objectionTo(change, proposal, privacy) ?? []);
  return (
    objection ??
    checked({
      kind: 'changes',
      id,
      author: cleanName(author),
      session: session_id && cleanName(session_id),
      created_at,
      branch: branch && cleanName(branch),
      opened_at,
      path,
      changes: changes.map((change) => sharedChangeOf(change, privacy)),
    })
  );
}

export function offerOfCheck(proposed: ProposedCheck, privacy: Privacy): Offer | string {
  const { id, key, content, definition, author, session_id, created_at } = proposed;
  if (!privacy.isTeamFile(sourceOfKey(key))) return UNTRACKED;
  const session = session_id && cleanName(session_id);
  return (
    privacy.objection(definition, content, proposed) ??
    checked({ kind: 'check', id, author: cleanName(author), session, created_at, key, definition })
  );
}
