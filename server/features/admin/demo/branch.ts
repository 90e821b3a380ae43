import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readCtxChanges } from '#features/review/changes/ctx-changes';
import { linkCommit } from '#features/review/git-hooks/link-commit';
import { trailerLines } from '#features/review/git-hooks/trailers';
import { requireSession } from '#memory/ledger/sessions';
import type { Workspace } from '#memory/workspace';
import { sumBy } from '#platform/collections';
import { git } from '#platform/git';
import { diffFiles } from '#platform/git-diff';
import { withClock } from '#platform/time';
import { playSession } from './activity';
import { commit, edit } from './files';
import type { SampleSession } from './sample/sessions';

const HANDOVER: SampleSession = {
  agent: 'claude',
  hoursAgo: 0.45,
  steps: [
    { prompt: 'Stop sending the daily digest from our own job runner. The e-mail provider can schedule it' },
    { read: 'src/jobs/digest.ts' },
    { edit: 'src/jobs/queue.ts' },
    { run: 'git rm src/jobs/digest.ts' },
    { run: 'pnpm test jobs', fails: true },
    { prompt: 'Digest jobs that are already queued should be dropped, not retried' },
    { edit: 'src/jobs/queue.ts' },
    { run: 'pnpm test jobs' },
    { run: 'git commit -am "Leave the daily digest to the e-mail provider"' },
    { cite: ['stored as JSON'] },
  ],
};

/** A generator writes the migration, so no hook sees the agent touch `src/db`. */
const SETTING: SampleSession = {
  agent: 'codex',
  hoursAgo: 0.2,
  steps: [
    { prompt: 'Remove the digest hour from the member settings screen' },
    { read: 'web/state/queries.ts' },
    { edit: 'web/state/queries.ts' },
    { run: 'pnpm generate drop-digest-hour' },
    { run: 'pnpm lint' },
    { cite: ['never call fetch'] },
  ],
};

const DECISION = `decisions:
  - id: provider-digest
    title: The e-mail provider schedules the digest
    status: accepted
    rationale: Our hourly job missed members in half-hour time zones, and the provider already knows each zone.
    alternatives: [Run the job every 15 minutes]

`;
const MIGRATION = 'src/db/migrations/002-drop-digest-hour.sql';

/** Commits a session's work with the trailers and the link that the git hooks would give it. */
async function commitWork(workspace: Workspace, session: string, subject: string, paths: string[]): Promise<void> {
  const { root } = workspace.repository;
  await git(root, ['add', '--force', '--', ...paths]);
  const memory = await readCtxChanges(root, await diffFiles(root, 'HEAD', { index: undefined }));
  const files = memory.map(({ path }) => path);
  const entries = sumBy(memory, ({ changes }) => changes?.length ?? 0);
  const time = Date.parse(requireSession(workspace.ledger, session).last_seen_at) + 60_000;
  await withClock(
    () => time,
    async () => {
      await commit(root, 0, [subject, '', ...trailerLines({ session, files, entries })].join('\n'), paths);
      await linkCommit(workspace, []);
    },
  );
  workspace.invalidate();
}

/** Two agents leave a branch ready for review, with a decision, a missed contract and a fact that no longer holds. */
export async function playBranch(workspace: Workspace): Promise<void> {
  const { root } = workspace.repository;
  await git(root, ['checkout', '--quiet', '-b', 'provider-digest']);

  const first = await playSession(workspace, HANDOVER);
  rmSync(join(root, 'src/jobs/digest.ts'));
  edit(root, 'src/jobs/queue.ts', 'At-least-once delivery.', 'At-least-once delivery. Retired job types are dropped.');
  edit(root, 'src/jobs/.ctx', 'gotchas:\n', `${DECISION}gotchas:\n`);
  const jobs = ['src/jobs/digest.ts', 'src/jobs/queue.ts', 'src/jobs/.ctx'];
  await commitWork(workspace, first, 'Leave the daily digest to the e-mail provider', jobs);

  const second = await playSession(workspace, SETTING);
  edit(root, 'web/state/queries.ts', 'Server state.', 'Server state. Members no longer have a digest hour.');
  writeFileSync(join(root, MIGRATION), 'ALTER TABLE members DROP COLUMN digest_hour;\n');
  await commitWork(workspace, second, 'Drop the digest hour setting', ['web/state/queries.ts', MIGRATION]);
}
