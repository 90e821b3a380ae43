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

/** The facts and the earlier wishes that each wish contradicts. Finding them takes too long to be done under a lock. */
export interface Findings {
  memory: Memory;
  facts: Map<string, OppositeSide[]>;
  wishes: Map<string, OppositeSide[]>;
}

function nameOf({ proposal, statement }: { proposal: { id: string }; statement: Statement }): string {
  return `${proposal.id}\0${statement.key}\0${statement.text}`;
}

/** With an `id`, facts are searched for that proposal only. */
export function findOpposites(workspace: Workspace, memory: Memory, pending: Proposal[], id?: string): Findings {
  const findings: Findings = { memory, facts: new Map(), wishes: new Map() };
  const wishes = pending.flatMap((proposal) => wishesOf(proposal, memory));
  for (const [index, wish] of wishes.entries()) {
    const sidesOf = (all: Near[]): OppositeSide[] =>
      all.flatMap((near) => (near.clash ? sideOf(checkoutFor(workspace, wish.proposal), near) : []));
    findings.wishes.set(nameOf(wish), sidesOf(wishesNear(wish, wishes.slice(0, index))));
    if (wish.proposal.id === (id ?? wish.proposal.id))
      findings.facts.set(nameOf(wish), sidesOf(factsNear(memory, wish)));
  }
  return findings;
}

/** Whether the proposal contradicted anything when it was looked at, even something that has been decided since. */
export function wasOpposed({ facts, wishes }: Findings, id: string): boolean {
  return [...facts, ...wishes].some(([name, sides]) => name.startsWith(`${id}\0`) && sides.length > 0);
}

/**
 * The catalog knows only this checkout's facts, and not every wish is looked up each time. What was found before then
 * stays for as long as the proposal's own files hold it.
 */
function factSides(workspace: Workspace, wish: Wish, stored: OppositeSide[], findings?: Findings): OppositeSide[] {
  const checkout = checkoutFor(workspace, wish.proposal);
  const found = findings?.facts.get(nameOf(wish));
  if (found && checkout.root === workspace.repository.root) return found;
  const known = new Map([...stored, ...(found ?? [])].map((side) => [side.id, side]));
  return [...known.values()].filter(({ proposal_id, statement }) => !proposal_id && stillStands(checkout, statement));
}

/** One dispute for each wish that contradicts facts or earlier wishes. A conflict over its own entry comes first. */
export function detectOpposites(
  workspace: Workspace,
  pending: Proposal[],
  overEntries: EntryDispute[],
  findings?: Findings,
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
  const wishes = pending
    .flatMap((proposal) => wishesOf(proposal, findings?.memory))
    .filter((wish) => !isContested(wish));
  const waiting = new Set(wishes.map(nameOf));
  return wishes.flatMap((wish): OppositeDispute[] => {
    const earlier = (findings?.wishes.get(nameOf(wish)) ?? storedWith(wish).slice(0, -1)).filter(({ id, statement }) =>
      waiting.has(nameOf({ proposal: { id }, statement })),
    );
    const all = [...factSides(workspace, wish, storedWith(wish), findings), ...earlier];
    const rivals = all.filter(({ id }, at) => all.findIndex((each) => each.id === id) === at);
    if (!rivals[0]) return [];
    const { statement } = wish;
    const sides = [...rivals, { ...proposalSide(wish), statement, opposition: rivals[0].opposition, words: '' }];
    const contest = { field: 'text', base: null, values: sides.map((side) => side.statement.text) };
    const { path, section, key } = statement;
    return [{ kind: 'opposite', path, section, key, base: null, sides, contests: [contest] }];
  });
}
