import { itemsOf, memberOf, sameData } from '#platform/yaml/data';
import type { EntryFields, FieldName } from '#shared/ctx';
import type { OperationKind } from '#shared/proposals';
import type { Change } from '../ledger/proposals';
import { findEntry, type CtxText } from './ctx-text';
import { differingFields, keyOf, withFields } from './fields';
import { findRule, holdsRule, type Subject } from './rules/find';
import { isRuleText, type RuleText } from './rules/rule-text';

export function kindOf({ before, after }: Change): OperationKind {
  if (!after) return 'remove';
  return before ? 'update' : 'add';
}

export function changedFields({ section, before, after }: Change): FieldName[] {
  return differingFields(section, before, after);
}

/** Neither verifying an entry again nor writing down its id changes what it says. */
function isSubstance(field: FieldName): boolean {
  return field !== 'verified_at' && field !== 'id';
}

/** Whether two changes to one entry cannot both hold. */
export function disagree(a: Change, b: Change): boolean {
  const [ofA, ofB] = [changedFields(a).filter(isSubstance), changedFields(b).filter(isSubstance)];
  if (!a.after && !b.after) return false;
  if (!a.after || !b.after) return (a.after ? ofA : ofB).length > 0;
  return ofA.some((field) => ofB.includes(field) && !sameData(a.after?.[field], b.after?.[field]));
}

export function currentFields(file: CtxText, subject: Subject): EntryFields | null {
  return (isRuleText(file) ? findRule(file, subject) : findEntry(file, subject.section, subject.key))?.fields ?? null;
}

/** New words may be read back with other line breaks, or as more than one fact. */
function ruleClashes(file: RuleText, change: Change): boolean {
  const { before, after, rule } = change;
  const current = currentFields(file, change);
  if (rule?.to || (!current && (!before || !after))) return false;
  const isMoved = !current || disagree(change, { ...change, after: current });
  return isMoved && !holdsRule(file, change);
}

/** Whether the file has moved, since the change's base, in a way that the change would overwrite. */
export function clashes(file: CtxText, change: Change): boolean {
  if (isRuleText(file)) return ruleClashes(file, change);
  const current = currentFields(file, change);
  if (current || !change.before || !change.after)
    return disagree(change, { ...change, after: current }) && (current !== null || change.before !== null);
  const renamed = findEntry(file, change.section, keyOf(change.section, change.after));
  return !renamed || differingFields(change.section, renamed.fields, change.after).length > 0;
}

/** The entry with the change's fields laid over it. */
export function overlay(current: EntryFields | null, change: Change): EntryFields | null {
  const { after } = change;
  if (!after || !current) return after;
  return withFields(current, Object.fromEntries(changedFields(change).map((field) => [field, after[field]])));
}

export function diffEntries(before: CtxText, after: CtxText): Change[] {
  const placeOf = ({ section, key }: Pick<Change, 'section' | 'key'>): string => `${section}/${key}`;
  const old = new Map(before.entries.map((entry) => [placeOf(entry), entry]));
  const kept = new Set(after.entries.map(placeOf));
  const present = after.entries.map(({ section, key, index, fields }): Change => {
    const was = old.get(placeOf({ section, key }));
    const isListed = section !== 'summary' && section !== 'commands';
    const written = !was && isListed ? itemsOf(memberOf(after.data, section))[index] : undefined;
    return { section, key, before: was?.fields ?? null, after: fields, written };
  });
  const removed = before.entries
    .filter((entry) => !kept.has(placeOf(entry)))
    .map(({ section, key, fields }): Change => ({ section, key, before: fields, after: null }));
  return [...present, ...removed].filter((change) => changedFields(change).length > 0);
}
