import type { Change } from '#memory/ledger/proposals';
import { isCtxPath } from '#memory/sources/formats';
import { diffEntries } from '#memory/writer/change';
import { parseCtxText, type CtxText } from '#memory/writer/ctx-text';
import { CtxkitError } from '#platform/errors';
import { readBlobs, type FileChange } from '#platform/git-diff';
import { decodeText } from '#platform/text';
import { LIMITS } from '#shared/limits';

export interface CtxFileChanges {
  path: string;
  /** Null when either side is too broken to compare. */
  changes: Change[] | null;
}

function parsed(path: string, bytes: Buffer | undefined): CtxText | null {
  const decoded = bytes && bytes.length <= LIMITS.sourceBytes ? decodeText(bytes) : null;
  try {
    return decoded && 'text' in decoded ? parseCtxText(path, decoded.text) : null;
  } catch (error) {
    if (error instanceof CtxkitError) return null;
    throw error;
  }
}

/** Entry by entry, for each `.ctx` among the files. */
export async function readCtxChanges(root: string, changed: FileChange[]): Promise<CtxFileChanges[]> {
  const files = changed.filter(({ path }) => isCtxPath(path));
  const blobs = await readBlobs(
    root,
    files.flatMap(({ before, after }) => [before, after]),
  );
  return files.map(({ path, ...sides }) => {
    const [before, after] = [sides.before, sides.after].map((id) =>
      parsed(path, id === null ? Buffer.alloc(0) : blobs.get(id)),
    );
    return { path, changes: before && after ? diffEntries(before, after) : null };
  });
}
