import { isAbsolute, join } from 'node:path';
import { nameOf } from '#platform/repo-path';
import { shellSteps, type ShellStep } from '#platform/shell/line';
import { shellWord } from '#platform/text';
import { HOOK_LIMITS } from '#shared/limits/hooks';
import type { ToolKind } from '#shared/vocabulary';
import type { ToolCall, ToolUse, Written } from './events';
import { fieldOf, textField } from './payload';

// The pieces from which each host describes its tools.

const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
const SHELL = /(^|[\\/])((ba|z|da|k|fi|pw)?sh|powershell)(\.exe)?$/i;

/** A tool whose input names its files in these fields. */
export function fileTool(kind: ToolKind, ...fields: string[]): (input: unknown) => ToolUse {
  return (input) => ({
    kind,
    paths: fields.flatMap((name) => fieldOf(input, name)).filter((path) => typeof path === 'string'),
  });
}

/** A tool that puts one field's text in place of another's, once or for each of its `edits`. */
export function editTool(pathField: string, addedField: string, removedField = ''): (input: unknown) => ToolUse {
  return (input) => {
    const { paths } = fileTool('edit', pathField)(input);
    const edits = [fieldOf(input, 'edits') ?? input].flat();
    const all = (field: string): string => edits.flatMap((edit) => textField(edit, field) ?? []).join('\n');
    const removed = removedField === '' ? null : all(removedField);
    // With nothing to replace, a host makes the file.
    const created = removed === '' || undefined;
    const written = paths.map((path) => ({ path, added: all(addedField), removed, created }));
    return { kind: 'edit', paths, written };
  };
}

/** Only a call's result tells what a file held before it was written whole. Empty for one that is new. */
export function withOverwritten(call: ToolCall, original: string | null): ToolCall {
  if (original === null) return call;
  const written = call.use.written?.map((each) => ({
    ...each,
    removed: original,
    created: original === '' || undefined,
  }));
  return { ...call, use: { ...call.use, written } };
}

function linesMarked(lines: string[], mark: string): string {
  return lines.flatMap((line) => (line.startsWith(mark) ? line.slice(1) : [])).join('\n');
}

export function patchUse(patch: string): ToolUse {
  const headings = [...patch.matchAll(PATCHED_FILE)];
  const files = headings.slice(0, HOOK_LIMITS.patchedFiles).map(({ 1: path = '', index }, place): Written => {
    const lines = patch.slice(index, headings[place + 1]?.index).split(/\r?\n/);
    const created = lines[0]?.startsWith('*** Add File') || undefined;
    return { path: path.trim(), added: linesMarked(lines, '+'), removed: linesMarked(lines, '-'), created };
  });
  const written = files.filter(({ added, removed }) => added !== '' || removed !== '');
  return { kind: 'edit', paths: files.map(({ path }) => path), written };
}

/** Some hosts give a command as its words, such as `["bash", "-lc", "npm test"]`. */
export function commandIn(input: unknown, field = 'command'): string | null {
  const value = fieldOf(input, field);
  if (!Array.isArray(value)) return textField(input, field);
  const words = value.filter((word) => typeof word === 'string');
  const [program = '', option = '', ...rest] = words.filter((word) => word !== '-NoProfile');
  if (SHELL.test(program) && /^-(l?c|Command)$/.test(option) && rest.length === 1) return rest[0] ?? null;
  // A patch is read from the text as it is, and a lone word may be a whole line.
  return (program === 'apply_patch' || words.length === 1 ? words : words.map(shellWord)).join(' ');
}

/** The patch that one command of a shell line applies. */
export function patchOfStep({ words: [program = '', given = ''], standardInput }: ShellStep): ToolUse | null {
  return nameOf(program) === 'apply_patch' ? patchUse(standardInput ?? given) : null;
}

/** A line that only applies a patch, perhaps in another folder, is an edit like any other. */
function lonePatch(command: string, start: string | undefined): ToolUse | null {
  const steps = command.includes('apply_patch') ? shellSteps(command) : [];
  const [step, ...others] = steps.filter(({ words }) => words[0] !== 'cd');
  const patch = step && others.length === 0 ? patchOfStep(step) : null;
  const moved = step?.folder ?? null;
  if (!patch?.paths.length || moved === null) return null;
  return { ...patch, folder: moved === '' ? start : isAbsolute(moved) ? moved : join(start ?? '', moved) };
}

export function shellTool(commandField = 'command', folderField = ''): (input: unknown) => ToolUse {
  return (input) => {
    const [command, folder] = [commandIn(input, commandField), textField(input, folderField) ?? undefined];
    if (command === null) return { kind: 'tool', paths: [] };
    return lonePatch(command, folder) ?? { kind: 'run', paths: [], command, folder };
  };
}

function guessWritten(input: unknown, [path = '', ...others]: string[]): Written[] | undefined {
  const first = (...names: string[]): string | undefined => names.flatMap((name) => textField(input, name) ?? [])[0];
  const added = first('new_string', 'new_str', 'content', 'file_text');
  if (added === undefined || others.some((other) => other !== path)) return undefined;
  return [{ path, added, removed: first('old_string', 'old_str') ?? null }];
}

/** For a caller of the API, whose tools are unknown and have to be told by their names. */
export function guessToolUse(tool: string, input: unknown, files: string[] = []): ToolUse {
  const paths = [...files, ...fileTool('tool', 'file_path', 'path', 'notebook_path', 'absolute_path')(input).paths];
  const command = commandIn(input);
  // One editor tool may do both, and says which in its `command`.
  if (paths.length > 0 && command === 'view') return { kind: 'read', paths };
  if (paths.length > 0 && /edit|write|replace|patch|create/i.test(tool))
    return { kind: 'edit', paths, written: guessWritten(input, paths) };
  if (command === null) return { kind: paths.length > 0 && /read|view/i.test(tool) ? 'read' : 'tool', paths };
  const use = /patch/i.test(tool) ? patchUse(command) : shellTool()(input);
  return { ...use, paths: [...paths, ...use.paths] };
}
