import { compareText, unique } from '#platform/collections';
import type { Role, WorkItem } from '#shared/work';
import type { ItemIndex } from './item-index';

/** A relation as one of its two items sees it. */
export interface Edge {
  other: string;
  /** What the other item is to this one. */
  role: Role;
  kind: string;
}

const OPPOSITES: Record<Role, Role> = {
  prerequisite: 'dependent',
  dependent: 'prerequisite',
  parent: 'child',
  child: 'parent',
  related: 'related',
};

/** The relations between items, in both directions, whichever of the two declared them. */
export class WorkGraph {
  private readonly items: ItemIndex;
  private readonly edges = new Map<string, Edge[]>();
  private readonly waits = new Map<string, string[]>();
  private declarers: Map<string, string[]> | null = null;
  private forerunners: Map<string, string[]> | null = null;

  constructor(items: ItemIndex) {
    this.items = items;
  }

  private findEdges(id: string): Edge[] {
    this.declarers ??= this.items.declarers('any');
    const own = (this.items.get(id)?.relations ?? []).map(({ id: other, role, kind }) => ({ other, role, kind }));
    const inward = unique(this.declarers.get(id) ?? []).flatMap((other) =>
      (this.items.get(other)?.relations ?? [])
        .filter((relation) => relation.id === id)
        .map(({ role, kind }) => ({ other, role: OPPOSITES[role], kind })),
    );
    return [...own, ...inward].filter(({ other }) => other !== id);
  }

  edgesOf(id: string): Edge[] {
    const edges = this.edges.get(id) ?? this.findEdges(id);
    this.edges.set(id, edges);
    return edges;
  }

  /** Unlike its other relations, these are found without unpacking any other item. */
  prerequisitesOf({ id, relations }: WorkItem): string[] {
    this.forerunners ??= this.items.declarers('before');
    const own = relations.filter(({ role }) => role === 'prerequisite').map((relation) => relation.id);
    return unique(own.concat(this.forerunners.get(id) ?? []))
      .filter((other) => other !== id)
      .sort(compareText);
  }

  dependentsOf({ id }: WorkItem): string[] {
    const edges = this.edgesOf(id).filter(({ role }) => role === 'dependent');
    return unique(edges.map(({ other }) => other)).sort(compareText);
  }

  /** Prerequisites that are not closed. One that the tracker lacks counts, since nothing says that it is done. */
  waitsFor(item: WorkItem): string[] {
    if (item.phase === 'closed') return [];
    const open =
      this.waits.get(item.id) ?? this.prerequisitesOf(item).filter((id) => this.items.peek(id)?.phase !== 'closed');
    this.waits.set(item.id, open);
    return open;
  }

  isBlocked(item: WorkItem): boolean {
    return item.phase === 'blocked' || this.waitsFor(item).length > 0;
  }

  /** The shortest chain of open prerequisites that leads from the item back to itself. */
  cycleThrough(start: WorkItem): string[] | null {
    const reachedFrom = new Map<WorkItem, WorkItem | undefined>([[start, undefined]]);
    for (const item of reachedFrom.keys()) {
      for (const next of this.waitsFor(item).flatMap((id) => this.items.get(id) ?? [])) {
        if (!reachedFrom.has(next)) reachedFrom.set(next, item);
        if (next !== start) continue;
        const chain: string[] = [];
        for (let link: WorkItem | undefined = item; link; link = reachedFrom.get(link)) chain.push(link.id);
        return chain.reverse();
      }
    }
    return null;
  }
}
