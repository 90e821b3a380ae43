import {
  findConflict,
  isAbout,
  requireConflict,
  versionOfDispute,
  type Conflict,
  type EntryDispute,
} from '#memory/ledger/conflicts';
import { USER } from '#memory/ledger/history';
import { requireProposal, withStates, type Change, type ProposedChange } from '#memory/ledger/proposals';
import type { LedgerWrite } from '#memory/ledger/writes';
import { isCtxPath } from '#memory/sources/formats';
import type { Workspace } from '#memory/workspace';
import type { Repository } from '#memory/workspace/repository';
import { currentFields } from '#memory/writer/change';
import { parseCtxText, splitBookkeeping, type CtxText } from '#memory/writer/ctx-text';
import { describeEntry, keyOf, SECTION_SHAPES, withFields, wordingOf } from '#memory/writer/fields';
import { mergeFiles } from '#memory/writer/merge-files';
import { planChanges, type Rewrite } from '#memory/writer/plan';
import { readMemoryFile } from '#memory/writer/target';
import { writeRevision, type Writer, type Written } from '#memory/writer/writer';
import { CtxkitError } from '#platform/errors';
import { shortHash } from '#platform/ids';
import { fingerprint } from '#platform/yaml/data';
import type { ResolveInput } from '#shared/conflicts';
import type { EntryFields } from '#shared/ctx';
import { checkoutsFor, requireVersion } from '../origin';
import { reworded } from '../proposals/rewording';
import { decideOutcome, valuesInOne, type Outcome } from './outcome';
import { conflictEntry, resolutionOf, resolvedColumns } from './record';
import { sharesOf } from './shares';

export function requireActive(workspace: Workspace, id: string, version: string | undefined): Conflict {
  const conflict = requireConflict(findConflict(workspace.ledger, id), id);
  if (conflict.status !== 'active')
    throw new CtxkitError('conflict', `${id} is already resolved.`, { code: 'NOT_PENDING' });
  requireVersion(id, versionOfDispute(conflict.dispute), version);
  return conflict;
}

/** The first side keeps the entry, and each other gets a copy under a name of its own. */
function separately(dispute: EntryDispute, { winners }: Outcome, current: EntryFields | null): Change[] {
  const { section, key, contests } = dispute;
  const name = SECTION_SHAPES[section].name ?? 'id';
  const wishes = winners.map((side) =>
    Object.fromEntries(contests.map(({ field, values }) => [field, values[dispute.sides.indexOf(side)] ?? null])),
  );
  return [...new Map(wishes.map((wish) => [fingerprint(wish), wish])).values()].map((wish, index) => {
    const fields = withFields(current ?? dispute.base, wish);
    if (index === 0) return { section, key, before: current, after: fields };
    const copy = `${key}-${shortHash(4, fingerprint(wish))}`;
    return { section, key: copy, before: null, after: withFields(fields, { [name]: copy }) };
  });
}

/** The first side rewords the rule, and each other's words become a rule of their own after it. */
function asNeighbours(
  { path, section, key, rule }: EntryDispute,
  { winners }: Outcome,
  current: EntryFields | null,
): Change[] {
  const [first = null, ...others] = winners.map(({ value }) => value);
  const place = { path, after: rule?.mark, heading: rule?.mark?.heading ?? undefined };
  return [
    { section, key, rule, before: current, after: first },
    ...others.map((after) => ({ section, key: keyOf(section, after ?? {}), rule: { place }, before: null, after })),
  ];
}

/** What the outcome means for one checkout's copy of the file. */
export function changesFor(dispute: EntryDispute, outcome: Outcome, file: CtxText): Change[] {
  const { section, key, contests, rule } = dispute;
  const before = currentFields(file, dispute);
  if (outcome.strategy === 'reject') return [];
  if (outcome.removed) return [{ section, key, rule, before, after: null }];
  const isOneRule = rule?.mark?.kind === 'fact' || rule?.mark?.kind === 'part';
  if (outcome.strategy === 'keep-both' && isOneRule) return asNeighbours(dispute, outcome, before);
  if (outcome.strategy === 'keep-both' && !['summary', 'key_files', 'rules'].includes(section))
    return separately(dispute, outcome, before);
  const edits = valuesInOne(dispute, outcome).flatMap((value, index) =>
    value === undefined ? [] : [[contests[index]?.field, value]],
  );
  const start = before ?? outcome.winners.find(({ value }) => value)?.value ?? dispute.base;
  return [{ section, key, rule, before, after: withFields(start, Object.fromEntries(edits)) }];
}

/** Copies that now differ only in their history get all of it, or git would stop at that difference. */
function withSharedHistory(first: Rewrite, others: Rewrite[]): [Rewrite, ...Rewrite[]] {
  const { path, text } = first.after;
  if (!isCtxPath(path)) return [first, ...others];
  const { body } = splitBookkeeping(text);
  if (others.some(({ after }) => splitBookkeeping(after.text).body !== body)) return [first, ...others];
  const base = parseCtxText(path, body);
  const after = others.reduce(
    (ours, other) => parseCtxText(path, mergeFiles({ base, ours, theirs: other.after }).text),
    first.after,
  );
  return [{ ...first, after }, ...others.map((other) => ({ ...other, after }))];
}

/** Settles the entry in every side's checkout, with one revision, so that their branches merge afterwards. */
export function writeResolution(
  workspace: Workspace,
  writer: Writer,
  id: string,
  input: ResolveInput,
  more: (revision: string) => LedgerWrite[] = () => [],
): Written {
  const conflict = requireActive(workspace, id, input.version);
  const { dispute } = conflict;
  if (dispute.kind !== 'entry') throw new CtxkitError('invalid', `A proposal cannot resolve ${id}.`);
  const outcome = decideOutcome(dispute, input, writer.config);
  const rule = dispute.rule && { ...dispute.rule, inCopies: input.copies ?? dispute.rule.inCopies };
  const rewrite = (checkout: Repository): [Rewrite, ...Rewrite[]] => {
    const { target, file } = readMemoryFile(checkout, dispute.path);
    return planChanges(target, file, changesFor({ ...dispute, rule }, outcome, file));
  };
  const [checkout = workspace.repository, ...others] = checkoutsFor(workspace, dispute.sides);
  const [first, ...copies] = rewrite(checkout);
  const kept = changesFor(dispute, outcome, first.before).map(({ after }) =>
    after ? wordingOf(dispute.section, after) : 'Removed it',
  );
  const resolution = resolutionOf(outcome.strategy, kept.join('\n') || 'Left it as it was', USER);
  const shares = sharesOf(dispute, outcome);
  const [result] = changesFor(dispute, outcome, first.before);
  const settled = (revision: string): LedgerWrite[] =>
    dispute.sides.flatMap((side) => {
      if (side.proposal_id === null) return [];
      const proposal = requireProposal(workspace.ledger, side.proposal_id);
      const state = shares[side.id] === 'none' ? 'dropped' : 'applied';
      const asWritten = (change: ProposedChange): ProposedChange =>
        shares[side.id] === 'part' && result ? reworded(change, { key: change.key, after: result.after }) : change;
      const changes = proposal.changes.map((change): ProposedChange =>
        change.state === 'pending' && isAbout(conflict, change) ? { ...asWritten(change), state, revision } : change,
      );
      return [
        withStates(proposal, changes, USER, {
          revision_id: revision,
          ...(state === 'dropped' && { note: `Not chosen in ${id}` }),
        }),
      ];
    });
  return writeRevision(writer, {
    rewrites: withSharedHistory(first, [...copies, ...others.flatMap(rewrite)]),
    type: 'resolve',
    author: USER,
    approvedBy: USER,
    reason: null,
    title: `Resolve the conflict over ${describeEntry(dispute.section, dispute.base ?? dispute.sides[0]?.value ?? null)}`,
    unlock: input.unlock,
    conflicts: [conflictEntry(conflict, resolution)],
    records: (revision) => [
      { table: 'conflicts', id, row: resolvedColumns(resolution, revision, shares) },
      ...settled(revision),
      ...more(revision),
    ],
  });
}
