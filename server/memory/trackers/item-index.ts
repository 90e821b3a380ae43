import { compareText } from '#platform/collections';
import { fromStored } from '#platform/sqlite';
import type { Diagnostic } from '#shared/diagnostics';
import type { Phase, WorkItem } from '#shared/work';
import type { StoredItem, Vocabulary } from './format';

/** What is known of every item without unpacking it. Its lists are ids with spaces between them. */
export type Outline = [
  id: string,
  status: string,
  priority: number | null,
  relatedTo: string,
  holdsUp: string,
  bytes: number,
];

/** What some item files hold. `packed` is the items' JSON, end to end in the order of their outlines. */
export interface Holdings {
  outlines: Outline[];
  packed: Buffer;
  problems: Diagnostic[];
}

export function outlineOf(item: StoredItem): Outline {
  const { id, status, priority, relations } = item;
  const holdsUp = relations.filter(({ role }) => role === 'dependent');
  const listed = (some: typeof relations): string => some.map((relation) => relation.id).join(' ');
  return [id, status, priority, listed(relations), listed(holdsUp), Buffer.byteLength(JSON.stringify(item))];
}

export interface Entry {
  id: string;
  phase: Phase;
  priority: number | null;
  outline: Outline;
  start: number;
  item: WorkItem | null;
}

/** A tracker's items by id. Most are closed and never asked for, so each is unpacked on first use. */
export class ItemIndex {
  private readonly entries = new Map<string, Entry>();
  private readonly vocabulary: Vocabulary;
  private readonly phases = new Map<string, Phase>();
  private readonly packed: Buffer;
  /** Items that share an id. */
  readonly twins: [kept: WorkItem, skipped: WorkItem][] = [];

  constructor({ outlines, packed }: Holdings, vocabulary: Vocabulary) {
    this.vocabulary = vocabulary;
    this.packed = packed;
    let start = 0;
    for (const outline of outlines) {
      const twins = this.add(outline, start);
      if (twins) this.twins.push(twins);
      start += outline[5];
    }
  }

  private unpack(entry: Entry): WorkItem {
    if (entry.item) return entry.item;
    const stored = fromStored<StoredItem>(this.packed.toString('utf8', entry.start, entry.start + entry.outline[5]));
    entry.item = Object.assign(stored, { status: this.vocabulary.status(stored.status), phase: entry.phase });
    return entry.item;
  }

  /** Of two items with one id the later is kept, as it would be once a merge was tidied. Returns both. */
  private add(outline: Outline, start: number): [kept: WorkItem, skipped: WorkItem] | null {
    const [id, status] = [outline[0], outline[1]];
    const phase = this.phases.get(status) ?? this.vocabulary.phase(this.vocabulary.status(status));
    this.phases.set(status, phase);
    const entry = { id, phase, priority: outline[2], outline, start, item: null };
    const rival = this.entries.get(id);
    this.entries.set(id, entry);
    if (!rival) return null;
    const [first, second] = [this.unpack(rival), this.unpack(entry)];
    const order = compareText(first.updated_at ?? '', second.updated_at ?? '');
    // A migration to TOON can leave the legacy file behind.
    if (order < 0 || (order === 0 && first.source.endsWith('.md') && first.source !== second.source))
      return [second, first];
    this.entries.set(id, rival);
    return [first, second];
  }

  get size(): number {
    return this.entries.size;
  }

  get(id: string): WorkItem | undefined {
    const entry = this.entries.get(id);
    return entry && this.unpack(entry);
  }

  peek(id: string): Pick<Entry, 'phase' | 'priority'> | undefined {
    return this.entries.get(id);
  }

  keys(): string[] {
    return [...this.entries.keys()];
  }

  values(): WorkItem[] {
    return [...this.entries.values()].map((entry) => this.unpack(entry));
  }

  /** Those that are not closed. */
  open(): WorkItem[] {
    return [...this.entries.values()].filter(({ phase }) => phase !== 'closed').map((entry) => this.unpack(entry));
  }

  /** For each id, the items that declare any relation to it, or only those that say that they come before it. */
  declarers(which: 'any' | 'before'): Map<string, string[]> {
    const found = new Map<string, string[]>();
    for (const { id, outline } of this.entries.values()) {
      const targets = outline[which === 'any' ? 3 : 4];
      if (targets === '') continue;
      for (const target of targets.split(' ')) {
        if (found.get(target)?.push(id) === undefined) found.set(target, [id]);
      }
    }
    return found;
  }
}
