import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { compareText, groupBy } from '#platform/collections';
import { listOrEmpty, resolveInside } from '#platform/files';
import { childOf, folderOf } from '#platform/repo-path';

// A `.ctx`'s history is one file for each record, named by its content, so that branches never clash over it.

/** The second is for a ctxl repository in which `.ctxl` is a file. */
const ARCHIVES = ['.ctxl/history', '.ctxl.history'];
const REVISION_FILE = /^\.ctxl[/.]history\/(?:(.*)\/)?revision-(\d*)[^/]*\.yaml$/s;
/** Enough to find three that still stand and say why they were made. */
const MOST_RECENT = 20;

export function archiveFoldersOf(path: string): string[] {
  return ARCHIVES.map((archive) => childOf(archive, folderOf(path)).replace(/\/$/, ''));
}

export function isRevisionFile(path: string): boolean {
  return REVISION_FILE.test(path);
}

function filesUnder(root: string, folder: string, beforeFolder: (folder: string) => void): string[] {
  beforeFolder(folder);
  return listOrEmpty(join(root, folder)).flatMap((name) => {
    const path = `${folder}/${name}`;
    if (isRevisionFile(path)) return path;
    return lstatSync(join(root, path), { throwIfNoEntry: false })?.isDirectory()
      ? filesUnder(root, path, beforeFolder)
      : [];
  });
}

/** For each `.ctx`, the files of its latest revisions. `beforeFolder` is told of each folder that is looked in. */
export function recentRevisionFiles(root: string, beforeFolder: (folder: string) => void): Map<string, string[]> {
  const paths = ARCHIVES.filter((archive) => resolveInside(root, archive) !== null).flatMap((archive) =>
    filesUnder(root, archive, beforeFolder),
  );
  const found = paths.map((path) => {
    const [, folder = '', version] = REVISION_FILE.exec(path) ?? [];
    return { path, source: childOf(folder, '.ctx'), version: Number(version) };
  });
  found.sort((a, b) => b.version - a.version || compareText(a.path, b.path));
  const bySource = [...groupBy(found, ({ source }) => source)];
  return new Map(bySource.map(([source, own]) => [source, own.slice(0, MOST_RECENT).map(({ path }) => path)]));
}
