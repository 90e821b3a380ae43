import { isUtf8 } from 'node:buffer';
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { readBounded } from '#platform/files';
import { withNewlines } from '#platform/text';
import { SNAPSHOT_LIMITS } from '#shared/limits/snapshot';
import type { Absence } from '#shared/snapshot';
import { status, type FileBody, type Part } from './part';
import { bounded, code, escapeControls, inFence, MARKER, sizeOf, type Bounded } from './text';

export interface RootFile {
  name: string;
  /** Empty when there is an absence. */
  text: string;
  absence: Absence | null;
}

const SENTENCES: Record<Absence, string> = {
  not_present: 'Not present.',
  skipped_symlink: 'Skipped: symlink.',
  skipped_not_regular: 'Skipped: not a regular file.',
  skipped_encoding: 'Skipped: unsupported text encoding.',
  skipped_unreadable: 'Skipped: unreadable.',
  skipped_never_read: 'Skipped: under never_read.',
};

const LANGUAGES: Record<string, string> = {
  'AGENTS.md': 'markdown',
  'README.md': 'markdown',
  'pyproject.toml': 'toml',
  'package.json': 'json',
  Makefile: 'make',
  'Cargo.toml': 'toml',
};

function bytesAt(path: string, isNeverRead: boolean): Buffer | Absence {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return 'not_present';
  if (isNeverRead) return 'skipped_never_read';
  if (stats.isSymbolicLink()) return 'skipped_symlink';
  if (!stats.isFile()) return 'skipped_not_regular';
  const bytes = readBounded(path, SNAPSHOT_LIMITS.fileBytes);
  if ('code' in bytes) return 'skipped_unreadable';
  return isUtf8(bytes) && !bytes.includes(0) ? bytes : 'skipped_encoding';
}

export function readRootFile(root: string, name: string, isNeverRead: boolean): RootFile {
  const bytes = bytesAt(join(root, name), isNeverRead);
  if (typeof bytes === 'string') return { name, text: '', absence: bytes };
  return { name, text: escapeControls(withNewlines(bytes.toString())), absence: null };
}

export function readEntryFiles(read: (name: string) => RootFile): RootFile[] {
  const justfile = ['justfile', 'Justfile'].map(read).find(({ absence }) => absence !== 'not_present');
  return [
    read('pyproject.toml'),
    justfile ?? read('justfile'),
    ...['package.json', 'Makefile', 'Cargo.toml', 'go.mod'].map(read),
  ];
}

/** A file's body in a fence, or the reason that there is none. */
export function showFile(
  { name, absence }: RootFile,
  { text, isCut }: Bounded,
  details: Pick<FileBody, 'kind' | 'selection'>,
): Required<Pick<Part, 'body' | 'files' | 'statuses'>> {
  if (absence) return { body: SENTENCES[absence], files: [], statuses: [status(absence, 'source', name)] };
  return {
    body: inFence(text, LANGUAGES[name] ?? 'text'),
    files: [{ ...details, name, content: text }],
    statuses: isCut ? [status('truncated', 'source', name)] : [],
  };
}

export function overviewPart(readme: RootFile): Part {
  const shown = showFile(readme, bounded(readme.text, SNAPSHOT_LIMITS.readmeBytes), { kind: 'readme' });
  return { ...shown, title: 'Project Overview', body: `Source: ${code(readme.name)}\n\n${shown.body}` };
}

export function entryFilesPart(files: RootFile[]): Part {
  let room = SNAPSHOT_LIMITS.entryFilesBytes;
  const shown = files.map((file, index) => {
    // Each later file keeps enough room to say that it was cut.
    const reserved = files.slice(index + 1).reduce((sum, { text }) => sum + Math.min(sizeOf(text), sizeOf(MARKER)), 0);
    const content = bounded(file.text, Math.min(SNAPSHOT_LIMITS.entryFileBytes, room - reserved));
    room -= sizeOf(content.text);
    return { name: file.name, ...showFile(file, content, { kind: 'entry_file' }) };
  });
  return {
    title: 'Project Entry Files',
    body: shown.map(({ name, body }) => `### ${code(name)}\n\n${body}`).join('\n\n'),
    files: shown.flatMap((each) => each.files),
    statuses: shown.flatMap((each) => each.statuses),
  };
}
