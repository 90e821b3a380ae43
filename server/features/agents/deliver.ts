import { areCurrent } from '#memory/catalog/currency';
import type { Memory } from '#memory/catalog/refresh';
import { factIdsServedTo } from '#memory/ledger/receipts';
import { CtxkitError } from '#platform/errors';
import { newReceiptId } from '#platform/ids';
import { HOOK_LIMITS } from '#shared/limits/hooks';
import type { Asked } from '#shared/receipts';
import { draftSelection, type Draft, type DraftOptions } from '../packs/build-pack';
import { writeReceipt } from '../packs/record-pack';
import { hookFooter } from '../packs/render';
import type { Selection } from '../packs/selection';
import type { Visit } from './visit';

const SOURCE_CHANGED = 'SOURCE_CHANGED';
const VIA_HOOK = 'hook';

/** What one event gave the agent. */
export interface Delivered {
  text: string;
  receipt?: string;
  alreadySent: number;
}

/** Leaves out what the agent already has, and what its host would cut off. */
export function draftFor(visit: Visit, selection: Selection, options: Partial<DraftOptions> = {}): Draft {
  return draftSelection(visit.memory, selection, {
    config: visit.config,
    idsInSession: factIdsServedTo(visit.ledger, visit.event.session),
    mostBytes: HOOK_LIMITS.answerBytes,
    withheld: visit.state.holdings(),
    ...options,
  });
}

/** A tool call looks only at the sources near it, and a fact may have come from further away. */
export function requireCurrent({ catalog, repository, reach }: Memory, { chosen }: Draft): void {
  if (typeof reach === 'string') return;
  const sources = chosen.map(({ fact }) => fact.source);
  if (areCurrent(catalog, repository, sources)) return;
  throw new CtxkitError('unavailable', 'A source has changed since it was indexed.', { code: SOURCE_CHANGED });
}

export function isOutdated(error: unknown): boolean {
  return error instanceof CtxkitError && error.code === SOURCE_CHANGED;
}

export function undelivered({ omitted }: Draft): Delivered {
  return { text: '', alreadySent: omitted.filter(({ reason }) => reason === 'ALREADY_SENT').length };
}

/** Writes the receipt, and remembers that the agent now has these facts. */
export function deliver(visit: Visit, draft: Draft, request: string, asked?: Asked, files: string[] = []): Delivered {
  const { ledger, memory, state, cwd } = visit;
  const { session, subagent, host: agent } = visit.event;
  const id = newReceiptId();
  const facts = draft.chosen.map(({ fact }) => fact);
  const footer = facts.length > 0 ? hookFooter(id) : null;
  const handover = { id, session, subagent, agent, via: VIA_HOOK, request, asked, cwd, files, footer };
  const { text } = writeReceipt(ledger, memory, draft, handover);
  state.hold(facts, VIA_HOOK);
  return { ...undelivered(draft), text, receipt: id };
}
