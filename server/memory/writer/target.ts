import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { CtxkitError } from '#platform/errors';
import { readBounded, resolveInside, statOrNull } from '#platform/files';
import { childOf, lineageOf, nameOf } from '#platform/repo-path';
import { decodeForEditing, type EditableText, type Refusal } from '#platform/text';
import { LIMITS } from '#shared/limits';
import { requirePathInRepository, type Repository } from '../workspace/repository';
import { parseCtxText, type CtxText } from './ctx-text';

/** A file in one checkout, as it was when read. A missing one has empty text. */
export interface Target extends EditableText {
  checkout: Repository;
  path: string;
  absolute: string;
  bytes: Buffer | null;
}

/** The path with links resolved. It refuses one that leaves the checkout, or leads nowhere. */
function realPathIn({ root }: Repository, path: string): string {
  const real = resolveInside(root, path);
  const dangles = (part: string): boolean =>
    !statOrNull(join(root, part)) && lstatSync(join(root, part), { throwIfNoEntry: false }) !== undefined;
  const blocker = lineageOf(path)
    .slice(1)
    .find((part) => statOrNull(join(root, part))?.isDirectory() === false);
  if (blocker !== undefined)
    throw new CtxkitError('invalid', `${path} cannot be written, because ${blocker} is not a folder.`);
  if (real !== null && !lineageOf(path).some(dangles)) return real;
  throw new CtxkitError('invalid', `${path} leads outside the repository's files, so it is not written.`, {
    code: 'OUTSIDE_REPOSITORY',
  });
}

/** The `.ctx` that a caller means. A folder stands for the one in it. */
export function resolveCtxPath(checkout: Repository, written: string): string {
  const given = requirePathInRepository(checkout, written);
  const isFolder = nameOf(given) !== '.ctx' && statOrNull(join(checkout.root, given))?.isDirectory() === true;
  const path = realPathIn(checkout, isFolder ? childOf(given, '.ctx') : given);
  if (nameOf(path) === '.ctx') return path;
  throw new CtxkitError('invalid', `${given} is not a .ctx file or a folder.`, {
    code: 'NOT_A_CTX',
    hint: 'Only .ctx files are written. Rule files such as AGENTS.md are edited by hand.',
  });
}

export function unreadable(path: string, { line, message }: Refusal): CtxkitError {
  return new CtxkitError('conflict', `${path}:${line}: ${message}.`, { code: 'BROKEN_FILE' });
}

export function readTarget(checkout: Repository, path: string): Target {
  const absolute = join(checkout.root, realPathIn(checkout, path));
  const bytes = statOrNull(absolute) && readBounded(absolute, LIMITS.sourceBytes);
  if (bytes && 'code' in bytes) throw unreadable(path, bytes);
  const decoded = decodeForEditing(bytes ?? Buffer.alloc(0));
  if ('code' in decoded) throw unreadable(path, decoded);
  return { ...decoded, checkout, path, absolute, bytes };
}

export function readCtxFile(checkout: Repository, path: string): { target: Target; file: CtxText } {
  const target = readTarget(checkout, path);
  if (nameOf(target.absolute.replaceAll('\\', '/')) !== '.ctx') {
    throw new CtxkitError('invalid', `${path} links to a file that is not a .ctx.`, { code: 'NOT_A_CTX' });
  }
  return { target, file: parseCtxText(path, target.text) };
}
