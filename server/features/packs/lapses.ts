import { join } from 'node:path';
import { Inspector } from '#memory/catalog/drift/inspector';
import { factsSaying, factsWith, sourcesWith } from '#memory/catalog/queries';
import type { Memory } from '#memory/catalog/refresh';
import type { Fact } from '#memory/fact';
import { keysOf, stillSays, withoutMuted } from '#memory/fact-keys';
import { closestRewording } from '#memory/identity';
import { textOfReceipt, type Delivery } from '#memory/ledger/receipts';
import { firstSeenAt } from '#memory/ledger/revisions';
import { groupBy, memoized, unique } from '#platform/collections';
import { statOrNull, tickOf } from '#platform/files';
import { isWithin } from '#platform/repo-path';
import { REDACTED } from '#platform/secrets';
import type { Database } from '#platform/sqlite';
import { oneLine } from '#platform/text';
import { termsOf } from '#platform/words';
import type { LapseReason } from '#shared/freshness';
import { deepRead } from './deep-read';
import { documentIdStart, documentText } from './document-id';
import { isIgnored, muteTest } from './exclusions';
import { workFactsAgain } from './work-items/item-facts';

/** A delivered fact that no longer holds. */
export interface Lapse {
  served: Delivery;
  reason: LapseReason;
  /** What stands in its place, in the words that a pack would have. Never a muted or a private fact. */
  successor: Fact | null;
}

/** Compares delivered facts with the catalog. */
class Comparison {
  private readonly ledger: Database;
  private readonly memory: Memory;
  private readonly inspector: Inspector;
  private readonly byKey: Map<string, Fact>;
  private readonly bySource: Map<string, Fact[]>;
  /** Facts anywhere that have the words of one whose key is gone. */
  private readonly twins: Map<string, Fact[]>;
  private readonly damagedItems: Set<string>;
  private readonly termsOfFile = memoized((path) => termsOf(this.inspector.textOf(path) ?? ''));

  constructor(ledger: Database, memory: Memory, deliveries: Delivery[]) {
    this.ledger = ledger;
    this.memory = memory;
    this.inspector = new Inspector(memory);
    const outlined = deliveries.filter(({ section }) => section === 'outline');
    const work = workFactsAgain(
      memory,
      deliveries.filter(({ section }) => section === 'work'),
    );
    this.damagedItems = work.damaged;
    const facts = [
      ...work.facts,
      ...factsWith(memory.catalog, 'source', unique(deliveries.map(({ source }) => source))),
      ...outlined.flatMap(({ source }) => deepRead(memory, [source])).map(({ fact }) => fact),
    ];
    this.byKey = new Map(facts.flatMap((fact) => keysOf(fact).map((key) => [key, fact])));
    this.bySource = groupBy(facts, ({ source }) => source);
    const lost = deliveries.filter(({ key }) => !this.byKey.has(key)).map(({ content }) => content);
    this.twins = groupBy(factsSaying(memory.catalog, lost), ({ content }) => content);
  }

  /** A fact whose file was renamed keeps its id, so only the receipt's text shows which wording was sent. */
  private wasSent({ receipt }: Delivery, content: string): boolean {
    return oneLine(textOfReceipt(this.ledger, receipt)).includes(oneLine(content));
  }

  /** A fact that had been served by then stood beside the old one, and is not its new text. */
  private isNewer({ id }: Fact, { at }: Delivery): boolean {
    const seen = firstSeenAt(this.ledger, id);
    return seen === undefined || seen > at;
  }

  /** A release may read a file otherwise than the one before it did. A rule whose file is as it was has not changed. */
  private isUntouched({ section, source, content, at }: Delivery): boolean {
    const { catalog, repository } = this.memory;
    const stats = section === 'rules' ? statOrNull(join(repository.root, source)) : null;
    if (!stats || stats.mtimeMs + tickOf(stats) >= Date.parse(at)) return false;
    if (sourcesWith(catalog, 'path', [source]).length === 0) return false;
    // It may have been delivered from another worktree's file.
    const written = this.termsOfFile(source);
    return [...termsOf(content.replaceAll(REDACTED, ' '))].every((term) => written.has(term));
  }

  private replacedBy(served: Delivery, fact: Fact): Lapse {
    const mutes = this.memory.config.all('mutes');
    const isBarred =
      muteTest(this.memory, this.memory.config)(fact) ||
      isIgnored(fact, this.memory) ||
      fact.superseded ||
      this.inspector.standingOf(fact).isStale;
    const left = withoutMuted(fact, mutes);
    return { served, reason: 'changed', successor: isBarred ? null : { ...left, ...left.retold } };
  }

  private whenLost(served: Delivery): Lapse | null {
    const { source, section } = served;
    // A revision tells of the past, and stays true once newer ones have taken its place.
    if (section === 'history') return null;
    if (section === 'work')
      return { served, reason: this.damagedItems.has(source) ? 'unavailable' : 'removed', successor: null };
    const neighbours = (this.bySource.get(source) ?? []).filter((fact) => fact.section === section);
    const isBroken = this.memory.survey.diagnostics.some(
      ({ path, severity, code }) =>
        path === source && severity === 'error' && (neighbours.length === 0 || code === 'MISSING_FIELD'),
    );
    if (isBroken || (section === 'outline' && this.inspector.exists(source))) {
      return { served, reason: 'unavailable', successor: null };
    }
    const reworded = closestRewording(
      served,
      neighbours.filter((fact) => this.isNewer(fact, served)),
    );
    return reworded ? this.replacedBy(served, reworded) : { served, reason: 'removed', successor: null };
  }

  /** A document is too long to give again, so it has no successor. */
  private ofDocument(served: Delivery): Lapse | null {
    const { id, source } = served;
    const text = this.inspector.textOf(source);
    if (text === null)
      return { served, reason: this.inspector.exists(source) ? 'unavailable' : 'removed', successor: null };
    return id.startsWith(documentIdStart(source, documentText(text)))
      ? null
      : { served, reason: 'changed', successor: null };
  }

  lapseOf(served: Delivery): Lapse | null {
    if (served.section === 'document') return this.ofDocument(served);
    const fact =
      this.byKey.get(served.key) ??
      this.twins.get(served.content)?.find(({ folder }) => isWithin(served.source, folder));
    if (!fact) return this.isUntouched(served) ? null : this.whenLost(served);
    if (fact.superseded && fact.id !== served.id) return { served, reason: 'superseded', successor: null };
    if (this.inspector.standingOf(fact).isStale) return { served, reason: 'stale', successor: null };
    // Its id also covers its tags and owner, which the agent never saw. A heading such as "Never" does change its sense.
    const isSame =
      stillSays(fact, served) ||
      (fact.content === served.content && (fact.key !== served.key || fact.context === served.context)) ||
      this.isUntouched(served);
    return isSame && (!fact.retold || this.wasSent(served, fact.retold.content)) ? null : this.replacedBy(served, fact);
  }
}

/** The deliveries that no longer hold. One that has only moved, to another line or another file over its folder, holds. */
export function lapsesAmong(ledger: Database, memory: Memory, deliveries: Delivery[]): Lapse[] {
  if (deliveries.length === 0) return [];
  const comparison = new Comparison(ledger, memory, deliveries);
  return deliveries.flatMap((served) => comparison.lapseOf(served) ?? []);
}
