import { join, resolve } from 'node:path';
import type { ToolCall, Written } from '#hosts/events';
import type { LocatedStep } from '#memory/ledger/call-record';
import { currentBranch, worktreeId } from '#memory/workspace/checkouts';
import { clonesAbove, type Project } from '#memory/workspace/project';
import { unique } from '#platform/collections';
import { statOrNull } from '#platform/files';
import { redact } from '#platform/secrets';
import { shellSteps, type ShellStep } from '#platform/shell/line';
import { HOOK_LIMITS } from '#shared/limits/hooks';
import type { ToolKind } from '#shared/vocabulary';
import { shellFiles, startOfLine } from './shell-files';

/** What a tool call does, in the repository's terms. */
export interface CallEffects {
  kind: ToolKind;
  /** Where it starts, as a repository path. Null when that is outside the project. */
  folder: string | null;
  worktree?: string;
  /** Those that it reads, edits or is pointed at. */
  files: string[];
  edited: string[];
  written: Written[];
  /** Further paths that its words may mean. */
  mentioned: string[];
  command: string | null;
  /** Redacted. Each `folder` is a repository path. */
  steps: LocatedStep[];
}

function isForeign(project: Project, absolute: string, folder: string): boolean {
  const isThere = statOrNull(absolute) ?? statOrNull(join(project.repository.root, folder));
  return !isThere || clonesAbove(project, folder).length > 0;
}

/** `start` is the absolute folder in which the line began. */
function locateStep(project: Project, step: ShellStep, start: string): LocatedStep {
  if (step.folder === null) return step;
  const [absolute, folder] = [resolve(start, step.folder), project.locate(step.folder, start)];
  const holder = project.checkoutOf(absolute);
  const checkout = holder && { worktree: worktreeId(holder), branch: currentBranch(holder) };
  const foreign = (!!folder && isForeign(project, absolute, folder)) || undefined;
  return { ...step, folder, checkout, foreign, worktree: project.worktreeOf(absolute) };
}

/** `cwd` is the agent's working folder. Relative paths in a tool's own fields are from `base`. Both are absolute. */
export function effectsOf(project: Project, { use }: ToolCall, cwd: string, base = cwd): CallEffects {
  const reported = resolve(cwd, use.folder ?? '');
  const folder = project.locate(reported);
  const locate = (path: string): string | null => project.locate(path, use.folder ? reported : base);
  const named = unique(use.paths.flatMap((path) => locate(path) || []));
  const [file = reported] = use.kind === 'edit' ? use.paths : [];
  const worktree = project.worktreeOf(resolve(use.folder ? reported : base, file));
  if (use.command === undefined) {
    const written = (use.written ?? [])
      .map((each) => ({ ...each, path: locate(each.path) ?? '' }))
      .filter(({ path }) => path);
    const edited = use.kind === 'edit' ? named : [];
    return { kind: use.kind, folder, worktree, files: named, edited, written, mentioned: [], command: null, steps: [] };
  }
  const command = use.command.slice(0, HOOK_LIMITS.commandCharacters);
  const parsed = shellSteps(command);
  const { read, edited, written, mentioned, onlyReads } = shellFiles(project, parsed, reported);
  const start = startOfLine(parsed, reported);
  // A secret may span several steps, or be known as one only by text that is no word of its step.
  const clean = redact(command);
  const steps = (clean === command ? parsed : shellSteps(clean)).map((step) => locateStep(project, step, start));
  const kind = onlyReads && read.length > 0 && edited.length === 0 ? 'read' : 'run';
  const files = unique([...named, ...read, ...edited]);
  return { kind, folder, worktree, files, edited: unique(edited), written, mentioned, command, steps };
}
