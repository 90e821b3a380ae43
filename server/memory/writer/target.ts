import { join } from 'node:path';
import { CtxkitError } from '#platform/errors';
import { readForEditing, untouched } from '#platform/file-edits';
import { resolveInside, statOrNull } from '#platform/files';
import { childOf, nameOf } from '#platform/repo-path';
import { withNewlines, type EditableText, type Refusal } from '#platform/text';
import { dataOf, isMap, type DataMap } from '#platform/yaml/data';
import { parseYamlTree } from '#platform/yaml/tree';
import { LIMITS } from '#shared/limits';
import { CTX_FORMAT, isCtxPath, PLANNING_FORMAT, sourceAt } from '../sources/formats';
import { requirePathInRepository, type Repository } from '../workspace/repository';
import { parseCtxText, type CtxText } from './ctx-text';
import { parseRuleText, type RuleText } from './rules/rule-text';

/** A file in one checkout, as it was when read. A missing one has empty text. */
export interface Target extends EditableText {
  checkout: Repository;
  path: string;
  absolute: string;
  bytes: Buffer | null;
}

/** The path with links resolved. It refuses one that leaves the checkout. */
function realPathIn({ root }: Repository, path: string): string {
  const real = resolveInside(root, path);
  if (real !== null) return real;
  throw new CtxkitError('invalid', `${path} leads outside the repository's files, so it is not written.`, {
    code: 'OUTSIDE_REPOSITORY',
  });
}

/** The `.ctx` that a caller means. A folder stands for the one in it. */
export function resolveCtxPath(checkout: Repository, written: string): string {
  const given = requirePathInRepository(checkout, written);
  const isFolder = !isCtxPath(given) && statOrNull(join(checkout.root, given))?.isDirectory() === true;
  const path = realPathIn(checkout, isFolder ? childOf(given, '.ctx') : given);
  if (isCtxPath(path)) return path;
  throw new CtxkitError('invalid', `${given} is not a .ctx file or a folder.`, {
    code: 'NOT_A_CTX',
  });
}

function hasRuleName(path: string): boolean {
  return ![undefined, CTX_FORMAT, PLANNING_FORMAT].includes(sourceAt(path)?.format);
}

/** A rule file may be a link to any page of prose, but never to code or settings. */
function canHoldRules(path: string): boolean {
  return hasRuleName(path) || /\.(md[cx]?|markdown|txt)$|rules$/i.test(path) || /(^|\/)[A-Z]+$/.test(path);
}

function noRuleFile(path: string): CtxkitError {
  return new CtxkitError('invalid', `${path} is not a .ctx file, a rule file or a folder.`, {
    code: 'NOT_A_CTX',
    hint: 'Rule files are AGENTS.md, CLAUDE.md, .claude/rules/NAME.md and their like, and the pages that they import.',
  });
}

/** The `.ctx` or rule file that a caller means, with links followed. `isImported` admits a page under any name. */
export function resolveMemoryPath(
  checkout: Repository,
  written: string,
  isImported: (path: string) => boolean,
): string {
  const given = requirePathInRepository(checkout, written);
  const path = realPathIn(checkout, given);
  if (isCtxPath(given) || isCtxPath(path) || statOrNull(join(checkout.root, given))?.isDirectory())
    return resolveCtxPath(checkout, written);
  if (canHoldRules(path) && (hasRuleName(given) || hasRuleName(path) || isImported(path))) return path;
  throw noRuleFile(given);
}

export function unreadable(path: string, { line, message }: Refusal): CtxkitError {
  return new CtxkitError('conflict', `${path}:${line}: ${message}.`, { code: 'BROKEN_FILE' });
}

export function readTarget(checkout: Repository, path: string): Target {
  realPathIn(checkout, path);
  const file = readForEditing(join(checkout.root, path), path, LIMITS.sourceBytes);
  if ('text' in file)
    return { checkout, path, absolute: file.path, bytes: file.bytes, text: file.text ?? '', encode: file.encode };
  if (file.code !== 'DANGLING_LINK' && file.code !== 'NOT_A_FOLDER') throw unreadable(path, file);
  throw untouched(
    path,
    file.message,
    file.code === 'DANGLING_LINK' ? 'OUTSIDE_REPOSITORY' : 'BAD_REQUEST',
    'Mend it, or move it away.',
  );
}

export function readCtxFile(checkout: Repository, path: string): { target: Target; file: CtxText } {
  const target = readTarget(checkout, path);
  if (nameOf(target.absolute.replaceAll('\\', '/')) !== '.ctx') {
    throw new CtxkitError('invalid', `${path} links to a file that is not a .ctx.`, { code: 'NOT_A_CTX' });
  }
  return { target, file: parseCtxText(path, target.text) };
}

export function readRuleFile(checkout: Repository, path: string): { target: Target; file: RuleText } {
  if (!canHoldRules(realPathIn(checkout, path))) throw noRuleFile(path);
  const target = readTarget(checkout, path);
  return { target, file: parseRuleText(path, target.text) };
}

export function readMemoryFile(checkout: Repository, path: string): { target: Target; file: CtxText } {
  return isCtxPath(path) ? readCtxFile(checkout, path) : readRuleFile(checkout, path);
}

/** What a YAML file of `.ctxl` holds. */
export function readSettings(path: string, text: string): DataMap {
  const { root, refusal } = parseYamlTree(withNewlines(text));
  if (refusal) throw unreadable(path, refusal);
  const data = dataOf(root) ?? {};
  if (isMap(data)) return data;
  throw unreadable(path, { code: 'INVALID_SETTING', line: root.line, message: 'must be a map of settings' });
}
