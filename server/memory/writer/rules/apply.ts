import { unique } from '#platform/collections';
import { CtxkitError } from '#platform/errors';
import { lineEndOf } from '#platform/text';
import type { EntryFields } from '#shared/ctx';
import type { Change, RulePlace } from '../../ledger/proposals';
import { overlay } from '../change';
import { describeEntry, differingFields } from '../fields';
import { followingAnchors, movedAnchors } from './anchors';
import { WHOLE_FILE, type RuleEntry } from './entries';
import { findMarked, findRule, hashOf, holdsRule, markOf, says } from './find';
import type { Step } from './follow';
import { refuseGeneratedIn } from './generated';
import { requireBody, requireRule, requireTitle } from './guard';
import { chapterDepth, insert, putLast, sectionAt } from './insert';
import { banIn, keepingBans } from './labels';
import { isInCode } from './layout';
import { definitionsNeeded, relinked, requireOwnLabels, type Exists, type Journey } from './links';
import { carried, newRule, newSection, passageOf } from './passage';
import { removeEntry } from './remove';
import { reword } from './reword';
import type { RuleText } from './rule-text';
import { withScope } from './scope';
import { withText } from './splice';

/** Opens another rule file of the same checkout. Null leaves that file out. */
export type Opener = (path: string) => RuleText | null;

/** The files that changes have reached so far, by path. */
interface Desk {
  get: Opener;
  set: (file: RuleText) => void;
  exists: Exists;
}

/** Where an entry that is gone goes back to. */
function formerPlace(file: RuleText, { rule }: Change): RulePlace {
  const { previous, heading, kind } = rule?.mark ?? {};
  const above = file.entries.find((entry) => entry.kind === kind && hashOf(entry) === previous);
  const isNear = above !== undefined && (above.headings.at(-1) ?? null) === heading;
  return { path: file.path, heading: heading ?? undefined, after: isNear ? markOf(file, above) : undefined };
}

function add(file: RuleText, change: Change, { title, content }: EntryFields): RuleText {
  if (change.key === WHOLE_FILE) return withText(file, `${content ?? ''}\n`);
  const place = change.rule?.place ?? formerPlace(file, change);
  const scoped = withScope(file, [], '\n');
  if (title === undefined) {
    return insert(scoped, place, newRule(requireRule(file, content)));
  }
  const parent = sectionAt(file, place);
  const depth = parent ? parent.depth + 1 : (chapterDepth(file) ?? 2);
  requireBody(file, content ?? '', depth);
  return insert(scoped, place, newSection(requireTitle(file, title), content, Math.min(6, depth)));
}

function edit(file: RuleText, change: Change, entry: RuleEntry | undefined): RuleText {
  const laid = overlay(entry?.fields ?? null, change);
  if (differingFields('rules', entry?.fields ?? null, laid).length === 0) return file;
  if (!entry) return laid ? keepingBans(file, add(file, change, laid)) : file;
  if (entry.kind !== 'file' && laid?.content !== entry.fields.content) refuseGeneratedIn(file, entry);
  if (!laid) return keepingBans(file, removeEntry(file, entry));
  // New words for a heading or a lead-in are meant for what stands under it.
  return entry.kind === 'fact' ? keepingBans(file, reword(file, entry, laid)) : reword(file, entry, laid);
}

function isThere(file: RuleText, entry: RuleEntry, place: RulePlace): boolean {
  const after = place.after && findMarked(file, place.after);
  const section = sectionAt(file, place);
  if (after)
    return after === entry || (after.context === entry.context && markOf(file, entry).previous === hashOf(after));
  return (
    section !== undefined &&
    file.sections.findLast(({ line, endLine }) => line < entry.line && entry.endLine <= endLine) === section
  );
}

function holdsAlready(file: RuleText, { title, content }: EntryFields): boolean {
  if (title === undefined) return says(file, content ?? '');
  return file.sections.some(({ fields }) => differingFields('rules', fields, { title, content }).length === 0);
}

function fieldsAfter(journey: Journey, { title, content }: EntryFields): EntryFields {
  return { title: title && relinked(journey, title), content: content && relinked(journey, content) };
}

/** The same words under "Never" and under "Always" are two rules. */
function hasTwin(file: RuleText, { fields, context }: RuleEntry): boolean {
  const twins = file.entries.filter((entry) => differingFields('rules', entry.fields, fields).length === 0);
  if (twins.length === 0) return holdsAlready(file, fields);
  return twins.some((twin) => (banIn(twin.context) === undefined) === (banIn(context) === undefined));
}

function move(desk: Desk, file: RuleText, change: Change, places: RulePlace[]): void {
  const entry = findRule(file, change);
  const journeyTo = ({ path }: RuleText): Journey => ({ from: file, to: path, exists: desk.exists });
  if (!entry) {
    const hasIt = (other: RuleText): boolean =>
      other !== file && holdsAlready(other, fieldsAfter(journeyTo(other), change.before ?? {}));
    if (places.flatMap(({ path }) => desk.get(path) ?? []).every(hasIt)) return;
    throw new CtxkitError('conflict', `${file.path} no longer has ${describeEntry('rules', change.before)}.`, {
      code: 'CHANGED_SINCE',
      hint: 'Reject this proposal, and make it again from the file as it is.',
    });
  }
  const [only, ...more] = places;
  if (only?.path === file.path && more.length === 0 && isThere(file, entry, only)) return;
  refuseGeneratedIn(file, entry);
  const written = passageOf(file, entry);
  const left = keepingBans(file, removeEntry(file, entry));
  const needed = places.some(({ path }) => path === file.path) ? [] : definitionsNeeded(file, entry);
  desk.set(needed.length > 0 ? putLast(left, needed) : left);
  const isCode = isInCode(file.layout, entry.line);
  for (const [index, place] of places.entries()) {
    const there = desk.get(place.path);
    if (!there) continue;
    const passage = isCode ? written : carried(journeyTo(there), written);
    const fields = isCode ? entry.fields : fieldsAfter(journeyTo(there), entry.fields);
    if (place.path !== file.path && hasTwin(there, { ...entry, fields })) continue;
    if (place.path !== file.path) requireOwnLabels(there, passage.lines.map(({ text }) => text).join('\n'));
    const lines = passage.lines.map(({ text, origin }) => ({
      text,
      origin: index === 0 ? origin : undefined,
      end: there.text === '' ? lineEndOf(file.text) : undefined,
    }));
    const result = insert(withScope(there, place.paths ?? [], lineEndOf(file.text)), place, { ...passage, lines });
    desk.set(keepingBans(there, keepingBans(file, result, entry)));
  }
}

/** A copy changes only where it still says just what the change starts from. */
function editCopy(copy: RuleText, change: Change): RuleText {
  const { before, rule } = change;
  if (!before) return holdsRule(copy, change) ? copy : edit(copy, change, findRule(copy, change));
  const twins = copy.entries.filter(({ fields }) => differingFields('rules', fields, before).length === 0);
  const entry = twins.find(({ headings }) => headings.at(-1) === rule?.mark?.heading) ?? twins[0];
  return entry ? edit(copy, rule?.to ? { ...change, after: null } : change, entry) : copy;
}

/** Each rule that is put after another pushes down those put there before, so such changes are made last to first. */
function inWritingOrder(changes: Change[]): Change[] {
  const anchorOf = ({ rule }: Change): string | undefined => (rule?.place ?? rule?.to?.[0])?.after?.key;
  return [...changes.filter(anchorOf).reverse(), ...changes.filter((change) => !anchorOf(change))];
}

function keepLinks(desk: Desk, steps: Step[], changes: Change[]): void {
  const opened = (places: { path: string }[]): RuleText[] =>
    unique(places.map(({ path }) => path)).flatMap((path) => desk.get(path) ?? []);
  const moved = movedAnchors(steps, opened(changes.flatMap(({ rule }) => rule?.to ?? [])));
  if (moved.size === 0) return;
  const others = changes.flatMap(({ rule }) => [...(rule?.to ?? []), ...(rule?.linkers ?? [])]);
  for (const file of opened([...steps.map(({ after }) => after), ...others]))
    desk.set(followingAnchors(file, moved, desk.exists));
}

/** The files after the changes, the given one first. One that is unchanged is the same object, or is left out. */
export function applyRuleChanges(
  start: RuleText,
  changes: Change[],
  open: Opener,
  exists: Exists = () => false,
): [RuleText, ...RuleText[]] {
  const files = new Map<string, RuleText>();
  const original: Opener = (path) => (path === start.path ? start : open(path));
  const desk: Desk = {
    get: (path) => files.get(path) ?? original(path),
    set: (file) => files.set(file.path, file),
    exists,
  };
  for (const change of inWritingOrder(changes)) {
    const { to, copies = [], inCopies } = change.rule ?? {};
    const file = desk.get(start.path) ?? start;
    if (to) move(desk, file, change, to);
    else if (!holdsRule(file, change)) desk.set(edit(file, change, findRule(file, change)));
    for (const copy of inCopies ? copies.flatMap((path) => desk.get(path) ?? []) : [])
      if (copy.text !== '') desk.set(editCopy(copy, change));
  }
  keepLinks(
    desk,
    [...files.values()].map((after) => ({ before: original(after.path) ?? after, after })),
    changes,
  );
  const changed = [...files.values()].filter(({ path, text }) => text !== original(path)?.text);
  return [
    changed.find(({ path }) => path === start.path) ?? start,
    ...changed.filter(({ path }) => path !== start.path),
  ];
}
