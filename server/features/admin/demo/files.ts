import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { git } from '#platform/git';
import { daysAgo } from '#platform/time';

export function write(root: string, files: Record<string, string>): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
}

export function edit(root: string, path: string, from: string, to: string): void {
  write(root, { [path]: readFileSync(join(root, path), 'utf8').replace(from, () => to) });
}

/** Commits only these paths, so that memory which was written since stays as a reviewer left it. */
export async function commit(root: string, days: number, subject: string, paths: string[]): Promise<void> {
  const date = daysAgo(days);
  const identity = { NAME: 'ctxkit demo', EMAIL: '', DATE: date };
  const env = Object.fromEntries(
    ['AUTHOR', 'COMMITTER'].flatMap((role) =>
      Object.entries(identity).map(([part, value]) => [`GIT_${role}_${part}`, value]),
    ),
  );
  await git(root, ['commit', '--quiet', '--no-gpg-sign', '--message', subject, '--', ...paths], { env });
}

/** The same for paths that git does not know yet. The user's own ignore rules do not keep them out. */
export async function commitNew(root: string, days: number, subject: string, paths: string[]): Promise<void> {
  await git(root, ['add', '--force', '--', ...paths]);
  await commit(root, days, subject, paths);
}
