import type { PathPattern } from '#platform/path-pattern';
import { nameOf } from '#platform/repo-path';
import { layersOf, usualForm } from '#platform/shell/match';
import type { Check, Condition, Moment, Task } from '#shared/checks';

// A check as plain JSON, which a hook can judge without loading a schema or a glob library.

export interface KnownCommand {
  /** As the check writes it. */
  text: string;
  words: string[];
}

export interface KnownPaths {
  globs: string[];
  patterns: PathPattern[];
}

export interface CommandBan {
  kind: 'command';
  banned: KnownCommand[];
  instead: KnownCommand[];
  except: KnownCommand[];
  from: string | null;
  unlessAsked: boolean;
}

export interface PathBan {
  kind: 'path';
  paths: KnownPaths;
  /** Whether it is about creating such a file, changing one that exists, or both. */
  of: 'new' | 'existing' | 'any';
  unlessAsked: boolean;
}

export interface DueSteps {
  kind: 'steps';
  commands: KnownCommand[];
  instead: KnownCommand[];
  tasks: Task[];
  before: Moment[];
  beforeRunning: KnownCommand[];
  /** Null stands for any source code, here and below. */
  changed: KnownPaths | null;
}

export interface DueReading {
  kind: 'reading';
  files: KnownPaths[];
  changed: KnownPaths | null;
}

export interface CodeBan {
  kind: 'code';
  texts: string[];
  modules: string[];
  files: KnownPaths | null;
  unlessAsked: boolean;
}

export interface Together {
  kind: 'together';
  changed: KnownPaths | null;
  also: KnownPaths;
  before: Moment[];
}

export type CommitStyle = Extract<Condition['commit_style'], string>;

export interface MessageRule {
  kind: 'message';
  styles: CommitStyle[];
  like: string[];
  length: number | null;
  has: string[];
  lacks: string[];
}

export interface BranchRule {
  kind: 'branch';
  noCommit: string[];
  noPush: string[];
  like: string[];
  unlessAsked: boolean;
}

export type CompiledCondition =
  | CommandBan
  | PathBan
  | DueSteps
  | DueReading
  | CodeBan
  | Together
  | MessageRule
  | BranchRule;

export interface CompiledCheck {
  /** A prompt that has one of the words in `request` lifts that condition. */
  conditions: (CompiledCondition & { request?: string[] })[];
  /** `edit`, `turn_end`, and `run:` with a program's name. An action with none of these has no outcome. */
  triggers: string[];
}

export function listOf<Item extends string>(value: Item | Item[] | undefined): Item[] {
  if (value === undefined) return [];
  return Array.isArray(value) ? value : [value];
}

export function conditionsOf(check: Check): Condition[] {
  return check.all ?? [check];
}

/** A trigger for each program that these words start. */
export function programTriggers(words: string[]): string[] {
  const programs = layersOf(words).flatMap((layer) => [layer[0] ?? '', usualForm(layer)[0] ?? '']);
  return programs.map((program) => `run:${nameOf(program).replace(/^(python|pip)[\d.]+$/, '$1')}`);
}
