import { opendirSync } from 'node:fs';
import { join } from 'node:path';
import { documentText } from '#features/packs/document-id';
import { isNeverRead } from '#memory/private-files';
import { outlineOf, type Outline } from '#memory/sources/planning/outline';
import { compareText, sumBy } from '#platform/collections';
import { CtxkitError, systemCode } from '#platform/errors';
import { readInside, resolveInside, statOrNull } from '#platform/files';
import { parseMarkdown } from '#platform/markdown/document';
import type { PathPattern } from '#platform/path-pattern';
import { decodeText } from '#platform/text';
import { LIMITS } from '#shared/limits';
import { PLANNING_LIMITS } from '#shared/limits/planning';

export const PLANNING = '.planning';
export const STATE = `${PLANNING}/STATE.md`;
export const ROADMAP = `${PLANNING}/ROADMAP.md`;
export const CONFIG = `${PLANNING}/config.json`;

export interface Document {
  path: string;
  /** Redacted, and without control characters. */
  text: string;
  outline: Outline;
}

export interface Listing {
  paths: string[];
  warnings: string[];
}

export interface Tree {
  documents: Map<string, Document>;
  /** Why each of the other files was not read. */
  unread: Map<string, string>;
  warnings: string[];
}

function tooLarge(what: string): CtxkitError {
  return new CtxkitError('too_large', `${PLANNING}/ has over ${what}.`, {
    code: 'PLANNING_TOO_LARGE',
    hint: `Move generated files and old milestones out of ${PLANNING}/.`,
  });
}

function requireTree(root: string): void {
  if (!statOrNull(join(root, PLANNING))?.isDirectory()) {
    throw new CtxkitError('not_found', `There is no ${PLANNING}/ folder in this repository.`, {
      code: 'NO_PLANNING_TREE',
      hint: 'Planning tiers load the tree that GSD keeps there. `ctxkit inject` needs none.',
    });
  }
  if (resolveInside(root, PLANNING) === null)
    throw new CtxkitError('invalid', `${PLANNING} links outside the repository.`, { code: 'OUTSIDE_REPOSITORY' });
}

/** Entries are read one at a time, so that a huge folder is refused before it has been listed. */
export function listTree(root: string): Listing {
  requireTree(root);
  const listing: Listing = { paths: [], warnings: [] };
  const folders = [PLANNING];
  let entries = 0;
  const list = (folder: string): void => {
    const opened = opendirSync(join(root, folder));
    try {
      for (let entry = opened.readSync(); entry; entry = opened.readSync()) {
        if (++entries > PLANNING_LIMITS.planningEntries)
          throw tooLarge(`${PLANNING_LIMITS.planningEntries.toLocaleString('en-US')} files and folders`);
        const path = `${folder}/${entry.name}`;
        if (entry.isDirectory()) folders.push(path);
        else if (entry.isSymbolicLink() && statOrNull(join(root, path))?.isDirectory())
          listing.warnings.push(`${path} is a link to a folder, and was not followed`);
        else listing.paths.push(path);
      }
    } finally {
      opened.closeSync();
    }
  };
  for (const folder of folders) {
    try {
      list(folder);
    } catch (error) {
      if (error instanceof CtxkitError) throw error;
      listing.warnings.push(`${folder} cannot be read (${systemCode(error)})`);
    }
  }
  return { paths: listing.paths.sort(compareText), warnings: listing.warnings.sort(compareText) };
}

export function isDocument(path: string): boolean {
  return /\.md$/i.test(path) || path === CONFIG;
}

export function readTree(root: string, paths: string[], neverRead: PathPattern[]): Tree {
  const sizes = paths.map((path) => statOrNull(join(root, path))?.size ?? 0);
  if (sumBy(sizes, (size) => (size > LIMITS.sourceBytes ? 0 : size)) > PLANNING_LIMITS.planningBytes)
    throw tooLarge(`${PLANNING_LIMITS.planningBytes / 2 ** 20} MiB of documents`);

  const tree: Tree = { documents: new Map(), unread: new Map(), warnings: [] };
  for (const path of paths) {
    if (isNeverRead(root, neverRead, path)) {
      tree.unread.set(path, 'Under never_read');
      continue;
    }
    const decoded = decodeText(readInside(root, path, LIMITS.sourceBytes));
    if ('code' in decoded) {
      tree.unread.set(path, `It ${decoded.message}`);
      tree.warnings.push(`${path}:${decoded.line}: ${decoded.message}`);
    } else {
      const text = documentText(decoded.text);
      tree.documents.set(path, { path, text, outline: outlineOf(parseMarkdown(text)) });
    }
  }
  return tree;
}
