import type { Workspace } from '#memory/workspace';
import { git } from '#platform/git';
import { daysAgo } from '#platform/time';
import { commit, edit } from './files';

/** The code moves on in two commits, and leaves two facts behind. */
export async function playDrift(workspace: Workspace): Promise<void> {
  const { root } = workspace.repository;
  const why = '    why: Token bucket for each workspace, kept in Redis.\n';
  edit(root, 'src/api/.ctx', why, `${why}    verified_at: "${daysAgo(12).slice(0, 10)}"\n`);
  await commit(root, 12, 'Verify the note on rate limits', ['src/api/.ctx']);

  edit(root, 'src/api/rate-limit.ts', 'One bucket for each workspace.', 'One bucket for each API key.');
  edit(root, 'src/api/rate-limit.ts', '(workspace: string)', '(apiKey: string)');
  edit(root, 'src/api/rate-limit.ts', 'takeToken(workspace', 'takeToken(apiKey');
  await commit(root, 0.06, 'Rate limit each API key', ['src/api/rate-limit.ts']);

  const moved = ['src/auth/oauth.ts', 'src/auth/oauth-callback.ts'];
  await git(root, ['mv', ...moved]);
  await commit(root, 0.02, 'Name the OAuth callback for what it is', moved);
  workspace.invalidate();
}
