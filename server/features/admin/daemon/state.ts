import { homePath } from '#memory/workspace/home';
import { makePrivateFolder, readTextOrNull, writeAtomically } from '#platform/files';
import { newToken } from '#platform/ids';
import { tryLock, waitForLock, withLock, type ProcessLock } from '#platform/process-lock';
import { daemonAddress, type DaemonAddress } from '#shared/server';

// The daemon holds a lock for as long as it lives. Its address file is believed only while that lock is held,
// so a file left by a crash never gets another process signalled, or sent the token.

export const addressFile = (): string => homePath('daemon.json');
export const logFile = (): string => homePath('daemon.log');

function lockFile(name: string): string {
  makePrivateFolder(homePath());
  return homePath(`${name}.lock`);
}

/** Held by the daemon itself. */
export function takeDaemonLock(): Promise<ProcessLock | null> {
  return waitForLock(lockFile('daemon'), 2000);
}

/** Commands take turns to look at, start or stop the daemon. */
export function inTurn<Result>(work: () => Promise<Result> | Result): Promise<Result> {
  const busy = 'Another command is still starting or stopping the daemon.';
  return withLock({ path: lockFile('daemon-control'), timeoutMs: 60_000, busy }, work);
}

export function isDaemonAlive(): boolean {
  const lock = tryLock(lockFile('daemon'));
  lock?.release();
  return lock === null;
}

export function readAddress(): DaemonAddress | null {
  try {
    return daemonAddress.parse(JSON.parse(readTextOrNull(addressFile()) ?? ''));
  } catch {
    return null;
  }
}

export function writeAddress(address: DaemonAddress): void {
  writeAtomically(addressFile(), JSON.stringify(address), 0o600);
}

/** It outlives a restart, so that open dashboards carry on. Deleting the file makes a new one. */
export function accessToken(): string {
  const saved = readTextOrNull(homePath('token'))?.trim();
  if (saved) return saved;
  const token = newToken();
  writeAtomically(homePath('token'), token, 0o600);
  return token;
}
