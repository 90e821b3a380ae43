import { compareText, unique } from '#platform/collections';
import type { Role, WorkItem } from '#shared/work';

/** A relation as one of its two items sees it. */
export interface Edge {
  other: string;
  /** What the other item is to this one. */
  role: Role;
  kind: string;
  /** This item's own file states it. */
  isDeclared: boolean;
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
  private readonly items: ReadonlyMap<string, WorkItem>;
  private readonly edges = new Map<string, Edge[]>();

  constructor(items: ReadonlyMap<string, WorkItem>) {
    this.items = items;
    for (const { id, relations } of items.values()) {
      for (const { id: other, kind, role } of relations) {
        if (other === id) continue;
        this.add(id, { other, role, kind, isDeclared: true });
        this.add(other, { other: id, role: OPPOSITES[role], kind, isDeclared: false });
      }
    }
  }

  private add(id: string, edge: Edge): void {
    const edges = this.edges.get(id);
    if (edges) edges.push(edge);
    else this.edges.set(id, [edge]);
  }

  edgesOf(id: string): Edge[] {
    return this.edges.get(id) ?? [];
  }

  idsAs(role: Role, id: string): string[] {
    const edges = this.edgesOf(id).filter((edge) => edge.role === role);
    return unique(edges.map(({ other }) => other)).sort(compareText);
  }

  /** Prerequisites that are not closed. One that the tracker lacks counts, since nothing says that it is done. */
  waitsFor({ id, phase }: WorkItem): string[] {
    if (phase === 'closed') return [];
    return this.idsAs('prerequisite', id).filter((other) => this.items.get(other)?.phase !== 'closed');
  }

  isBlocked(item: WorkItem): boolean {
    return item.phase === 'blocked' || this.waitsFor(item).length > 0;
  }

  /** The shortest chain of open prerequisites that leads from the item back to itself. */
  cycleThrough(start: WorkItem): string[] | null {
    const chains = new Map([[start, [start.id]]]);
    for (const [item, chain] of chains) {
      for (const id of this.waitsFor(item)) {
        const next = this.items.get(id);
        if (next === start) return chain;
        if (next && !chains.has(next)) chains.set(next, [...chain, id]);
      }
    }
    return null;
  }
}
