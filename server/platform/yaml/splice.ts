import { diffArrays } from 'diff';
import * as yaml from 'yaml';
import { CtxkitError } from '../errors';
import { lineEndOf, withNewlines } from '../text';
import { dataOf, fingerprint, isMap, memberOf, sameData, type Data, type DataMap } from './data';
import { addItems, addPair, removeMember, replaceValue } from './edits';
import { renderDocument } from './render';
import { insertion, startOf, YamlSource, type Edit, type Member } from './source';
import { parseYamlTree } from './tree';

const MOST_EDITS = 2000;

/** Null when the map has to be written anew, as when the difference lies in what it inherits through `<<`. */
function editMap(source: YamlSource, members: Member[], current: DataMap, target: DataMap): Edit[] | null {
  const indexOf = (key: string | undefined): number => members.findIndex((member) => member.key === key);
  const keys = Object.keys(target);
  for (const [place, [key, value]] of Object.entries(target).entries()) {
    if (sameData(memberOf(current, key), value)) continue;
    const member = members[indexOf(key)];
    if (member) return editValue(source, member, memberOf(current, key) ?? null, value);
    const previous = indexOf(keys[place - 1]);
    return addPair(source, members, previous === -1 ? members.length - 1 : previous, key, value);
  }
  const surplus = indexOf(Object.keys(current).find((key) => !Object.hasOwn(target, key)));
  return surplus === -1 || members.length === 1 ? null : removeMember(source, members, surplus);
}

function editList(source: YamlSource, members: Member[], current: Data[], target: Data[]): Edit[] | null {
  const runs = diffArrays(current.map(fingerprint), target.map(fingerprint));
  const first = runs.findIndex(({ added, removed }) => added || removed);
  const index = first === 0 ? 0 : (runs[0]?.count ?? 0);
  const [run, next, member] = [runs[first], runs[first + 1], members[index]];
  if (run?.added || !member) return addItems(source, members, index, target.slice(index, index + (run?.count ?? 0)));
  if (next?.added) return editValue(source, member, current[index] ?? null, target[index] ?? null);
  return members.length === 1 ? null : removeMember(source, members, index);
}

/** The edits for the first difference between a value and what it should be. */
function editValue(source: YamlSource, member: Member, current: Data, target: Data): Edit[] {
  const { value } = member;
  let edits: Edit[] | null = null;
  if (yaml.isSeq(value) && value.items.length > 0 && Array.isArray(current) && Array.isArray(target)) {
    edits = editList(source, source.membersOf(value), current, target);
  } else if (yaml.isMap(value) && value.items.length > 0 && isMap(current) && isMap(target)) {
    // In `[a: b]` the map has no braces to add anything between.
    const isBare = value.flow === true && source.text[startOf(value)] !== '{';
    edits = isBare ? null : editMap(source, source.membersOf(value), current, target);
  }
  return edits ?? replaceValue(source, member, target);
}

function editRoot(source: YamlSource, root: unknown, current: Data, target: DataMap): Edit[] {
  const { text } = source;
  if (!yaml.isMap(root)) return [insertion(text.length, `${/[^\n]$/.test(text) ? '\n' : ''}${renderDocument(target)}`)];
  const [only, ...others] = root.flow || Object.keys(target).length > 0 ? [] : source.membersOf(root);
  // A file without settings needs no `{}` to say so.
  if (only && others.length === 0)
    return [{ start: source.lineStart(only.start), end: source.lineEnd(only.end) + 1, text: '' }];
  const edits =
    root.items.length > 0 && isMap(current) ? editMap(source, source.membersOf(root), current, target) : null;
  return edits ?? [{ start: startOf(root), end: root.range?.[1] ?? text.length, text: renderDocument(target) }];
}

/** The edits count each line end as one character. The file's own line ends stay as they are. */
function applyEdits(text: string, edits: Edit[]): string {
  const lineEnd = lineEndOf(text);
  const doubled = [...text.matchAll(/\r\n/g)].map(({ index }, earlier) => index - earlier);
  const place = (offset: number): number => offset + doubled.findLastIndex((index) => index < offset) + 1;
  return edits.reduceRight(
    (result, edit) =>
      result.slice(0, place(edit.start)) + edit.text.replaceAll('\n', lineEnd) + result.slice(place(edit.end)),
    text,
  );
}

/**
 * The text, changed only where it must be to hold `target`. It is parsed again after each edit, and is returned
 * only once it reads as `target`.
 */
export function spliceYaml(original: string, target: DataMap): string {
  let text = original;
  for (let count = 0; count < MOST_EDITS; count++) {
    const plain = withNewlines(text);
    const { root, refusal, document } = parseYamlTree(plain, true);
    if (refusal) break;
    const current = dataOf(root);
    if (sameData(current ?? {}, target)) return text;
    const edited = applyEdits(
      text,
      editRoot(new YamlSource(plain, document.contents), document.contents, current, target),
    );
    if (edited === text) break;
    text = edited;
  }
  throw new CtxkitError('conflict', 'The change cannot be made without disturbing other parts of the file.', {
    code: 'CANNOT_SPLICE',
    hint: 'This happens when an alias depends on the entry. Make the change by hand.',
  });
}
