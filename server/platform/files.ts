import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { messageOf, systemCode } from './errors';
import { newId } from './ids';
import { relativeInside } from './repo-path';
import type { Refusal } from './text';

export function statOrNull(path: string, how: 'statSync' | 'lstatSync' = 'statSync'): fs.Stats | null {
  try {
    return fs[how](path, { throwIfNoEntry: false }) ?? null;
  } catch {
    return null;
  }
}

/** For small files that a program wrote, such as git's own. Null unless it is a readable regular file. */
export function readTextOrNull(path: string): string | null {
  if (!statOrNull(path)?.isFile()) return null;
  try {
    return fs.readFileSync(path, 'utf8');
  } catch {
    return null;
  }
}

/** For a path that is not there, whether it could be made. */
export function isWritable(path: string): boolean {
  try {
    fs.accessSync(path, fs.constants.W_OK);
    return true;
  } catch (error) {
    return systemCode(error) === 'ENOENT' && isWritable(dirname(path));
  }
}

export function listOrEmpty(folder: string): string[] {
  try {
    return fs.readdirSync(folder).sort();
  } catch {
    return [];
  }
}

/** Follows links in as much of the path as exists. */
export function realPath(path: string): string {
  try {
    return fs.realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}

export const MISSING = 'missing';
const UNSETTLED = 'unsettled';

/** In milliseconds, how far the file system's clock may lag behind the real one. */
export function tickOf({ ctimeMs }: fs.Stats): number {
  return ctimeMs % 1000 === 0 ? 2000 : 20;
}

/** Changes whenever the file does, and starts with its size. */
export function signatureOf(path: string): string {
  const stats = statOrNull(path);
  if (!stats) return MISSING;
  // A file written within one tick of the file system's clock could change again unnoticed.
  if (Math.abs(Date.now() - stats.ctimeMs) < tickOf(stats)) return `${stats.size}:${UNSETTLED}`;
  return `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}:${stats.ino}`;
}

export function isUnchanged(saved: string | undefined, current: string): boolean {
  return saved === current && !current.endsWith(UNSETTLED);
}

function refusal(code: string, message: string): Refusal {
  return { code, line: 1, message };
}

/** Reads a regular file of at most `limit` bytes. It never waits on a pipe or a device. */
export function readBounded(path: string, limit: number): Buffer | Refusal {
  let descriptor: number | undefined;
  try {
    if (!fs.statSync(path).isFile()) return refusal('NOT_A_FILE', 'is not a regular file, so it was not read');
    descriptor = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    const { size } = fs.fstatSync(descriptor);
    if (size > limit) return refusal('TOO_LARGE', `has ${size} bytes, over the limit of ${limit / 2 ** 20} MiB`);
    const bytes = Buffer.allocUnsafe(size);
    return bytes.subarray(0, fs.readSync(descriptor, bytes, 0, size, 0));
  } catch (error) {
    const code = systemCode(error);
    if (code === 'ENOENT' || code === 'ENOTDIR') return refusal('NOT_FOUND', 'does not exist, or links to nothing');
    if (code === 'ELOOP') return refusal('LINK_LOOP', 'is a loop of symbolic links');
    return refusal('UNREADABLE', `cannot be read (${code || messageOf(error)})`);
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

/** Where a repository path really is. Null when a link takes it outside the root or into `.git`. */
export function resolveInside(root: string, path: string): string | null {
  const real = relativeInside(root, realPath(join(root, path)));
  return real === null || /(^|\/)\.git(\/|$)/i.test(real) ? null : real;
}

export function readInside(root: string, path: string, limit: number): Buffer | Refusal {
  const real = resolveInside(root, path);
  if (real === null) return refusal('OUTSIDE_REPOSITORY', 'links outside the repository, so it was not read');
  return readBounded(join(root, real), limit);
}

/** A name beside `path`, so that renaming it into place stays on one file system. */
export function temporaryBeside(path: string): string {
  return join(dirname(path), `.${newId('ctxkit')}.tmp`);
}

/** Creates a file, and returns once it is on the disk. */
export function writeDurably(path: string, content: string | Uint8Array, mode: number): void {
  const descriptor = fs.openSync(path, 'wx', mode);
  try {
    fs.writeFileSync(descriptor, content);
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Readers see the old content or the new, never a part. */
export function writeAtomically(path: string, content: string | Uint8Array, mode = 0o644): void {
  const temporary = temporaryBeside(path);
  try {
    writeDurably(temporary, content, mode);
    fs.renameSync(temporary, path);
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw error;
  }
}

export function makePrivateFolder(path: string): void {
  fs.mkdirSync(path, { recursive: true, mode: 0o700 });
}
