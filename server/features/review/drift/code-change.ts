import { structuredPatch } from 'diff';
import { readBaselines } from '#memory/catalog/drift/baselines';
import { Inspector } from '#memory/catalog/drift/inspector';
import { latestMove, UNCOMMITTED } from '#memory/catalog/drift/moves';
import type { Memory } from '#memory/catalog/refresh';
import { sessionsOfCommit } from '#memory/ledger/commits';
import type { Workspace } from '#memory/workspace';
import { unique } from '#platform/collections';
import { git } from '#platform/git';
import { matchesAny } from '#platform/path-pattern';
import { redact } from '#platform/secrets';
import { clip, oneLine, stripControls } from '#platform/text';
import type { DriftChange } from '#shared/drift';
import { requireFinding } from './current';
import type { Finding } from './finding';
import { LITERAL_PATHS } from './past-text';

const MOST_COMMITS = 5;
const MOST_LINES = 80;
const MOST_LINE_CHARACTERS = 300;
const DIFF_TIMEOUT_MS = 200;

function withoutDiff(note: string | null, commits: DriftChange['commits'] = []): DriftChange {
  return { diff: '', truncated: false, commits, note };
}

async function commitsTouching(
  { repository: { root }, ledger }: Workspace,
  range: string[],
  paths: string[],
): Promise<DriftChange['commits']> {
  const args = ['log', `--max-count=${MOST_COMMITS}`, '--format=%H%x00%ct%x00%an%x00%s', ...range, '--', ...paths];
  const lines = (await git(root, args, { env: LITERAL_PATHS })).split('\n').filter((line) => line !== '');
  return lines.map((line) => {
    const [id = '', time, author = '', subject = ''] = line.split('\0');
    const at = new Date(Number(time) * 1000).toISOString();
    const [session = null] = sessionsOfCommit(ledger, id);
    return { id, at, session, author: stripControls(author), subject: clip(redact(stripControls(subject)), 200) };
  });
}

/** Revisions that may have the file as the fact knew it, the likeliest first. */
async function earlierRevisions(memory: Memory, finding: Finding, path: string, head: string): Promise<string[]> {
  const { catalog, repository } = memory;
  const verified = readBaselines(catalog).get(finding.fact?.verifiedAt ?? '')?.commit;
  const sought = finding.reason === 'anchor_changed' ? finding.fact?.anchor?.text.split('\n')[0] : finding.name;
  if (sought) {
    const args = ['log', '-1', '--format=%H', '--no-textconv', `-S${sought}`, head, '--', path];
    const remover = (await git(repository.root, args, { env: LITERAL_PATHS })).trim();
    return [head, ...(remover ? [`${remover}^`] : []), ...(verified ? [verified] : [])];
  }
  const mover = finding.reason === 'file_modified' ? undefined : latestMove(catalog, path)?.commit_id;
  if (mover !== undefined) return [mover === UNCOMMITTED ? head : `${mover}^`];
  return verified ? [verified] : [head];
}

async function earlierText(memory: Memory, finding: Finding, path: string, head: string): Promise<string | null> {
  const sought = oneLine((finding.reason === 'anchor_changed' ? finding.fact?.anchor?.text : finding.name) ?? '');
  const formerly = finding.fact?.gone?.find(({ newPath }) => newPath === path)?.path;
  for (const revision of await earlierRevisions(memory, finding, path, head)) {
    for (const name of unique([path, formerly ?? path])) {
      const text = await git(memory.repository.root, ['cat-file', 'blob', `${revision}:${name}`]).catch(() => null);
      const isNow = revision === head && finding.name !== undefined && text === new Inspector(memory).textOf(path);
      if (text !== null && !isNow && oneLine(text).includes(sought)) return text.replaceAll('\r\n', '\n');
    }
  }
  return null;
}

/** A short diff. Where the finding is about some text, the hunks that took it out come alone. */
function shortDiff(finding: Finding, before: string, after: string): Pick<DriftChange, 'diff' | 'truncated'> | null {
  const patch = structuredPatch('', '', redact(before), redact(after), '', '', {
    context: 3,
    timeout: DIFF_TIMEOUT_MS,
  });
  if (!patch) return null;
  if (patch.hunks.length === 0) return { diff: '', truncated: false };
  const sought = finding.name ?? finding.fact?.anchor?.text.split('\n')[0] ?? '';
  const telling = patch.hunks.filter(({ lines }) => lines.some((line) => /^[-+]/.test(line) && line.includes(sought)));
  const hunks = telling.length > 0 ? telling : patch.hunks;
  const lines = hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines: changes }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...changes,
  ]);
  const shown = lines.slice(0, MOST_LINES).map((line) => clip(line, MOST_LINE_CHARACTERS));
  const heading = [`--- a/${finding.path}`, `+++ b/${finding.newPath ?? finding.path}`];
  return {
    diff: stripControls(`${[...heading, ...shown].join('\n')}\n`),
    truncated: lines.length > MOST_LINES || hunks.length < patch.hunks.length,
  };
}

/** What happened to the code behind one finding. */
export async function showCodeChange(workspace: Workspace, id: string): Promise<DriftChange> {
  const { finding, head } = await requireFinding(workspace, id);
  const { path, newPath, hasNoHistory } = finding;
  if (path === null || head === null || hasNoHistory) return withoutDiff('Git has no change to show for this.');
  const memory = await workspace.memory();
  const paths = unique([path, newPath ?? path]);
  if (paths.some((each) => matchesAny(memory.survey.neverRead, each))) return withoutDiff('This file is never read.');

  const verified = readBaselines(memory.catalog).get(finding.fact?.verifiedAt ?? '')?.commit;
  const range = finding.reason === 'file_modified' && verified ? [head, `^${verified}`] : [head];
  const commits = await commitsTouching(workspace, range, paths);
  if (path.endsWith('/')) return withoutDiff(null, commits);
  const before = await earlierText(memory, finding, path, head);
  if (before === null) return withoutDiff('Git has no earlier version of this file to compare.', commits);
  const inspector = new Inspector(memory);
  if (inspector.isLeftOut(newPath ?? path)) return withoutDiff('This file is outside the sparse checkout.', commits);
  const after = inspector.exists(newPath ?? path) ? inspector.textOf(newPath ?? path) : '';
  const shown = after === null || before.includes('\0') ? null : shortDiff(finding, before, after);
  if (!shown) return withoutDiff('This file is not text, or has changed too much to show.', commits);
  return { ...shown, commits, note: shown.diff === '' ? 'Its contents are the same.' : null };
}
