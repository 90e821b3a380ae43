import type { Survey } from '#memory/catalog/meta';
import type { NewEvent } from '#memory/ledger/sessions';
import { pathInRepository, type Repository } from '#memory/workspace/repository';
import { isRecord, unique } from '#platform/collections';
import { matchesAny } from '#platform/path-pattern';
import { boundPayload } from '#platform/payload';
import { LIMITS } from '#shared/limits';
import type { EventInput } from '#shared/sessions';
import type { EventKind } from '#shared/vocabulary';
import { HOOK_LIMITS } from '#shared/limits/hooks';
import { shellFiles } from './shell-files';

/** What a tool call does, in the repository's terms and whatever its host calls the tool. */
export interface ToolCall {
  input: EventInput;
  repository: Repository;
  cwd: string;
  kind: Extract<EventKind, 'read' | 'edit' | 'run' | 'tool'>;
  /** Those that it reads, edits or is pointed at. */
  files: string[];
  editedFiles: string[];
  command: string | null;
  /** Further paths that its words may mean. */
  mentioned: string[];
}

export const PRIVATE = '(a path that is never logged)';

const EDITING_TOOL = /edit|write|replace|patch|create/i;
const READING_TOOL = /read|view/i;
const FILE_FIELDS = ['file_path', 'path', 'notebook_path', 'absolute_path'];
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

export function textField(input: unknown, name: string): string | null {
  const value = isRecord(input) ? input[name] : undefined;
  return typeof value === 'string' ? value : null;
}

/** Some hosts give a command as its words, such as `["bash", "-lc", "npm test"]`. */
function commandOf(input: unknown): string | null {
  const value = isRecord(input) ? input.command : undefined;
  if (!Array.isArray(value)) return textField(input, 'command');
  const words = value.filter((word) => typeof word === 'string');
  return words.length === 3 && /^-l?c$/.test(words[1] ?? '') ? (words[2] ?? null) : words.join(' ');
}

function patchedFiles(tool: string, text: string | null): string[] {
  if (text === null || !(/patch/i.test(tool) || /\bapply_patch\s*(<<|['"])/.test(text))) return [];
  return [...text.matchAll(PATCHED_FILE)].slice(0, HOOK_LIMITS.patchedFiles).map(([, path = '']) => path.trim());
}

/** Relative paths in the tool's own fields are from `base`, and those in a command from `cwd`. */
export function describeCall(repository: Repository, input: EventInput, cwd: string, base = cwd): ToolCall {
  const inRepository = (paths: (string | null)[]): string[] =>
    unique(paths.flatMap((path) => (path && pathInRepository(repository, path, base)) || []));
  const { tool_name: tool, tool_input: fields } = input;
  const text = commandOf(fields);
  const patched = patchedFiles(tool, text);
  const named = inRepository([
    ...(input.file_paths ?? []),
    ...FILE_FIELDS.map((name) => textField(fields, name)),
    ...patched,
  ]);
  const call = { input, repository, cwd, files: named, editedFiles: [], command: null, mentioned: [] };

  // One editor tool may do both, and says which in its `command`.
  if (named.length > 0 && text === 'view') return { ...call, kind: 'read' };
  if (patched.length > 0 || (named.length > 0 && EDITING_TOOL.test(tool)))
    return { ...call, kind: 'edit', editedFiles: named };
  if (text === null) return { ...call, kind: named.length > 0 && READING_TOOL.test(tool) ? 'read' : 'tool' };

  const command = text.slice(0, HOOK_LIMITS.commandCharacters);
  const { read, edited, mentioned, onlyReads } = shellFiles(repository, command, cwd);
  const kind = onlyReads && read.length > 0 && edited.length === 0 ? 'read' : 'run';
  return {
    ...call,
    kind,
    command,
    files: unique([...named, ...read, ...edited]),
    editedFiles: unique(edited),
    mentioned,
  };
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

function namesPrivatePath({ repository, cwd }: ToolCall, survey: Survey, paths: string[], value: unknown): boolean {
  const patterns = [...survey.neverLog, ...survey.neverRead];
  if (patterns.length === 0) return false;
  const words = unique(
    stringsIn(boundPayload(value, LIMITS.storedPayloadCharacters)).flatMap((text) => text.split(/[\s"'`;|&<>=():,]+/)),
  );
  const meant = words.flatMap((word) =>
    unique(['', cwd]).flatMap((from) => pathInRepository(repository, word, from) || []),
  );
  return [...paths, ...meant].some((path) => matchesAny(patterns, path));
}

export function isPrivateCall(call: ToolCall, survey: Survey): boolean {
  // The text of an edit may mention a private path, as code mentions `.env`, without showing what is in it.
  const words = call.kind === 'edit' ? null : call.input.tool_input;
  return namesPrivatePath(call, survey, [...call.files, ...call.mentioned], words);
}

/** The call as the timeline may keep it. */
export function timelineEntry(call: ToolCall, survey: Survey): Omit<NewEvent, 'session'> {
  const { kind, files, command } = call;
  const { event_type: type, tool_name: tool, exit_code, duration_ms, error, tool_input, tool_response } = call.input;
  const entry = { type, kind, tool, exitCode: exit_code };
  if (isPrivateCall(call, survey)) return { ...entry, summary: PRIVATE };
  // A search of the whole repository prints lines of private files, each after its path.
  const outcome = { error, tool_response };
  const kept = namesPrivatePath(call, survey, [], outcome) ? { tool_response: PRIVATE } : outcome;
  return {
    ...entry,
    summary: (kind === 'run' ? command : files.join(', ')) || (textField(tool_input, 'description') ?? ''),
    payload: {
      exit_code,
      duration_ms,
      files,
      error: 'error' in kept ? kept.error : undefined,
      tool_input,
      tool_response: kept.tool_response,
    },
  };
}
