import { closeSync, constants, existsSync, linkSync, openSync, readSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { homePath } from '#memory/workspace/home';
import { systemCode } from '#platform/errors';
import { listOrEmpty, makePrivateFolder, statOrNull } from '#platform/files';
import { newId } from '#platform/ids';
import { DAY_MS, uptime } from '#platform/time';

// A host sends a tool event to its MCP server and to a shell line at once. The line starts a process unless the server has
// put up a sign for that session and event. A sign is a named pipe that the server holds open, so it is void from the
// moment that the server dies. A process id would not do: Codex leaves a dead server unreaped, and its id goes on answering.

const FOLDER = 'warm';
/** Hosts put their ids first. */
const HEAD_CHARACTERS = 300;
const WATCH_MS = 500;
/** A shell line and the server get the same event within this time. */
const SILENCE_MS = 3000;

/** POSIX shell that keeps a hook's input in `$i`, and succeeds if a server has the sign for it. */
export function signTest(key: string, event: string): string {
  const read = `i=$(cat); k=$(printf %.${HEAD_CHARACTERS}s "$i"); k=\${k#*${key}\\":\\"}`;
  const sign = `f=\${CTXKIT_HOME:-$HOME/.ctxl}/${FOLDER}/\${k%%\\"*}/${event}`;
  // Opening the pipe both ways never waits. Once that end is closed, a write fails unless the server is reading.
  return `${read}; ${sign}; [ -p "$f" ] && (exec 3<>"$f" >"$f" 3<&-; echo) 2>/dev/null`;
}

/** Where the signs for a hook's input are, found as `signTest` finds them. */
export function signFolder(key: string, input: string): string | null {
  const value = new RegExp(`"${key}":"([\\w-]+)"`).exec(input.slice(0, HEAD_CHARACTERS))?.[1];
  return value === undefined ? null : homePath(FOLDER, value);
}

function isVoid(sign: string): boolean {
  try {
    closeSync(openSync(sign, constants.O_WRONLY | constants.O_NONBLOCK));
    return false;
  } catch (error) {
    return systemCode(error) === 'ENXIO';
  }
}

/** True if a server went without taking these down, and so may have missed an event. */
export function removeVoidSigns(folder: string): boolean {
  const hasVoid = listOrEmpty(folder).some((name) => isVoid(join(folder, name)));
  if (hasVoid) rmSync(folder, { recursive: true, force: true });
  return hasVoid;
}

function removeForgottenSigns(): void {
  for (const name of listOrEmpty(homePath(FOLDER))) {
    const folder = homePath(FOLDER, name);
    if ((statOrNull(folder)?.mtimeMs ?? Infinity) < Date.now() - DAY_MS) removeVoidSigns(folder);
  }
}

/** One server's signs. All are links to one pipe. */
export class Signs {
  private readonly folders = new Set<string>();
  private pipe: { path: string; descriptor: number; watch: NodeJS.Timeout } | null = null;
  private hasFailed = false;
  private calledAt = 0;
  private wasTested = false;

  private open(): string | null {
    removeForgottenSigns();
    const path = homePath(FOLDER, newId('pipe'), 'pipe');
    makePrivateFolder(dirname(path));
    this.folders.add(dirname(path));
    // Every hook's process loads this file, and only a server needs this module.
    const { spawnSync } = process.getBuiltinModule('node:child_process');
    this.hasFailed = process.platform === 'win32' || spawnSync('mkfifo', ['-m', '600', path]).status !== 0;
    if (this.hasFailed) return null;
    const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    this.pipe = { path, descriptor, watch: setInterval(() => this.watch(descriptor), WATCH_MS).unref() };
    return path;
  }

  /** Lines that test the signs while no event arrives mean that the host has stopped calling, as when its settings go. */
  private watch(descriptor: number): void {
    if (this.wasTested && uptime() - this.calledAt > SILENCE_MS) return this.letGo();
    try {
      this.wasTested = readSync(descriptor, Buffer.allocUnsafe(4096)) > 0;
    } catch {
      // A line has the pipe open, and has not written yet.
      this.wasTested = false;
    }
  }

  /** Leaves the signs void. */
  private letGo(): void {
    if (!this.pipe) return;
    clearInterval(this.pipe.watch);
    closeSync(this.pipe.descriptor);
    [this.pipe, this.wasTested] = [null, false];
  }

  /** False where no sign can be made, and every event therefore goes to a process. */
  putUp(folder: string, event: string): boolean {
    this.calledAt = uptime();
    if (this.pipe && !existsSync(this.pipe.path)) this.letGo();
    const pipe = this.hasFailed ? null : (this.pipe?.path ?? this.open());
    if (pipe === null) return false;
    if (existsSync(join(folder, event))) return true;
    makePrivateFolder(folder);
    this.folders.add(folder);
    try {
      linkSync(pipe, join(folder, event));
    } catch (error) {
      // A plugin and a project each start a server.
      if (systemCode(error) !== 'EEXIST') throw error;
    }
    return true;
  }

  takeDown(): void {
    for (const folder of this.folders) rmSync(folder, { recursive: true, force: true });
    this.letGo();
  }
}
