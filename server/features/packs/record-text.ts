import { factsWith } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import type { Fact } from '#memory/fact';
import { factIdsServedTo } from '#memory/ledger/receipts';
import type { Workspace } from '#memory/workspace';
import { redact } from '#platform/secrets';
import type { ContextReceipt } from '#shared/packs';
import { labeller } from './labels';
import type { Ranked } from './ranking/ranked';
import { recordPack, type Occasion } from './record-pack';
import type { Phrase } from './render';

/** What a loader delivered: text of its own making, rather than a ranked pack. */
export interface LoadedText extends Phrase {
  /** The facts that the text holds whole, each with the reason that it is there. `unscored` makes one. */
  facts: Ranked[];
  /** In tokens. Leave it out for a loader that has none. */
  budget?: number;
  warnings?: string[];
}

function lettersOf(text: string): string {
  return text.replaceAll(/\P{L}+/gu, '');
}

/** The facts of a source that stand whole in an excerpt of it, however its lines are wrapped, marked or numbered. */
export function factsQuotedIn({ catalog }: Memory, source: string, excerpt: string): Fact[] {
  const letters = lettersOf(redact(excerpt));
  return factsWith(catalog, 'source', [source]).filter(({ content }) => letters.includes(lettersOf(content)));
}

/**
 * Writes the receipt for a loader's text, so that it shows in the same pages and earns the same evidence as a pack.
 * The ledger keeps the text redacted. `footerFor` is the ending that the caller adds once it has the receipt's id.
 */
export function recordText(
  { ledger }: Workspace,
  memory: Memory,
  loaded: LoadedText,
  occasion: Occasion,
  footerFor: (receiptId: string) => Phrase | null = () => null,
): ContextReceipt {
  const facts = [...new Map(loaded.facts.map((each) => [each.fact.id, each])).values()];
  const earlier = occasion.session === undefined ? [] : factIdsServedTo(ledger, occasion.session);
  const labelOf = labeller([...earlier, ...facts.map(({ fact }) => fact.id)]);
  const draft = {
    body: { text: redact(loaded.text), tokens: loaded.tokens },
    chosen: facts.map((each) => ({ ...each, label: labelOf(each.fact.id) })),
    omitted: [],
    warnings: loaded.warnings ?? [],
    config: memory.config.for(occasion.agent, { budget: loaded.budget ?? 0 }),
  };
  return recordPack(ledger, memory, draft, occasion, footerFor).context_receipt;
}
