import { homedir } from 'node:os';
import { join } from 'node:path';
import { isLargeRefresh, requireTime, type Deadline } from '#memory/catalog/deadline';
import { sourceAt } from '#memory/sources/formats';
import { listRepository } from '#memory/sources/listing';
import type { Repository } from '#memory/workspace/repository';
import { listOrEmpty, realPath } from '#platform/files';
import { childOf, lineageOf } from '#platform/repo-path';

/** The agents' own settings are there, and it is no project. */
export function isHomeFolder({ git, root }: Repository): boolean {
  return !git && root === realPath(homedir());
}

/** Whether any of these paths has a source beside or above it. */
export function hasSourcesNear({ root }: Repository, paths: string[]): boolean {
  const holdsSource = (folder: string): boolean =>
    listOrEmpty(join(root, folder)).some((name) => sourceAt(childOf(folder, name)));
  return paths.flatMap(lineageOf).some(holdsSource);
}

/** Searches the whole repository, writing nothing. One too large to search in time is taken to have none. */
export async function hasSources(repository: Repository, deadline: Deadline): Promise<boolean> {
  try {
    return (await listRepository(repository, () => requireTime(deadline))).sources.length > 0;
  } catch (error) {
    if (isLargeRefresh(error)) return false;
    throw error;
  }
}
