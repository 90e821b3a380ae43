import type { Written } from '#hosts/events';
import type { KnownPaths } from '#memory/sources/checks/compiled-check';
import { matchesAny, type PathPattern } from '#platform/path-pattern';
import { isWithin, nameOf } from '#platform/repo-path';
import type { CallOutcome, CallStep } from '#shared/sessions';

export interface ActionStep extends CallStep {
  /** Its here-document, which the ledger does not keep. */
  standardInput?: string;
}

/** A tool call that was not refused. A `CallRecord` has all that is required. */
export interface CallAction {
  kind: 'call';
  outcome: CallOutcome;
  steps: ActionStep[];
  files: string[];
  edited: string[];
  worktree?: string;
  isCut?: boolean;
  /** It is not known who edited its files. */
  isInferred?: boolean;
  branch?: string | null;
  /** Only a live or an imported event has it. */
  written?: Written[];
  /** It has yet to run. */
  isAhead?: true;
}

export type Action =
  | CallAction
  /** Its text is null when that was not kept. */
  | { kind: 'prompt'; text: string | null }
  /** Work handed to a subagent or a skill, whose own calls are or are not among the actions. */
  | { kind: 'delegation'; isRecorded: boolean }
  /** With the words of each command that it would have run. */
  | { kind: 'refused'; commands?: string[][] }
  | { kind: 'turn_end' | 'gap' };

/** Where a fact applies. With no patterns, that is all of its folder. */
export interface CheckScope {
  folder: string;
  patterns: PathPattern[];
}

export interface Verdict {
  outcome: 'followed' | 'broken';
  reason: string;
  /** The place, among the call's steps, of the command that was judged. */
  command?: number;
  /** The file whose edit broke the rule, or called for what is missing. */
  path?: string;
}

/** What one condition is judged on. */
export interface Trial {
  scope: CheckScope;
  action: Action;
  earlier: () => Action[];
  /** Whether git ignores a file, which makes it no part of the project's work. */
  isScratch: (path: string) => boolean;
}

/** Prose, settings, data and shell scripts, which a project's formatter, linter and tests seldom read. */
const NOT_CODE =
  /\.(mdx?|mdc|txt|rst|adoc|json[cl5]?|ya?ml|toml|ini|cfg|conf|lock|sum|csv|log|out|svg|png|jpe?g|gif|pen|example|sh|bak|tmp|patch|diff)$|(^|\/)\.?[^./]+$/i;

export function followed(reason: string): Verdict {
  return { outcome: 'followed', reason };
}

export function broken(reason: string, path?: string): Verdict {
  return { outcome: 'broken', reason, path };
}

export function ofCommand(verdict: Verdict | null, { index }: { index: number }): Verdict | null {
  return verdict && { ...verdict, command: index };
}

/** One break outweighs whatever else was followed. */
export function worstOf(verdicts: (Verdict | null)[]): Verdict | null {
  return verdicts.find((verdict) => verdict?.outcome === 'broken') ?? verdicts.find(Boolean) ?? null;
}

export function isInScope({ folder, patterns }: CheckScope, path: string): boolean {
  return patterns.length > 0 ? matchesAny(patterns, path) : isWithin(path, folder);
}

/** Where a check names no files, or only folders or files to leave out, it is about the source code among them. */
export function isConcerned({ scope, isScratch }: Trial, paths: KnownPaths | null, path: string): boolean {
  if (!isInScope(scope, path) || (paths && !matchesAny(paths.patterns, path))) return false;
  const namesKind = (glob: string): boolean =>
    glob === '**' || (!glob.startsWith('!') && /[\w}]\.[\w{,}]+$|\*\.[\w{,}]+$|file$/.test(glob));
  if (NOT_CODE.test(path) && !paths?.globs.some(namesKind)) return false;
  // A check may be about an ignored file, such as `.env`. It then gives its very name.
  return !!paths?.globs.some((glob) => nameOf(glob) === nameOf(path)) || !isScratch(path);
}
