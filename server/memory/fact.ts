import { folderOfGlob, matchesAny, type PathPattern } from '#platform/path-pattern';
import { isWithin } from '#platform/repo-path';
import { oneLine } from '#platform/text';
import type { Check, OnBreak } from '#shared/checks';
import type { FactSummary } from '#shared/packs';
import type { Section } from '#shared/vocabulary';
import type { CompiledCheck } from './sources/checks/compiled-check';

/** A path that a fact names, which git once had and which is not there now. */
export interface GonePath {
  written: string;
  path: string;
  /** Null when it was deleted. */
  newPath: string | null;
  /** An entry's own path, scope or anchor; a path in its prose; or one given only as an example or in passing. */
  role: 'subject' | 'mention' | 'aside';
}

/** A step, a line or a block that a fact is made of, and that a key can name. */
export interface Piece {
  entryId: string;
  line: number;
  /** Offsets into the fact's content. A lead-in has none, since it is in the context. */
  span?: [start: number, end: number];
}

/** One item of a numbered list. */
export interface Step {
  entryId: string;
  line: number;
  endLine: number;
}

export interface FactCheck {
  definition: Check;
  compiled: CompiledCheck;
  scope: Pick<Fact, 'folder' | 'patterns'>;
  /** For each condition, the item of a numbered list that states it. */
  steps?: (Step | null)[];
}

/** Its id changes with what it says, and outcomes are kept under it. */
export type OwnCheck = FactCheck & { id: string };

/** What a person wrote about a fact's check. With neither `isOff` nor `own`, it confirms the one in the text. */
export interface WrittenCheck {
  isOff?: true;
  own?: OwnCheck;
  onBreak?: OnBreak;
}

/** The smallest thing worth serving alone. */
export interface Fact {
  /** Addresses the source and content, so it changes with any edit. */
  id: string;
  /** Stays the same across edits. */
  key: string;
  source: string;
  /** With `endLine`, they bound the rule in its file: its item, row or paragraph with its code, and no lead-in. */
  line: number;
  endLine: number;
  section: Section;
  entryId: string;
  /** The headings and lead-ins above it, joined by ` › `. */
  context: string;
  content: string;
  pieces?: Piece[];
  folder: string;
  /** As written. With none, the fact's scope is its folder. */
  globs: string[];
  patterns: PathPattern[];
  /** Words in a request that bring a contract into scope. */
  scopeTags: string[];
  /** Its authors meant it to be read on demand, so scope alone never serves it. */
  onRequest: boolean;
  /** Bears on any work in its scope, unlike a description of one file. */
  isRule: boolean;
  /** Worded as an order. It is a guess from words, mostly English ones, so it may rank a fact but never admit one. */
  isOrder?: true;
  /** Its file says that it applies to every request in its folder. */
  isAlways?: true;
  /** The Copilot agents that its file is not for, such as `code-review`. */
  excludeAgent?: string[];
  tags: string[];
  /** For each of its tags, the terms that a request must have to mention it. */
  tagTerms?: string[][];
  /** The paths that it names. A folder ends in a slash. */
  files: string[];
  items: string[];
  commands: string[];
  /** The functions, types and constants that it names. */
  names?: string[];
  /** Read from its wording. */
  check?: FactCheck;
  /** The `check` of a `.ctx` entry. */
  written?: WrittenCheck;
  pinned: boolean;
  locked: boolean;
  superseded: boolean;
  /** A contract that was imported from a spec. */
  isRequirement?: true;
  verifiedAt: string | null;
  /** It holds for as long as this text is in this file. The path is as written. */
  anchor?: { path: string; text: string };
  gone?: GonePath[];
  /** Its wording with renamed files under their new paths. */
  retold?: { content: string; tokens: number };
  /** Set in a pack, where `content` and `tokens` are those of the text that is served. */
  asWritten?: { content: string; tokens: number };
  /** Set in a pack: a file that it names has changed since it was verified. */
  isInDoubt?: boolean;
  tokens: number;
  /** Tokens of its id, and of the lines that it may share with other facts. `top` is the first line of `context`. */
  framing: { label: number; context: number; top?: number; heading: number };
}

export function covers(fact: Fact, path: string): boolean {
  return fact.globs.length > 0 ? matchesAny(fact.patterns, path) : isWithin(path, fact.folder);
}

/** The paths and globs in a contract's scope, each with the place where it starts. `written` is without the `!` that excludes. */
export function scopeFolders({ section, globs }: Fact): { written: string; folder: string; excludes: boolean }[] {
  return (section === 'contracts' ? globs : []).flatMap((glob) => {
    const written = glob.replace(/^!/, '');
    const isPlain = written.includes('/') && !/[*?{]/.test(written);
    const folder = (isPlain ? written : folderOfGlob(written))?.replace(/^\//, '');
    return folder ? [{ written, folder, excludes: written !== glob }] : [];
  });
}

/** Whether the fact is about this file. A folder counts only when it is the subject of a key-file entry. */
export function isAbout(fact: Pick<Fact, 'files' | 'section'>, path: string): boolean {
  const isKeyFolder = (named: string): boolean => fact.section === 'key_files' && named.endsWith('/');
  return fact.files.some((named) => named === path || (isKeyFolder(named) && path.startsWith(named)));
}

/** Whether work that reached it would show. "Prefer small modules" would not, so its silence means nothing. */
export function leavesTrace(fact: Fact): boolean {
  const { files, commands, items, names, check, written } = fact;
  const hasFile = files.some((path) => fact.section === 'key_files' || !path.endsWith('/'));
  return hasFile || commands.length + items.length > 0 || (names ?? check ?? written?.own) !== undefined;
}

/** The check that a fact is judged by: the one written for it, else the one in its text, unless it was turned off. */
export function checkOf(fact: Pick<Fact, 'check'>, written: WrittenCheck | undefined): FactCheck | undefined {
  return written?.isOff ? undefined : (written?.own ?? fact.check);
}

/** Facts with the same wording say the same thing, wherever they stand. */
export function wordingOf({ content, section, files }: Pick<Fact, 'content' | 'section' | 'files'>): string {
  return `${oneLine(content)}\0${section === 'key_files' ? files[0] : ''}`;
}

export function summarize(fact: Fact): FactSummary {
  const { id, key, source, line, endLine, section, entryId, context, content, tokens, locked } = fact;
  return { id, key, source, line, end_line: endLine, section, entry_id: entryId, context, content, tokens, locked };
}
