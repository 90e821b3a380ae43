import type { ToolCall, ToolResult } from '#hosts/events';
import { textField } from '#hosts/payload';
import { failureText, programOnly, stepsAsText, storedCommand, withoutQuotedInput } from '#memory/ledger/call-record';
import { CREDENTIAL_FILES } from '#memory/private-files';
import type { Project } from '#memory/workspace/project';
import { unique } from '#platform/collections';
import { matchesAny, type PathPattern } from '#platform/path-pattern';
import { childOf } from '#platform/repo-path';
import { redact, sanitize } from '#platform/secrets';
import { LIMITS } from '#shared/limits';
import type { CallRecord, CallStep } from '#shared/sessions';
import type { ToolKind } from '#shared/vocabulary';
import type { CallEffects } from './tool-call';

/** A tool call as the ledger may keep it. */
export interface StoredCall {
  tool: string;
  kind: ToolKind;
  /** The files or the command, on one line. */
  summary: string;
  isPrivate: boolean;
  record: CallRecord;
}

export const PRIVATE = '(a path that is never logged)';

const NOT_FINISHED: ToolResult = { outcome: 'unknown', exitCode: null, output: '', durationMs: null };

function wordsIn(text: string): string[] {
  return unique(text.split(/[\s"'`;|&<>=():,@[\]{}]+/));
}

function storedPaths(paths: string[]): string[] {
  return paths.slice(0, LIMITS.eventFiles).map(redact);
}

/** Keeps which programs ran, and that a private file was edited. It drops all that could be that file's content. */
function withoutContent(call: StoredCall, isPrivate: (path: string) => boolean): StoredCall {
  const { record } = call;
  const isOpen = (path: string): boolean => !isPrivate(path);
  const steps = record.steps.map(({ words, folder, ...marks }): CallStep => {
    const [program = '', ...rest] = programOnly(words);
    const named = (word: string): string => (isOpen(childOf(folder ?? '', word.replace(/^\.\//, ''))) ? word : '…');
    return { words: [program, ...rest].map(named), folder: folder && isPrivate(folder) ? null : folder, ...marks };
  });
  const [files, edited] = [record.files.filter(isOpen), record.edited.filter(isOpen)];
  const edited_private = record.edited_private ?? (edited.length < record.edited.length || undefined);
  return {
    ...call,
    summary: call.kind === 'run' ? stepsAsText(steps) : [...files, PRIVATE].join(', '),
    isPrivate: true,
    record: { ...record, files, edited, edited_private, steps, error: undefined },
  };
}

/** A call with no file and no command is summed up in the agent's own words. */
export function isDescribed({ kind, record }: StoredCall): boolean {
  return kind === 'tool' && record.files.length === 0;
}

/** For a call that was made fit to store before every ignore list was known. */
export function recheckedCall(call: StoredCall, patterns: PathPattern[]): StoredCall {
  const isPrivate = (path: string): boolean => matchesAny(patterns, path);
  return call.record.files.some(isPrivate) ? withoutContent(call, isPrivate) : call;
}

export function storedCall(
  project: Project,
  { tool, input, use }: ToolCall,
  effects: CallEffects,
  patterns: PathPattern[],
  result = NOT_FINISHED,
): StoredCall {
  const { kind, files, command, mentioned, folder } = effects;
  const isPrivate = (path: string): boolean => matchesAny(patterns, path);
  const line = storedCommand(command ?? '', effects.steps, result.outcome === 'failed');
  const steps = result.isStopped ? line.steps.map((step): CallStep => ({ ...step, unsure: true })) : line.steps;
  const folders = unique(['', folder ?? '', ...steps.map((step) => step.folder ?? '')]);
  // A diff writes `a/` or `b/` before a path.
  const readings = (word: string): string[] => unique([word, word.replace(/^[abiwco]\//, '')]);
  const namesPrivate = (words: string[]): boolean =>
    words
      .flatMap(readings)
      .some(
        (word) =>
          matchesAny([CREDENTIAL_FILES], word) ||
          (patterns.length > 1 && folders.some((from) => isPrivate(project.locate(word, from) ?? ''))),
      );

  const output = result.outcome === 'failed' ? result.output.slice(0, LIMITS.privateOutputCharacters) : '';
  const isExplained = output !== '' && output.length === result.output.length && !namesPrivate(wordsIn(output));
  const hasRun = result.outcome !== 'refused';
  const hasEdited = hasRun && !(result.outcome === 'failed' && kind === 'edit');
  const said = isExplained && command === null ? withoutQuotedInput(output, input) : output;
  const record: CallRecord = {
    outcome: result.outcome,
    exit_code: result.exitCode,
    duration_ms: result.durationMs,
    worktree: effects.worktree,
    files: storedPaths(files),
    edited: hasEdited ? storedPaths(effects.edited) : [],
    steps: hasRun ? steps : [],
    is_cut: steps.length < effects.steps.length || (use.command?.length ?? 0) > (command?.length ?? 0) || undefined,
    error: isExplained ? failureText(said, steps, kind !== 'tool' && command !== null && files.length > 0) : undefined,
  };
  const title = (kind === 'run' ? line.summary : files.join(', ')) || (textField(input, 'description') ?? '');
  const call = { tool, kind, summary: sanitize(title, LIMITS.storedSummaryCharacters), isPrivate: false, record };
  const isAboutPrivate =
    [...files, ...mentioned].some(isPrivate) || namesPrivate([...use.paths, ...wordsIn(command ?? '')]);
  return isAboutPrivate ? withoutContent(call, isPrivate) : call;
}
