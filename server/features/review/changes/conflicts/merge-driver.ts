import { writeFileSync } from 'node:fs';
import { parseCtxText } from '#memory/writer/ctx-text';
import { mergeFiles, withMarkers } from '#memory/writer/merge-files';
import { unreadable } from '#memory/writer/target';
import { CtxkitError } from '#platform/errors';
import { readBounded } from '#platform/files';
import { git } from '#platform/git';
import { redact } from '#platform/secrets';
import { decodeForEditing, type EditableText } from '#platform/text';
import { LIMITS } from '#shared/limits';

export interface DriverResult {
  merged: boolean;
  /** What both sides changed differently, or why the files could not be merged by entry. */
  clashes: string[];
}

function read(path: string): EditableText {
  const decoded = decodeForEditing(readBounded(path, LIMITS.sourceBytes));
  if ('code' in decoded) throw unreadable(path, decoded);
  return decoded;
}

/** Git's merge driver contract: the result replaces `ours`, with markers where it is not clean. */
export async function runMergeDriver(paths: { base: string; ours: string; theirs: string }): Promise<DriverResult> {
  const [base, ours, theirs] = [read(paths.base), read(paths.ours), read(paths.theirs)];
  try {
    const versions = {
      base: parseCtxText('base', base.text),
      ours: parseCtxText('ours', ours.text),
      theirs: parseCtxText('theirs', theirs.text),
    };
    const { text, clashes } = mergeFiles(versions);
    writeFileSync(paths.ours, ours.encode(clashes.length > 0 ? withMarkers(versions) : text));
    return { merged: clashes.length === 0, clashes: clashes.map(({ place }) => redact(place.join(' / '))) };
  } catch (error) {
    if (!(error instanceof CtxkitError)) throw error;
    // Left alone, `ours` would look merged and their side would be lost. Git's own merge by lines shows both.
    const labels = ['-L', 'ours', '-L', 'base', '-L', 'theirs'];
    const merged = await git('.', ['merge-file', ...labels, '--', paths.ours, paths.base, paths.theirs]).then(
      () => true,
      () => false,
    );
    return { merged, clashes: merged ? [] : [error.message] };
  }
}
