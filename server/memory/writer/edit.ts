import { CtxkitError } from '#platform/errors';
import { isMap, itemsOf, memberOf, withMember, type Data, type DataMap } from '#platform/yaml/data';
import { spliceYaml } from '#platform/yaml/splice';
import type { ChangeSection, EntryFields } from '#shared/ctx';
import type { Change } from '../ledger/proposals';
import { entryName } from '../sources/ctx/reader';
import { overlay } from './change';
import { BOOKKEEPING, findEntry, parseCtxText, type CtxText, type Entry } from './ctx-text';
import { likeOld, writeItem } from './dialect';
import { describeEntry, differingFields, keyOf, SECTION_SHAPES } from './fields';
import { applyRuleChanges } from './rules/apply';
import { isRuleText } from './rules/rule-text';

export const NEW_FILE = 'version: "2"\n';

/** An entry that was known by its text keeps that identity as its `id`. */
function keepingIdentity({ section, key, before }: Change, after: EntryFields): EntryFields {
  const isNameless = (section === 'gotchas' || section === 'decisions') && entryName(section, after) === null;
  return before && isNameless && keyOf(section, after) !== key ? { ...after, id: key } : after;
}

function editSection(
  { data }: CtxText,
  change: Change,
  entry: Entry | undefined,
  after: EntryFields | null,
): Data | undefined {
  const { section } = change;
  const old = memberOf(data, section);
  if (section === 'summary') return likeOld(old, after?.text);
  if (section === 'commands') {
    const commands = isMap(old) ? old : {};
    const rest = entry && entry.fields.name !== after?.name ? withMember(commands, entry.key, undefined) : commands;
    return after?.name === undefined
      ? rest
      : withMember(rest, after.name, likeOld(memberOf(rest, after.name), after.command));
  }
  const items = itemsOf(old);
  if (!after) return items.filter((_, index) => index !== entry?.index);
  if (!entry) return [...items, change.written ?? writeItem({ data, section }, undefined, null, after)];
  return items.with(entry.index, writeItem({ data, section }, items[entry.index], entry.fields, after));
}

/** A new section goes before the history. */
function withSection(data: DataMap, section: string, value: Data | undefined): DataMap {
  if (Object.hasOwn(data, section)) return withMember(data, section, value);
  const members = Object.entries(withMember(data, section, value));
  return Object.fromEntries(
    members.sort(([a], [b]) => Number(BOOKKEEPING.includes(a)) - Number(BOOKKEEPING.includes(b))),
  );
}

export function requireComplete({ section }: Pick<Change, 'section'>, fields: EntryFields): void {
  const { noun, required } = SECTION_SHAPES[section];
  const missing = required.filter((field) => fields[field] === undefined);
  if (missing.length > 0) throw new CtxkitError('invalid', `A ${noun} needs its ${missing.join(' and ')}.`);
}

function keyTaken({ path }: CtxText, section: ChangeSection, fields: EntryFields): CtxkitError {
  return new CtxkitError('conflict', `${path} already has ${describeEntry(section, fields)}.`, { code: 'KEY_TAKEN' });
}

function applyChange(file: CtxText, change: Change): CtxText {
  const { section, key } = change;
  const entry = findEntry(file, section, key);
  const laid = overlay(entry?.fields ?? null, change);
  if (differingFields(section, entry?.fields ?? null, laid).length === 0) return file;
  const after = laid && keepingIdentity(change, laid);
  if (after) {
    requireComplete(change, after);
    const isRenamed = !entry || keyOf(section, entry.fields) !== keyOf(section, after);
    const namesake = isRenamed ? findEntry(file, section, keyOf(section, after)) : undefined;
    if (namesake && !entry && differingFields(section, namesake.fields, after).length === 0) return file;
    if (namesake && namesake !== entry) throw keyTaken(file, section, after);
  }
  const data = withSection(file.data, section, editSection(file, change, entry, after));
  return parseCtxText(file.path, spliceYaml(file.text, data));
}

/** Lays each change over the entry as the file has it now. Ask `clashes` first, unless overwriting is the intent. */
export function applyChanges(file: CtxText, changes: Change[]): CtxText {
  if (isRuleText(file)) return applyRuleChanges(file, changes, () => null)[0];
  const start = file.text === '' ? parseCtxText(file.path, NEW_FILE) : file;
  const result = changes.reduce(applyChange, start);
  return result === start ? file : result;
}

/** Adds many entries with one edit, where `applyChanges` would parse the file again for each. */
export function appendEntries(file: CtxText, section: 'contracts' | 'decisions', added: EntryFields[]): CtxText {
  if (added.length === 0) return file;
  const taken = added.find((fields) => findEntry(file, section, keyOf(section, fields)));
  if (taken) throw keyTaken(file, section, taken);
  const { text, data } = file.text === '' ? parseCtxText(file.path, NEW_FILE) : file;
  const items = added.map((fields) => writeItem({ data, section }, undefined, null, fields));
  const target = withSection(data, section, [...itemsOf(memberOf(data, section)), ...items]);
  return parseCtxText(file.path, spliceYaml(text, target));
}
