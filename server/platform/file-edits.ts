import { chmodSync, lstatSync, mkdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { LIMITS } from '#shared/limits';
import type { FileOutcome } from '#shared/setup';
import { CtxkitError } from './errors';
import { readBounded, realPath, resolveInside, statOrNull, writeAtomically } from './files';

// For files that belong to the user and hold a part of ours. Every edit is planned before any is written,
// so that one refusal leaves all of the files as they were.

export interface EditableFile {
  /** As messages show it. */
  name: string;
  /** Absolute, with links followed. */
  path: string;
  isLink: boolean;
  /** With its byte order mark and line ends. Null when there is no file. */
  text: string | null;
}

export interface FileEdit {
  file: EditableFile;
  /** Null removes the file. */
  text: string | null;
}

export function untouched(name: string, problem: string, code: string, hint: string): CtxkitError {
  return new CtxkitError('invalid', `${name} ${problem}. Nothing was changed.`, { code, hint });
}

function isLink(path: string): boolean {
  return statOrNull(dirname(path))?.isDirectory() === true
    ? lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === true
    : false;
}

/** A file can be made here if the nearest thing that exists on the way up is a folder. */
function checkCreatable(name: string, path: string): void {
  if (isLink(path) && !statOrNull(path))
    throw untouched(name, 'is behind a link that leads nowhere', 'DANGLING_LINK', `Mend or remove the link ${path}.`);
  const stats = statOrNull(path);
  if (!stats) return checkCreatable(name, dirname(path));
  if (!stats.isDirectory()) throw untouched(name, 'has a file in place of its folder', 'NOT_A_FOLDER', `Move ${path}.`);
}

function readText(name: string, path: string): string {
  const bytes = readBounded(path, LIMITS.editedFileBytes);
  if ('code' in bytes) throw untouched(name, bytes.message, bytes.code, 'Mend it or move it away.');
  const text = bytes.toString('utf8');
  if (!text.includes('\0') && bytes.equals(Buffer.from(text))) return text;
  throw untouched(name, 'is not UTF-8 text', 'INVALID_ENCODING', 'Save it as UTF-8.');
}

export function openFile(path: string, name = path): EditableFile {
  const exists = statOrNull(path) !== null;
  if (!exists) checkCreatable(name, path);
  return { name, path: realPath(path), isLink: isLink(path), text: exists ? readText(name, path) : null };
}

export function openFileInside(root: string, path: string): EditableFile {
  if (resolveInside(root, path) !== null) return openFile(join(root, path), path);
  throw untouched(
    path,
    'links outside the repository',
    'OUTSIDE_REPOSITORY',
    'Replace the link with a file or folder.',
  );
}

export function lineEndOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

export function outcomeOf({ file, text }: FileEdit): FileOutcome {
  if (text === file.text) return { path: file.name, action: 'unchanged' };
  if (text === null) return { path: file.name, action: 'removed' };
  return { path: file.name, action: file.text === null ? 'created' : 'updated' };
}

export function applyEdit({ file, text }: FileEdit): void {
  if (text === file.text) return;
  if (text === null) return rmSync(file.path, { force: true });
  const mode = statOrNull(file.path)?.mode;
  mkdirSync(dirname(file.path), { recursive: true });
  writeAtomically(file.path, text, mode);
  // A new file's mode is narrowed by the umask.
  if (mode !== undefined) chmodSync(file.path, mode);
}

/** Removes the folder and those above it, as long as they are empty and below `top`. */
export function removeEmptyFolders(folder: string, top: string): void {
  for (let current = folder; current.startsWith(top) && current !== top; current = dirname(current)) {
    try {
      rmdirSync(current);
    } catch {
      return;
    }
  }
}
