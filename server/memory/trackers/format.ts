import type { Diagnostic } from '#shared/diagnostics';
import type { Phase, TrackerKind, WorkItem, WorkText } from '#shared/work';
import type { ChangeKind } from '#shared/work-vocabulary';

export interface TrackerLocation {
  kind: TrackerKind;
  /** The root of the checkout that holds it, which a Beads redirect may make another than the caller's. */
  base: string;
  /** The tracker's folder, as a repository path. */
  root: string;
  /** The folder that its linked paths start from. */
  project: string;
}

/** An item as its file has it. */
export type Fields = Record<string, unknown>;

/** The phase is left out, since it depends on the tracker's schema as well as on the item's file. */
export type StoredItem = Omit<WorkItem, 'phase'>;

export interface Records {
  records: { fields: Fields; line: number }[];
  problems: Diagnostic[];
}

/** The names that a tracker has for its statuses and types. */
export interface Vocabulary {
  /** The status that a word or alias stands for. */
  status: (written: string) => string;
  phase: (status: string) => Phase;
  /** In lower case. */
  type: (written: string) => string;
  /** Folders of custom types. */
  folders: string[];
  problems: Diagnostic[];
}

/** One thing that happened to an item, with its texts already cut to size. */
export interface WorkEvent {
  id: string;
  ts: string;
  op: string;
  author: string | null;
  /** The weightiest first. */
  kinds: ChangeKind[];
  /** The item's title at the time. */
  title: string;
  fields: string[];
  text: string;
  excerpt_omitted_chars: number;
  /** A hash of its line in a log. Its words also depend on the lines before it, which a merge can change. */
  mark?: string;
}

export interface History {
  events: WorkEvent[];
  problems: Diagnostic[];
}

/** Is given an item's id, and a way to list the files that could hold it. */
export type IsWithheld = (id: string, homes: () => string[]) => boolean;

/** All that differs between trackers. Paths are repository paths, and `base` is the repository's root. */
export interface TrackerFormat {
  vocabulary: (base: string, location: TrackerLocation) => Vocabulary;
  itemFiles: (base: string, location: TrackerLocation, vocabulary: Vocabulary) => string[];
  /** The paths whose signatures change when an item comes, goes or is replaced. */
  watched: (base: string, location: TrackerLocation, vocabulary: Vocabulary) => string[];
  /** Without those of the items that are withheld. */
  historyFiles: (base: string, location: TrackerLocation, vocabulary: Vocabulary, isWithheld: IsWithheld) => string[];
  history: (base: string, path: string, vocabulary: Vocabulary) => History;
  /** `isBrief` allows it to leave out comments, tests and links. */
  read: (base: string, path: string, isBrief?: boolean) => Records;
  item: (fields: Fields, location: TrackerLocation) => Omit<StoredItem, 'source' | 'line'>;
  /** The fields of an item that are read as times. */
  timeFields: string[];
  text: (fields: Fields) => WorkText;
}
