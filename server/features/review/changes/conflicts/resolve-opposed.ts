import type { Memory } from '#memory/catalog/refresh';
import {
  activeConflicts,
  isAbout,
  type Conflict,
  type OppositeDispute,
  type OppositeSide,
} from '#memory/ledger/conflicts';
import { auditRow, USER } from '#memory/ledger/history';
import { requireProposal, withStates, type Change, type ProposedChange } from '#memory/ledger/proposals';
import { record, type LedgerWrite } from '#memory/ledger/writes';
import type { Workspace } from '#memory/workspace';
import type { Repository } from '#memory/workspace/repository';
import { keyOf, SECTION_SHAPES, withFields } from '#memory/writer/fields';
import type { FileWrite } from '#memory/writer/journal';
import { changesAnything, planChanges } from '#memory/writer/plan';
import { readMemoryFile } from '#memory/writer/target';
import { refuseLocked, writeRevisions, type RevisionDraft, type Writer } from '#memory/writer/writer';
import { groupBy } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import type { ResolveInput, Share, Strategy } from '#shared/conflicts';
import { withoutSentence } from '../neighbours/sentences';
import { checkoutFor } from '../origin';
import { changesFromOperations } from '../proposals/operations';
import { creditFor, reworded } from '../proposals/rewording';
import { findSide, strategyOf, typedTexts } from './outcome';
import { conflictEntry, resolutionOf, resolvedColumns } from './record';

/** What becomes of one side: it stands as it is, it gives way, it stays in the queue, or it gets a person's words. */
type Fate = 'stands' | 'yields' | 'waits' | { text: string };

interface Edit {
  side: OppositeSide;
  checkout: Repository;
  change: Change;
}

/** What is left of a fact that gives way. Null when it goes whole. */
export function remainsOf({ statement: { section, text }, words }: OppositeSide): string | null {
  return section === 'commands' ? null : withoutSentence(text, words);
}

/** The last side is the proposal that all the others contradict. They need not contradict each other. */
function fatesOf(dispute: OppositeDispute, strategy: Strategy, input: ResolveInput): Fate[] {
  const { sides } = dispute;
  const last = sides.at(-1);
  if (strategy === 'keep-both') return sides.map(() => 'stands');
  if (strategy === 'reject') return sides.map(({ proposal_id }) => (proposal_id ? 'yields' : 'stands'));
  if (strategy === 'manual') {
    const [text = ''] = typedTexts(dispute, input).values();
    const kept = sides.find(({ proposal_id }) => !proposal_id) ?? last;
    return sides.map((side) => {
      if (side.proposal_id) return side === kept ? { text } : 'yields';
      return side.statement.text === kept?.statement.text ? { text } : 'stands';
    });
  }
  if (strategy !== 'last-write-wins' && input.accept === undefined) {
    throw new CtxkitError('conflict', 'Rules that contradict each other cannot be merged.', {
      code: 'OVERLAP',
      hint: 'Take one with --accept SIDE, reword the first with --text, or give --strategy keep-both if both hold.',
    });
  }
  const taken = input.accept === undefined ? last : findSide(dispute, input.accept);
  return sides.map((side) => {
    if (side === taken) return 'stands';
    if (taken === last || side === last) return 'yields';
    return side.proposal_id ? 'waits' : 'stands';
  });
}

function editOfFact(workspace: Workspace, memory: Memory, side: OppositeSide, text: string | null): Edit {
  const checkout = checkoutFor(workspace, side);
  const { path, section, key } = side.statement;
  const view = { ledger: workspace.ledger, memory, file: readMemoryFile(checkout, path).file, session: undefined };
  const [change] = changesFromOperations(view, [
    text === null ? { op: 'remove', section, key } : { op: 'update', section, key, value: text },
  ]);
  if (!change) throw new CtxkitError('internal', `No change was made for ${side.id}.`);
  return { side, checkout, change };
}

function settledChange(change: ProposedChange, fate: Fate): ProposedChange {
  if (typeof fate === 'string') return { ...change, state: fate === 'stands' ? 'applied' : 'dropped' };
  const { section, before } = change;
  const after = withFields(change.after, { [SECTION_SHAPES[section].main]: fate.text });
  return { ...reworded(change, { after, key: before ? change.key : keyOf(section, after) }), state: 'applied' };
}

function describeFate(side: OppositeSide, fate: Fate): string[] {
  const { path, text } = side.statement;
  if (typeof fate !== 'string') return [`${path}: ${fate.text}`];
  if (fate === 'stands') return [`${path}: ${text}`];
  const remains = remainsOf(side);
  return side.proposal_id ? [] : [remains === null ? `Removed from ${path}: ${text}` : `${path}: ${remains}`];
}

/** Writes the proposals that stand, and takes the contradicting sentence out of each fact that gives way. */
export function resolveOpposed(
  workspace: Workspace,
  writer: Writer,
  memory: Memory,
  conflict: Conflict & { dispute: OppositeDispute },
  input: ResolveInput,
): void {
  const { ledger } = workspace;
  const { id, dispute } = conflict;
  const strategy = strategyOf(input, writer.config);
  const fates = fatesOf(dispute, strategy, input);
  const judged = dispute.sides.map((side, index) => ({ side, fate: fates[index] ?? 'stands' }));
  const others = activeConflicts(ledger, 'queue').filter((each) => each.id !== id);
  const proposals = judged.flatMap(({ side, fate }) => {
    const proposal = side.proposal_id === null ? undefined : requireProposal(ledger, side.proposal_id);
    const change = proposal?.changes.find((each) => each.state === 'pending' && isAbout(conflict, each));
    if (!proposal || !change || fate === 'waits') return [];
    // An earlier proposal that stands may still have a contradiction of its own to answer for.
    const waits = others.some((other) => other.dispute.sides.at(-1)?.id === side.id && isAbout(other, change));
    return fate === 'stands' && waits ? [] : { side, proposal, change, settled: settledChange(change, fate) };
  });
  const edits: Edit[] = [
    ...judged.flatMap(({ side, fate }) =>
      side.proposal_id || fate === 'stands'
        ? []
        : editOfFact(workspace, memory, side, typeof fate === 'string' ? remainsOf(side) : fate.text),
    ),
    ...proposals.flatMap(({ side, settled: change }) =>
      change.state === 'applied' ? { side, change, checkout: checkoutFor(workspace, side) } : [],
    ),
  ];
  // Additions go first, since one may be placed after the very rule that is taken out.
  const files = [
    ...groupBy(edits, ({ checkout, side }) => `${checkout.root}\0${side.statement.path}`).values(),
  ].flatMap((group) => {
    if (!group[0]) return [];
    const [{ checkout, side }] = group;
    const changes = group.map(({ change }) => change).reverse();
    const plan = (pending?: FileWrite[]): ReturnType<typeof planChanges> => {
      const { target, file } = readMemoryFile(checkout, side.statement.path);
      return planChanges(target, file, changes, pending);
    };
    if (!input.unlock) refuseLocked(side.statement.path, changes);
    return changesAnything(plan()) ? { plan, sides: group.map((edit) => edit.side) } : [];
  });

  const resolution = resolutionOf(
    strategy,
    judged.flatMap(({ side, fate }) => describeFate(side, fate)).join('\n') || 'Nothing was written',
    USER,
  );
  const shareOf = (fate: Fate): Share => (fate === 'stands' ? 'all' : fate === 'yields' ? 'none' : 'part');
  const shares = Object.fromEntries(
    judged.flatMap(({ side, fate }) => (fate === 'waits' ? [] : [[side.id, shareOf(fate)]])),
  );
  const proposalRows = (revision: string | undefined, sides: OppositeSide[]): LedgerWrite[] =>
    proposals
      .filter(({ side }) => sides.includes(side))
      .map(({ proposal, change, settled }) =>
        withStates(
          proposal,
          proposal.changes.map((each) => (each === change ? { ...settled, revision } : each)),
          USER,
          { revision_id: revision ?? null, ...(settled.state === 'dropped' && { note: `Not chosen in ${id}` }) },
        ),
      );
  const unwritten = dispute.sides.filter((side) => !files.some(({ sides }) => sides.includes(side)));
  const closing = (revision?: string, earlier: string[] = []): LedgerWrite[] => [
    { table: 'conflicts', id, row: resolvedColumns(resolution, revision ?? null, shares, earlier) },
    ...proposalRows(revision, unwritten),
  ];
  const title = 'Resolve a contradiction';
  if (files.length === 0) {
    const row = auditRow({ ctx_path: dispute.path, change_type: 'reject', reason: title, conflict_id: id });
    ledger.write(() => record(ledger, [...closing(), { table: 'audit', row }]));
    return;
  }
  const drafts = files.map((file) => (pending: FileWrite[], earlier: string[]): RevisionDraft => {
    const own = proposals.find(({ side }) => file.sides.includes(side));
    return {
      rewrites: file.plan(pending),
      type: 'resolve',
      author: own ? creditFor(own.proposal.author, [own.settled], USER) : USER,
      approvedBy: USER,
      session: own?.proposal.session_id,
      reason: own?.proposal.reason ?? null,
      title,
      unlock: input.unlock,
      proposal: own?.proposal.id,
      conflicts: [conflictEntry(conflict, resolution)],
      records: (revision) => [
        ...proposalRows(revision, file.sides),
        ...(file === files.at(-1) ? closing(revision, earlier) : []),
      ],
    };
  });
  writeRevisions(writer, drafts);
}
