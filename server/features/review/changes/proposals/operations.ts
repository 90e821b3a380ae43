import type { Change } from '#memory/ledger/proposals';
import { textId } from '#memory/sources/ctx/reader';
import { requireComplete } from '#memory/writer/edit';
import { keyOf, SECTION_SHAPES, withFields } from '#memory/writer/fields';
import { isRuleText } from '#memory/writer/rules/rule-text';
import { resolveCtxPath } from '#memory/writer/target';
import { CtxkitError } from '#platform/errors';
import { newId } from '#platform/ids';
import { folderOf, joinInside } from '#platform/repo-path';
import { redact } from '#platform/secrets';
import { didYouMean } from '#platform/spelling';
import { clip, oneLine } from '#platform/text';
import { entrySection, type ChangeSection, type EntryFields } from '#shared/ctx';
import type { Operation } from '#shared/proposals';
import { baseOf, FACT_ID, wordingWithId, type Viewpoint } from './bases';
import { rebased } from './moves';
import { toRuleChange } from './rules/operations';
import { readValue } from './values';

/** The key of the entry that `written` means: its own, its text, or for a key file its path from the root. */
function keyMeant({ file }: Viewpoint, section: ChangeSection, written: string): string {
  const entries = file.entries.filter((entry) => entry.section === section);
  const entry =
    entries.find(({ key }) => key === written) ??
    entries.find(({ fields }) => oneLine(fields.text ?? fields.title ?? '') === oneLine(written)) ??
    entries.find(({ fields }) => fields.path !== undefined && joinInside(folderOf(file.path), fields.path) === written);
  // A gotcha that has been reworded since is still known by the hash of its first text.
  return entry?.key ?? (section === 'gotchas' && !/^[0-9a-f]{8}$/.test(written) ? textId(written) : written);
}

function unknownKey({ file }: Viewpoint, section: ChangeSection, written: string): CtxkitError {
  const keys = file.entries.filter((entry) => entry.section === section).map(({ key }) => key);
  const known = keys.length > 0 ? `Its keys are ${keys.slice(0, 10).join(', ')}.` : 'Use "add" for a new one.';
  return new CtxkitError(
    'not_found',
    `${file.path} has no ${SECTION_SHAPES[section].noun} "${clip(redact(written), 80)}".`,
    {
      code: 'UNKNOWN_KEY',
      hint: didYouMean(written, keys) ?? known,
    },
  );
}

type EntryOperation = Operation & { section: ChangeSection };

/** Refuses what only a rule file can do. */
function forCtx({ file }: Viewpoint, operation: Operation): EntryOperation {
  const { op, section, heading, after, to } = operation;
  if (section === undefined || section === 'rules')
    throw new CtxkitError(
      'invalid',
      `An operation on ${file.path} needs its section: ${entrySection.options.join(', ')}.`,
    );
  const isPlace = op === 'remove' && !Array.isArray(to) && Object.keys(to ?? {}).join() === 'path';
  if (op !== 'move' && (heading ?? after ?? (isPlace ? undefined : to)) === undefined) return { ...operation, section };
  throw new CtxkitError('invalid', `move, to, heading and after are for rule files, and ${file.path} is a .ctx.`);
}

function addition({ section, key, value }: EntryOperation): Change {
  const edits = readValue(section, value);
  const isText = section === 'gotchas' && (edits.text === undefined || edits.text === key);
  const name = isText ? 'text' : SECTION_SHAPES[section].name;
  const named = name && key !== undefined ? readValue(section, { [name]: key }) : {};
  const id = section === 'decisions' ? { id: `d-${newId('').slice(1, 9)}` } : {};
  const after = withFields(id, { ...named, ...edits });
  requireComplete({ section }, after);
  return { section, key: keyOf(section, after), before: null, after };
}

/** Where a removal says that its entry has gone. */
function newHome(
  { memory, file }: Viewpoint,
  { section, to }: EntryOperation,
  fields: EntryFields,
): Pick<Change, 'movedTo'> {
  const written = [to ?? []].flat()[0]?.path;
  if (written === undefined) return {};
  const path = resolveCtxPath(memory.repository, written);
  if (path === file.path) throw new CtxkitError('invalid', `It is in ${path} already.`);
  return { movedTo: { path, key: keyOf(section, rebased(fields, folderOf(file.path), folderOf(path))) } };
}

function toChange(view: Viewpoint, operation: EntryOperation): Change {
  const { op, section, value } = operation;
  if (op === 'add') return addition(operation);
  const written = section === 'summary' ? section : (operation.key ?? operation.base)?.trim();
  if (!written) throw new CtxkitError('invalid', `To ${op} a ${SECTION_SHAPES[section].noun}, give its key.`);
  const isId = FACT_ID.test(written);
  const key = isId ? wordingWithId(view, section, written).key : keyMeant(view, section, written);
  const before = baseOf(view, section, key, operation.base ?? (isId ? written : undefined));
  if (!before) throw unknownKey(view, section, written);
  if (op === 'remove') return { section, key, before, after: null, ...newHome(view, operation, before) };
  if (value === undefined) throw new CtxkitError('invalid', 'An update needs a value with the fields that change.');
  const after = withFields(before, readValue(section, value));
  requireComplete({ section }, after);
  return { section, key, before, after };
}

export function changesFromOperations(view: Viewpoint, operations: Operation[]): Change[] {
  const { file } = view;
  const changes = new Map<string, Change>();
  for (const operation of operations) {
    const change = isRuleText(file)
      ? toRuleChange({ ...view, file }, operation)
      : toChange(view, forCtx(view, operation));
    const place = `${change.section}/${change.key}`;
    if (changes.has(place) && JSON.stringify(changes.get(place)) !== JSON.stringify(change)) {
      throw new CtxkitError('invalid', `Two operations change ${place}.`, { hint: 'Join them into one.' });
    }
    changes.set(place, change);
  }
  return [...changes.values()];
}
