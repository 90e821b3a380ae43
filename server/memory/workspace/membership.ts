import { existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readTextOrNull, writeAtomically } from '#platform/files';
import { packagePath } from '#platform/package';
import { fromStored } from '#platform/sqlite';
import { ensureStateFolder, stateFolder, type Repository } from './repository';
import { signed, verified } from './signature';

/** That a person has joined a team from this clone. It is not in the ledger, so they can leave even if that is lost. */
export interface Membership {
  /** The last part of its ref. */
  member: string;
  /** As it was given, and the address that it stood for then. */
  remote: string;
  url: string;
  /** False until a push is tried, so that joining a wrong address can be taken back without reaching it. */
  mayHavePushed: boolean;
  /** When a push began that would make its ref, until that push is seen to end. One that was cut off may still arrive. */
  firstPushAt?: string;
  isLeaving: boolean;
  /** Teams that were left for another before this clone's ref could be removed. */
  leftBehind?: { name: string; url: string }[];
}

type Stored = Membership & { file: string };

function fileOf(repository: Repository): string {
  return join(stateFolder(repository, 'shared'), 'membership');
}

/** A clone that was moved is still a member. A copy of one is not, as the two would push to one ref. */
export function readMembership(repository: Repository): Membership | null {
  const file = fileOf(repository);
  const text = repository.git && readTextOrNull(file);
  const json = text && verified(text);
  const stored = json ? fromStored<Stored>(json) : null;
  return stored && (stored.file === file || !existsSync(dirname(stored.file))) ? stored : null;
}

export function saveMembership(repository: Repository, membership: Membership | null): void {
  const file = fileOf(repository);
  ensureStateFolder(repository, 'shared');
  if (membership) writeAtomically(file, signed(JSON.stringify({ ...membership, file } satisfies Stored)), 0o600);
  else rmSync(file, { force: true });
}

/** If the clone has joined, starts a sync that nobody waits for and that asks nothing. */
export function syncInBackground(repository: Repository): void {
  if (!readMembership(repository)) return;
  const args = [packagePath('dist', 'ctxkit.cjs'), 'team', 'sync', '--unattended'];
  const options = { cwd: repository.root, detached: true, stdio: 'ignore', windowsHide: true } as const;
  const child = process.getBuiltinModule('node:child_process').spawn(process.execPath, args, options);
  // The next sync does what this one could not start to do.
  child.on('error', () => {}).unref();
}
