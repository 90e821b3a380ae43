import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { withMarkers } from '#memory/writer/merge-files';
import { askGit } from '#platform/git';
import { withNewlines, withoutByteOrderMark } from '#platform/text';
import type { Unmerged } from './unmerged';

const MARKED = /^<{7}(?: .*)?\n([^]*?)(?:^\|{7}(?: .*)?\n[^]*?)?^={7}\n([^]*?)^>{7}(?: .*)?$\n?/gm;

/** The file as each side would have it, which depends on neither the markers' labels nor their style. */
function readingsOf(marked: string): string {
  const text = withNewlines(withoutByteOrderMark(marked));
  return ['$1', '$2'].map((side) => text.replace(MARKED, side).trimEnd()).join('\0');
}

async function readingsByLines([base, ours, theirs]: Unmerged['stages']): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'ctxkit-merge-'));
  try {
    for (const [name, text] of Object.entries({ base, ours, theirs })) writeFileSync(join(folder, name), text);
    const merged = ['--ours', '--theirs'].map((side) =>
      askGit(folder, ['merge-file', '-p', side, 'ours', 'base', 'theirs']),
    );
    return (await Promise.all(merged)).map((text) => withNewlines(text ?? '')).join('\0');
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Whether the file is none of those that git or the merge driver could have left. */
export async function hasHandEdits({ dispute, target, stages, versions }: Unmerged): Promise<boolean> {
  const working = readingsOf(target.text);
  // Newer versions of git keep what a merge wrote under this name.
  const written = await askGit(target.checkout.root, ['cat-file', 'blob', `AUTO_MERGE:${dispute.path}`]);
  const known = [...stages.slice(1), written, versions && withMarkers(versions)];
  if (known.some((text) => text !== null && readingsOf(text) === working)) return false;
  return working !== (await readingsByLines(stages));
}
