import { spawn } from 'node:child_process';
import { closeSync, openSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { followMovesIfPossible } from '#memory/ledger/open';
import type { Workspace } from '#memory/workspace';
import { MAIN_WORKTREE, worktreeId } from '#memory/workspace/checkouts';
import { homePath } from '#memory/workspace/home';
import type { Repository } from '#memory/workspace/repository';
import { CtxkitError } from '#platform/errors';
import { readTextOrNull, statOrNull } from '#platform/files';
import { packagePath } from '#platform/package';
import type { DaemonAddress, DaemonLaunch, DaemonOptions } from '#shared/server';
import { addressFile, inTurn, isDaemonAlive, logFile, readAddress } from './state';

const START_TIMEOUT_MS = 30_000;
const STOP_TIMEOUT_MS = 5000;

async function waitUntil(isDone: () => boolean, timeoutMs: number): Promise<boolean> {
  const deadline = performance.now() + timeoutMs;
  while (!isDone()) {
    if (performance.now() > deadline) return false;
    await sleep(15);
  }
  return true;
}

function runningAddress(): DaemonAddress | null {
  return isDaemonAlive() ? readAddress() : null;
}

function daemonProgram(): string {
  return packagePath('dist', 'daemon.cjs');
}

/** It would serve the new pages from the old API, and look for parts of itself that are gone. */
export function predatesInstall(): boolean {
  // A package manager may set a file's mtime to anything, but not its ctime.
  return (statOrNull(daemonProgram())?.ctimeMs ?? 0) > (statOrNull(addressFile())?.mtimeMs ?? 0);
}

async function end({ pid }: DaemonAddress): Promise<void> {
  process.kill(pid, 'SIGTERM');
  if (await waitUntil(() => !isDaemonAlive(), STOP_TIMEOUT_MS)) return;
  process.kill(pid, 'SIGKILL');
  await waitUntil(() => !isDaemonAlive(), STOP_TIMEOUT_MS);
}

async function launch(settings: DaemonLaunch): Promise<DaemonAddress> {
  if (isDaemonAlive()) {
    throw new CtxkitError('conflict', `A daemon is running, but ${addressFile()} is gone.`, {
      hint: 'End its process, then start it again.',
    });
  }
  rmSync(addressFile(), { force: true });
  const log = openSync(logFile(), 'w', 0o600);
  const child = spawn(process.execPath, [daemonProgram(), JSON.stringify(settings)], {
    cwd: homePath(),
    env: { ...process.env, CTXKIT_HOME: homePath() },
    detached: true,
    stdio: ['ignore', log, log],
    windowsHide: true,
  });
  closeSync(log);
  child.unref();
  await waitUntil(
    () => child.exitCode !== null || child.signalCode !== null || readAddress() !== null,
    START_TIMEOUT_MS,
  );
  const address = readAddress();
  if (address) return address;
  child.kill();
  const reason = readTextOrNull(logFile())?.trim().split('\n')[0] || 'it gave no reason.';
  throw new CtxkitError('unavailable', `The daemon did not start: ${reason}`, {
    code: 'DAEMON_FAILED',
    hint: `Its log is ${logFile()}.`,
  });
}

/** Starts the daemon unless one is running, and replaces one from before an upgrade. However many ask at once, there is one. */
export async function startDaemon(
  workspace: Workspace,
  { port, auth }: DaemonOptions,
): Promise<DaemonAddress & { started: boolean }> {
  const preferred = (await workspace.config()).get('daemon.port');
  return inTurn(async () => {
    const running = runningAddress();
    if (running && !predatesInstall()) return { ...running, started: false };
    if (running) await end(running);
    const settings = {
      root: workspace.repository.root,
      // Open dashboards carry on at the same address.
      port: port ?? (running ? Number(new URL(running.url).port) : preferred),
      exact_port: port !== undefined,
      auth,
    };
    return { ...(await launch(settings)), started: true };
  });
}

export function daemonStatus(): Promise<DaemonAddress | null> {
  return inTurn(runningAddress);
}

/** The address of the daemon that was stopped, or null when none was running. */
export function stopDaemon(): Promise<DaemonAddress | null> {
  return inTurn(async () => {
    const running = runningAddress();
    if (running) await end(running);
    rmSync(addressFile(), { force: true });
    return running;
  });
}

/** Opening the ledger is what notices a move, and leads the tabs of the old folder to the new one. */
export function followMove(workspace: Workspace): void {
  try {
    followMovesIfPossible(workspace.ledger, workspace.repository);
  } catch {
    // The dashboard says what is wrong with the ledger.
  }
}

/** The token is in the fragment, which a browser never sends or logs. */
export function signInLink({ url, token }: DaemonAddress, repository: Repository): string {
  const worktree = worktreeId(repository);
  const query = new URLSearchParams({ repo: repository.id, ...(worktree === MAIN_WORKTREE ? {} : { worktree }) });
  return `${url}/?${query.toString()}${token === null ? '' : `#token=${token}`}`;
}
