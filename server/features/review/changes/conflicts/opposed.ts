import type { Memory } from '#memory/catalog/refresh';
import {
  activeConflicts,
  type Dispute,
  type EntryDispute,
  type OppositeDispute,
  type OppositeSide,
  type Statement,
} from '#memory/ledger/conflicts';
import type { Proposal } from '#memory/ledger/proposals';
import type { Workspace } from '#memory/workspace';
import type { Repository } from '#memory/workspace/repository';
import { withoutSecrets } from '#memory/writer/fields';
import { clip, oneLine } from '#platform/text';
import type { Opposition } from '#shared/neighbours';
import { factsNear, wishesNear, wishesOf, type Near, type Wish } from '../neighbours/neighbours';
import { textOf } from '../neighbours/statements';
import { checkoutFor, readIfSound } from '../origin';
import { factKey } from '../proposals/bases';
import { fileSide, proposalSide } from './detect';

const PHRASES: Record<Opposition, string> = {
  reverse: 'Says the opposite of',
  number: 'Gives another number than',
  command: 'Disagrees over a forbidden command with',
};

export function describeOpposition(opposition: Opposition, place: string, text: string): string {
  return `${PHRASES[opposition]} ${place}: “${clip(oneLine(text).replaceAll(/(?<![/*])\*\*(?![/*])/g, ''), 100)}”`;
}

/** What to tell the author of a proposal that contradicts something. */
export function oppositionsIn(dispute: Dispute): string[] {
  return (dispute.kind === 'opposite' ? dispute.sides.slice(0, -1) : []).map(({ opposition, proposal_id, statement }) =>
    describeOpposition(opposition, proposal_id ?? statement.path, statement.text),
  );
}

/** A file that cannot be read as memory, such as a planning document, is taken at the catalog's word. */
function stillStands(checkout: Repository, { path, section, text }: Statement): boolean {
  const entries = readIfSound(checkout, path)?.entries;
  return entries?.some(({ fields }) => withoutSecrets(oneLine(textOf(section, fields))) === oneLine(text)) ?? true;
}

function sideOf(checkout: Repository, { statement, wish, clash }: Near): OppositeSide[] {
  if (!clash) return [];
  const { path } = statement;
  const side = wish ? proposalSide(wish) : { ...fileSide(checkout, null), id: factKey(path, statement), author: path };
  return [withoutSecrets({ ...side, removed: false, statement, opposition: clash.kind, words: clash.words[1] })];
}

/**
 * The catalog knows only this checkout's facts, and a caller may have none at hand. What was found before then stays
 * for as long as the proposal's own files hold it.
 */
function factSides(workspace: Workspace, wish: Wish, stored: OppositeSide[], memory?: Memory): OppositeSide[] {
  const checkout = checkoutFor(workspace, wish.proposal);
  const found = memory ? factsNear(memory, wish).flatMap((near) => sideOf(checkout, near)) : [];
  if (memory?.repository.root === checkout.root) return found;
  const known = new Map([...stored, ...found].map((side) => [side.id, side]));
  return [...known.values()].filter(({ proposal_id, statement }) => !proposal_id && stillStands(checkout, statement));
}

/** One dispute for each wish that contradicts facts or earlier wishes. A conflict over its own entry comes first. */
export function detectOpposites(
  workspace: Workspace,
  pending: Proposal[],
  overEntries: EntryDispute[],
  memory?: Memory,
): OppositeDispute[] {
  const stored = activeConflicts(workspace.ledger, 'queue').flatMap(({ dispute }) =>
    dispute.kind === 'opposite' ? [dispute.sides] : [],
  );
  const storedWith = ({ proposal, statement }: Wish): OppositeSide[] =>
    stored.find((sides) => {
      const own = sides.at(-1);
      return own?.proposal_id === proposal.id && own.statement.text === statement.text;
    }) ?? [];
  const isContested = ({ proposal, change }: Wish): boolean =>
    overEntries.some(
      ({ section, key, sides }) =>
        section === change.section && key === change.key && sides.some(({ id }) => id === proposal.id),
    );
  const wishes = pending.flatMap((proposal) => wishesOf(proposal, memory)).filter((wish) => !isContested(wish));
  return wishes.flatMap((wish, index): OppositeDispute[] => {
    const earlier = wishesNear(wish, wishes.slice(0, index)).flatMap((near) => sideOf(workspace.repository, near));
    const all = [...factSides(workspace, wish, storedWith(wish), memory), ...earlier];
    const rivals = all.filter(({ id }, at) => all.findIndex((each) => each.id === id) === at);
    if (!rivals[0]) return [];
    const { statement } = wish;
    const sides = [...rivals, { ...proposalSide(wish), statement, opposition: rivals[0].opposition, words: '' }];
    const contest = { field: 'text', base: null, values: sides.map((side) => side.statement.text) };
    const { path, section, key } = statement;
    return [{ kind: 'opposite', path, section, key, base: null, sides, contests: [contest] }];
  });
}
