import { posix } from 'node:path';
import { CANONICAL_RULES, sealOf, VENDORS } from '#memory/sources/compiled';
import { unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { applyEdit, openFileInside, untouched, type EditableFile, type FileEdit } from '#platform/file-edits';
import { readInside, resolveInside } from '#platform/files';
import { folderOf } from '#platform/repo-path';
import { decodeForEditing, withNewlines } from '#platform/text';
import { linesOf } from '#platform/text-diff';
import type { CompiledFile, CompileInput, CompileResult } from '#shared/compile';
import { OPTIMIZE_LIMITS } from '#shared/limits/optimize';
import { refuseNeverRead } from '../never-read';
import { project } from './projection';

type Step = Pick<CompiledFile, 'action' | 'reason'> & { edit?: FileEdit };

const EDITED_BY_HAND = 'was edited by hand';

function readAgents(root: string): string {
  refuseNeverRead(root, [CANONICAL_RULES]);
  const bytes = readInside(root, CANONICAL_RULES, OPTIMIZE_LIMITS.fileBytes);
  const read = 'code' in bytes ? bytes : decodeForEditing(bytes);
  if ('text' in read) return read.text;
  throw untouched(
    CANONICAL_RULES,
    read.message,
    read.code,
    'Vendor files are compiled from the AGENTS.md at the root.',
  );
}

function onlyImportsAgents({ name, text }: EditableFile): boolean {
  const [, imported] = /^@(\S+)$/.exec(text?.trim() ?? '') ?? [];
  return imported !== undefined && posix.join(folderOf(name), imported) === CANONICAL_RULES;
}

function refused(reason: string): Step {
  return { action: 'refused', reason };
}

function stepFor(root: string, path: string, text: string, force: boolean): Step {
  const real = resolveInside(root, path);
  if (real === resolveInside(root, CANONICAL_RULES)) return { action: 'linked' };
  if (real !== path) return refused(`${path} is a link, or lies behind one.`);
  let file: EditableFile;
  try {
    file = openFileInside(root, path);
  } catch (error) {
    if (error instanceof CtxkitError) return refused(error.message.replace(' Nothing was changed.', ''));
    throw error;
  }
  if (file.text === null) return { action: 'created', edit: { file, text } };
  if (file.text === text) return { action: 'unchanged' };
  if (onlyImportsAgents(file)) return { action: 'linked' };
  const seal = sealOf(withNewlines(file.text));
  if (seal === 'intact' || (seal === 'broken' && force)) return { action: 'updated', edit: { file, text } };
  return seal === 'broken'
    ? refused(`${path} ${EDITED_BY_HAND}. Move the edit into AGENTS.md, then run \`ctxkit compile --force\`.`)
    : refused(`${path} was not written by ctxkit. Move its rules into AGENTS.md and delete it, or use --target.`);
}

/** Null when no file of ours is there. */
function removalOf(root: string, path: string, force: boolean): Step | null {
  const step = stepFor(root, path, '', force);
  if (step.action === 'updated' && step.edit) return { action: 'removed', edit: { ...step.edit, text: null } };
  return step.reason?.includes(EDITED_BY_HAND) ? step : null;
}

function requireShort(path: string, text: string, most: number): void {
  const lines = linesOf(withNewlines(text)).length;
  if (lines <= most) return;
  const hint = 'Shorten AGENTS.md, or raise --max-lines.';
  throw untouched(path, `would have ${lines} lines, over the limit of ${most}`, 'TOO_MANY_LINES', hint);
}

/** Writes each vendor's projection of the root AGENTS.md. A file that is not ours stays, and the others are written. */
export function compile(root: string, { targets, check, force, max_lines }: CompileInput): CompileResult {
  const agents = readAgents(root);
  const steps = unique(targets).flatMap((target) => {
    const { path, formerPath } = VENDORS[target];
    const text = project(agents, VENDORS[target]);
    const step = stepFor(root, path, text, force);
    if (step.edit || step.action === 'unchanged') requireShort(path, text, max_lines);
    const former = formerPath === undefined ? null : removalOf(root, formerPath, force);
    // A hand edit in the former file has to be moved first, as one in the present file would.
    if (former?.action === 'refused') return { target, path: formerPath ?? path, ...former };
    const own = { target, path, ...step };
    return former && step.action !== 'refused' ? [own, { target, path: formerPath ?? path, ...former }] : own;
  });
  const edits = steps.flatMap(({ edit }) => edit ?? []);
  if (!check) for (const edit of edits) applyEdit(edit);
  return {
    check,
    up_to_date: steps.every(({ action }) => action !== 'refused') && (!check || edits.length === 0),
    files: steps.map(({ edit: _edit, ...file }) => file),
  };
}
