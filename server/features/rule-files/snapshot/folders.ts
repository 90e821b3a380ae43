import { readdirSync } from 'node:fs';
import { compareText, memoized } from '#platform/collections';
import { childOf, nameOf } from '#platform/repo-path';
import { escapeName, fromBytes } from './text';

export interface Entry {
  /** From the root, with one character for each byte, since a name need not be UTF-8. */
  path: string;
  /** False for a link to a folder. */
  isFolder: boolean;
}

/** A folder's entries in the order of their bytes, or null when it cannot be read. */
export type ListFolder = (folder: string) => Entry[] | null;

/** Tools fill these. Nobody writes a project's code or instructions there. */
const MANAGED = new Set(['.git', '.venv', 'venv', 'node_modules', 'site-packages']);

export function mayEnter({ path, isFolder }: Entry): boolean {
  return isFolder && !MANAGED.has(nameOf(path));
}

export function shownPath(path: string): string {
  return escapeName(fromBytes(path)) || '.';
}

function readFolder(root: string, folder: string): Entry[] | null {
  const path = Buffer.concat([Buffer.from(`${root}/`), Buffer.from(folder, 'latin1')]);
  try {
    return readdirSync(path, { withFileTypes: true, encoding: 'buffer' })
      .map((entry) => ({ path: childOf(folder, entry.name.toString('latin1')), isFolder: entry.isDirectory() }))
      .sort((a, b) => compareText(a.path, b.path));
  } catch {
    return null;
  }
}

/** The tree and the search for nested files share it, so that a huge folder is read once. */
export function folderLister(root: string): ListFolder {
  return memoized((folder) => readFolder(root, folder));
}
