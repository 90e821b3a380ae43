import type { Memory } from '#memory/catalog/refresh';
import type { Fact } from '#memory/fact';
import { isPrivatePath } from '#memory/private-files';
import { describeProblem } from '#memory/problems';
import type { Concern } from '#memory/trackers/concern';
import type { TrackerLocation } from '#memory/trackers/format';
import { WorkGraph } from '#memory/trackers/graph';
import { requireTracker } from '#memory/trackers/locate';
import { Tracker } from '#memory/trackers/tracker';
import type { Workspace } from '#memory/workspace';
import { compareText, unique } from '#platform/collections';
import { joinInside } from '#platform/repo-path';
import type { Diagnostic } from '#shared/diagnostics';
import type { WorkItem, WorkText } from '#shared/work';

const MOST_PROBLEMS_NAMED = 20;
export const NO_PRIORITY = 1000;

/** A tracker with its graph, seen through the repository's ignore policy. Make one for each request. */
export class Board {
  readonly memory: Memory;
  readonly tracker: Tracker;
  readonly graph: WorkGraph;
  /** Fitting a pack to a budget says its lines many times over. */
  readonly said = new Map<string, Fact | null>();
  private readonly texts = new Map<WorkItem, WorkText>();

  constructor(memory: Memory, location: TrackerLocation, concern?: Concern) {
    this.memory = memory;
    this.tracker = new Tracker(memory.repository, location, memory.survey.neverRead, concern);
    this.graph = new WorkGraph(this.tracker.items);
  }

  textOf(item: WorkItem): Omit<WorkText, 'comments' | 'tests'> {
    const text = this.texts.get(item) ?? this.tracker.textOf(item, true);
    this.texts.set(item, text);
    return text;
  }

  /** Its files and docs. Packs are kept in the ledger, so a path that must not be logged is left out too. */
  linksOf({ files, docs }: WorkItem): string[] {
    return unique([...files, ...docs]).filter((path) => !isPrivatePath(this.memory.survey, path));
  }
}

export async function openBoard(workspace: Workspace, root?: string): Promise<Board> {
  const location = requireTracker(workspace.repository, root);
  return new Board(await workspace.memory(), location);
}

export function isRepositoryPath(link: string): boolean {
  return joinInside('', link) === link;
}

export function byPriority(a: WorkItem, b: WorkItem): number {
  return (a.priority ?? NO_PRIORITY) - (b.priority ?? NO_PRIORITY);
}

export function byRecency(a: WorkItem, b: WorkItem): number {
  return compareText(b.updated_at ?? '', a.updated_at ?? '') || compareText(a.id, b.id);
}

export function describeSkipped(problems: Diagnostic[]): string[] {
  const hidden = problems.length - MOST_PROBLEMS_NAMED;
  const lines = problems.slice(0, MOST_PROBLEMS_NAMED).map(describeProblem);
  return hidden > 0 ? [...lines, `${hidden} more items, lines or dates were skipped`] : lines;
}
