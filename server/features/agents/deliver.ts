import { factIdsServedTo, type Asked } from '#memory/ledger/receipts';
import { newReceiptId } from '#platform/ids';
import { draftSelection, type Draft, type DraftOptions } from '../packs/build-pack';
import { writeReceipt } from '../packs/record-pack';
import { hookFooter } from '../packs/render';
import type { Selection } from '../packs/selection';
import type { Visit } from './visit';

/** Past 10,000 bytes Claude Code and Codex cut a hook's output. The rest is room for the footer and the JSON around it. */
export const MOST_TEXT_BYTES = 9830;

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
    mostBytes: MOST_TEXT_BYTES,
    withheld: visit.state.holdings(),
    ...options,
  });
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
