import { isAbsolute, posix, relative, sep } from 'node:path';

// A repository path is relative to the root, uses forward slashes and never leaves. The root is ''.

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** The name without its extension. */
export function bareNameOf(path: string): string {
  return nameOf(path).replace(/\.\w+$/, '');
}

export function childOf(folder: string, name: string): string {
  return folder === '' ? name : `${folder}/${name}`;
}

export function isWithin(path: string, folder: string): boolean {
  return folder === '' || path === folder || (path.startsWith(folder) && path[folder.length] === '/');
}

export function depthOf(path: string): number {
  return path === '' ? 0 : path.split('/').length;
}

/** The path and each folder above it, nearest first, ending with the root. */
export function lineageOf(path: string): string[] {
  const lineage = [path];
  for (let rest = path; rest !== '';) {
    rest = folderOf(rest);
    lineage.push(rest);
  }
  return lineage;
}

/** Resolves a path as a person wrote it against a folder. Null when it is absolute or leaves the repository. */
export function joinInside(folder: string, written: string): string | null {
  const slashed = written.replaceAll('\\', '/');
  if (/^(\/|~(\/|$)|[A-Za-z]:\/)/.test(slashed) || slashed.includes('\0')) return null;
  const joined = posix.join(folder, slashed).replace(/\/$/, '');
  if (joined === '..' || joined.startsWith('../')) return null;
  return joined === '.' ? '' : joined;
}

/** The repository path of an absolute one, or null when it lies outside the root. */
export function relativeInside(root: string, absolute: string): string | null {
  const path = relative(root, absolute);
  if (path === '..' || path.startsWith(`..${sep}`) || isAbsolute(path)) return null;
  return path.split(sep).join('/');
}
