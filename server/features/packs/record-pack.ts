import type { Memory } from '#memory/catalog/refresh';
import { sectionId } from '#memory/fact-text';
import { addReceipt } from '#memory/ledger/receipts';
import { applyRetentionIfDue } from '#memory/ledger/retention';
import { addEvent, closeSession, openSession, titleSession } from '#memory/ledger/sessions';
import { currentBranch } from '#memory/workspace/checkouts';
import { groupBy } from '#platform/collections';
import { newReceiptId } from '#platform/ids';
import { matchesAny } from '#platform/path-pattern';
import type { Database } from '#platform/sqlite';
import { now } from '#platform/time';
import type { ContextReceipt, PackResult } from '#shared/packs';
import { USAGE_PROTOCOL } from '#shared/vocabulary';
import { finishPack, type Draft } from './build-pack';
import { receiptFooter } from './render';

export interface Occasion {
  request: string;
  cwd: string;
  files: string[];
  /** Without one, the receipt is a session of its own. */
  session: string | undefined;
  agent: string | undefined;
  /** The surface that delivers the pack. */
  via: string;
}

function receiptContents({ chosen }: Draft): Pick<ContextReceipt, 'sections' | 'facts'> {
  const bySource = groupBy(
    chosen.map(({ fact }) => fact),
    ({ source }) => source,
  );
  const sections = [...bySource].map(([name, facts]) => ({ id: sectionId(name), name, facts }));
  return {
    sections: sections.map(({ id, name, facts }) => ({ id, name, fact_ids: facts.map((fact) => fact.id) })),
    facts: sections.flatMap((section) =>
      section.facts.map(({ id, items, files, tokens }) => ({
        id,
        section_id: section.id,
        item_ids: items,
        files,
        tokens,
      })),
    ),
  };
}

/** Writes the receipt for a draft, and returns the pack with the footer that names it. */
export function recordPack(
  ledger: Database,
  memory: Memory,
  draft: Draft,
  occasion: Occasion,
): Omit<PackResult, 'deep_read'> {
  const { request, cwd, via, agent = null } = occasion;
  const id = newReceiptId();
  const session = occasion.session ?? id;
  const { text, pack } = finishPack(draft, receiptFooter(id));
  const branch = currentBranch(memory.repository);
  const files = occasion.files.filter((path) => !matchesAny(memory.survey.neverLog, path));
  const facts = draft.chosen.map(({ fact }) => fact);

  applyRetentionIfDue(ledger, memory.config);
  return ledger.write(() => {
    openSession(ledger, { id: session, root: memory.repository.root, folder: cwd, branch, agent });
    titleSession(ledger, session, request);
    const author =
      agent ?? ledger.column<string | null>('SELECT agent_id FROM sessions WHERE id = ?', session)[0] ?? via;
    const servedAt = now();
    addReceipt(ledger, memory.catalog, {
      id,
      session,
      author,
      via,
      servedAt,
      request,
      cwd,
      files,
      branch,
      text,
      pack,
      facts,
    });
    const event = addEvent(ledger, { session, type: 'request', summary: request, receipt: id });
    if (session === id) closeSession(ledger, session);
    const receipt = {
      protocol: USAGE_PROTOCOL,
      receipt_id: id,
      session,
      author,
      served_at: servedAt,
      ...receiptContents(draft),
    };
    return { event_id: event, text, pack, context_receipt: receipt };
  });
}
