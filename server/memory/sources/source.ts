import type { CheckEntry } from '#shared/checks';
import type { EntryFields } from '#shared/ctx';
import type { Diagnostic } from '#shared/diagnostics';
import type { Section } from '#shared/vocabulary';
import type { HostSection } from './compiled';

/** A file to read facts from. */
export interface SourceEntry {
  /** With links resolved. */
  path: string;
  format: string;
  /** The folder that it speaks for. */
  folder: string;
  /** More folders that it speaks for, because they link to it or import it too. */
  otherFolders?: string[];
  /** For a file that only scoped rule files import: their globs. */
  globs?: string[];
  /** The ends of the keys by which the config pins its rules. */
  pinned?: string[];
  /** For a `.ctx`: the files of its latest revisions. */
  revisions?: string[];
}

/** A fact as a reader finds it, before it has an id, a token count or resolved paths. */
export interface DraftFact {
  section: Section;
  /** Null for a fact that is known only by its text. */
  entryId: string | null;
  line: number;
  endLine: number;
  check?: CheckEntry;
  context: string;
  content: string;
  /** More words that should find it, such as every heading above it. */
  keywords: string;
  /** Paths that it is about beyond those in its content. */
  paths?: string[];
  fields?: EntryFields;
  /** For the first fact under a lead-in: its text, so that its words and files lead somewhere. */
  leadIn?: string;
  pieces?: DraftPiece[];
  isTreeRow?: boolean;
  /** It only lists names, which is no news to an agent that has one of the files open. */
  namesNothing?: boolean;
}

export interface DraftPiece {
  line: number;
  text: string;
  /** The first line of a list of tiny items. It is one piece, which each fact made of it has. */
  list?: number;
}

/** When a rule file applies, by its front matter. */
export interface Reach {
  globs: string[];
  onRequest: boolean;
  isAlways?: true;
  excludeAgent?: string[];
}

export interface Link {
  target: string;
  line: number;
  /** An import with punctuation against it, which not every version of a host follows. */
  isDoubtful?: true;
}

export interface Ref extends Link {
  /** Empty means all. */
  sections: string[];
}

export type Problem = Omit<Diagnostic, 'path'>;

/** What a source says about itself and about other files. */
export interface SourceTraits extends Reach, Pick<SourceEntry, 'pinned' | 'revisions'> {
  tags: string[];
  imports: Link[];
  refs: Ref[];
  neverRead: string[];
  neverLog: string[];
  problems: Problem[];
  hostSections?: HostSection[];
}

export interface SourceReading extends SourceTraits {
  facts: DraftFact[];
}

export function emptyReading(problems: Problem[] = []): SourceReading {
  const lists = { facts: [], globs: [], tags: [], imports: [], refs: [], neverRead: [], neverLog: [] };
  return { ...lists, onRequest: false, problems };
}
