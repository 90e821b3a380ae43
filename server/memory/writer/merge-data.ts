import { compareText } from '#platform/collections';
import { fingerprint, isMap, itemsOf, memberOf, sameData, textOf, type Data, type DataMap } from '#platform/yaml/data';
import { entrySection } from '#shared/ctx';
import type { CtxText } from './ctx-text';
import { SHORTHANDS } from './dialect';
import { rewordedKeys } from './rewordings';

/** Undefined where a version of the file does not have it. */
export type Value = Data | undefined;
type Three<Item> = [base: Item, first: Item, second: Item];

export interface Clash {
  /** Section, entry and field, as far as they apply. */
  place: string[];
  base: Value;
  sides: [Value, Value];
}

interface Merge {
  files: Three<CtxText>;
  settle: (clash: Clash) => Value;
}

const LIST_SECTIONS = new Set([
  ...entrySection.options.filter((name) => name !== 'summary' && name !== 'commands'),
  '_history',
  '_conflicts',
]);

function each<Item, Result>(
  [base, first, second]: Three<Item>,
  map: (item: Item, index: 0 | 1 | 2) => Result,
): Three<Result> {
  return [map(base, 0), map(first, 1), map(second, 2)];
}

/** An entry is known by its key, and any other item by its content. */
function keyedItems(files: Three<CtxText>, side: 0 | 1 | 2, place: string[], items: Data[]): Map<string, Data> {
  const section = place.length === 1 ? (place[0] ?? '') : '';
  const entries = files[side].entries.filter((entry) => entry.section === section);
  const formerKeys = side === 0 ? null : rewordedKeys(section, files[0], files[side], files[side === 1 ? 2 : 1]);
  const keys = new Map(entries.map(({ index, key }) => [index, formerKeys?.get(key) ?? key]));
  const keyed = new Map<string, Data>();
  for (const [index, item] of items.entries()) {
    let key = keys.get(index) ?? fingerprint(item);
    while (keyed.has(key)) key += '~';
    keyed.set(key, item);
  }
  return keyed;
}

/** The first side's order, with the second's additions after their neighbours. */
function orderOf([base, first, second]: Three<Map<string, Data>>): string[] {
  const order = [...first.keys()];
  const isOnlyFirst = (key: string | undefined): boolean => key !== undefined && !base.has(key) && !second.has(key);
  let position = 0;
  for (const key of second.keys()) {
    if (first.has(key)) {
      position = order.indexOf(key) + 1;
      continue;
    }
    while (isOnlyFirst(order[position])) position++;
    order.splice(position++, 0, key);
  }
  return order;
}

function mergeMembers(merge: Merge, place: string[], members: Three<Map<string, Data>>): [string, Data][] {
  return orderOf(members).flatMap((key): [string, Data][] => {
    const value = mergeValues(
      merge,
      [...place, key],
      each(members, (map) => map.get(key)),
    );
    return value === undefined ? [] : [[key, value]];
  });
}

/** Brings the forms that mean the same thing to one shape. */
function inOneShape(place: string[], values: Three<Value>): Three<Value> {
  const [section = ''] = place;
  const shorthand = SHORTHANDS[section];
  if (place.length === 1 && LIST_SECTIONS.has(section)) return each(values, itemsOf);
  if (place.length === 1 && section === 'commands') return each(values, (value) => (isMap(value) ? value : {}));
  if (place.length !== 2 || !shorthand || !values.some(isMap)) return values;
  return each(values, (value) => (typeof value === 'string' ? { [shorthand]: value } : value));
}

function newestFirst(a: Data, b: Data): number {
  const timeOf = (record: Data): string =>
    textOf(memberOf(record, 'timestamp') ?? memberOf(record, 'resolved_at')) ?? '';
  return compareText(timeOf(b), timeOf(a));
}

function mergeValues(merge: Merge, place: string[], written: Three<Value>): Value {
  if (sameData(written[1], written[2]) || sameData(written[0], written[2])) return written[1];
  if (sameData(written[0], written[1])) return written[2];
  const values = inOneShape(place, written);
  const [base, first, second] = values;
  if (Array.isArray(first) && Array.isArray(second)) {
    const lists = each(values, (value, index) => keyedItems(merge.files, index, place, itemsOf(value)));
    const items = mergeMembers(merge, place, lists).map(([, item]) => item);
    return place.length === 1 && place[0]?.startsWith('_') ? items.sort(newestFirst) : items;
  }
  if (isMap(first) && isMap(second)) {
    return Object.fromEntries(
      mergeMembers(
        merge,
        place,
        each(values, (value) => new Map(Object.entries(isMap(value) ? value : {}))),
      ),
    );
  }
  // ctxl counts revisions in `version`, so two branches rarely agree on it. Nor do two verifications contradict.
  const isMarker = place.join('/') === 'version' || place.at(-1) === 'verified_at';
  if (!isMarker) return merge.settle({ place, base, sides: [first, second] });
  const [a, b] = [textOf(first) ?? '', textOf(second) ?? ''];
  return (Number(a) - Number(b) || compareText(a, b)) > 0 ? first : second;
}

/** A three-way merge by entry and field. `settle` decides whatever both sides changed differently. */
export function mergeData(files: Three<CtxText>, settle: Merge['settle']): DataMap {
  const merged = mergeValues(
    { files, settle },
    [],
    each(files, ({ data }) => data),
  );
  return isMap(merged) ? merged : {};
}
