import { join } from 'node:path';
import type { Change, RuleChange, RulePlace } from '#memory/ledger/proposals';
import { asLabel } from '#memory/sources/markdown/wording';
import { keyOf, withFields } from '#memory/writer/fields';
import type { RuleEntry, Section } from '#memory/writer/rules/entries';
import { markOf } from '#memory/writer/rules/find';
import { ownRange } from '#memory/writer/rules/insert';
import { isInside, isRow, marksOf } from '#memory/writer/rules/layout';
import { withoutBullet } from '#memory/writer/rules/reword';
import { isRuleText } from '#memory/writer/rules/rule-text';
import { refuseSecrets } from '#memory/writer/writer';
import { CtxkitError } from '#platform/errors';
import { statOrNull } from '#platform/files';
import { stripControls } from '#platform/text';
import type { EntryFields } from '#shared/ctx';
import type { Destination, Operation } from '#shared/proposals';
import { withoutWords, withSentenceReplaced } from '../../neighbours/sentences';
import { openForProposal } from '../open';
import { readValue } from '../values';
import { copiesOf } from './copies';
import { fittingSection } from './fitting';
import { withLinks } from './linkers';
import { findSection, isWords, requireRuleNamed, requireSection, type RuleView, type Seen } from './lookup';
import { hasWords } from './words';

/** A place, with the rule or the section that it is known by. */
interface Placed {
  place: RulePlace;
  beside?: RuleEntry;
}

function invalid(message: string, hint?: string): CtxkitError {
  return new CtxkitError('invalid', message, { hint });
}

/** With neither `after` nor `heading`, a rule goes where its words fit, and a section at the end. */
function placeIn(view: RuleView, { after, heading, paths }: Destination, fields: EntryFields): Placed {
  const { file, memory } = view;
  refuseSecrets([heading ?? '', ...(paths ?? [])]);
  const isThere = statOrNull(join(memory.repository.root, file.path)) !== null;
  const start: RulePlace = { path: file.path, paths: paths?.map(stripControls), isNew: isThere ? undefined : true };
  if (after !== undefined) {
    const { entry } = requireRuleNamed(view, after);
    return { place: { ...start, after: markOf(file, entry), heading: entry.headings.at(-1) }, beside: entry };
  }
  const fitting = (): Section | string | undefined =>
    fields.title === undefined ? fittingSection(file, fields.content ?? '') : undefined;
  const title = stripControls(heading ?? '')
    .replace(/^\s*#+ /, '')
    .trim();
  const section = title === '' ? fitting() : (findSection(file, title) ?? title);
  if (typeof section !== 'object') return { place: { ...start, heading: section } };
  const beside = file.entries.findLast((entry) => entry.kind === 'fact' && isInside(entry, ownRange(file, section)));
  return { place: { ...start, under: markOf(file, section), heading: asLabel(section.fields.title ?? '') }, beside };
}

function withCopies(
  view: RuleView,
  entry: RuleEntry | undefined,
  inCopies: boolean | undefined,
  except: RulePlace[] = [],
): RuleChange {
  const copies = entry ? copiesOf(view, entry).filter((copy) => !except.some(({ path }) => path === copy)) : [];
  return copies.length > 0 ? { copies, inCopies } : {};
}

function addition(view: RuleView, operation: Operation): Change {
  const given = withFields(null, readValue('rules', operation.value));
  if ((given.title ?? given.content) === undefined) throw invalid('An addition needs a value with its content.');
  const isRule = given.title === undefined && given.content !== undefined;
  const after = isRule ? { content: withoutBullet(given.content ?? '') } : given;
  const { place, beside } = placeIn(view, operation, after);
  const rule = { place, ...withCopies(view, beside, operation.copies) };
  return { section: 'rules', key: keyOf('rules', after), before: null, after, rule };
}

function subjectOf(view: RuleView, { op, key, heading, base }: Operation): Seen {
  const name = key ?? base;
  if (name === undefined && heading !== undefined) {
    const entry = requireSection(view.file, heading);
    return { entry, before: entry.fields };
  }
  if (!name?.trim()) throw invalid(`To ${op} a rule, give its key. For a whole section, give its heading.`);
  const named = requireRuleNamed(view, name, op === 'move' ? undefined : heading);
  const seen = base === undefined ? named : requireRuleNamed(view, base);
  if (seen.entry === named.entry) return seen;
  throw invalid(`The base ${base} is a wording of another rule.`);
}

function destinationsOf(view: RuleView, entry: RuleEntry, { to, key, heading, after }: Operation): RulePlace[] {
  // Beside a key, a heading can only say where the rule goes.
  const short = { heading: key === undefined ? undefined : heading, after };
  if (!to && (short.heading ?? after) === undefined)
    throw invalid('A move needs "to".', 'Give its path, heading or after, such as {"heading": "Testing"}.');
  return [to ?? short].flat().map((destination: Destination) => {
    const file = destination.path === undefined ? view.file : openForProposal(view.memory, destination.path);
    if (!isRuleText(file)) throw invalid(`A rule moves only to a rule file, and ${file.path} is a .ctx.`);
    const { place } = placeIn({ ...view, file }, destination, entry.fields);
    const anchor = file.entries.find((each) => each.key === (place.after ?? place.under)?.key);
    if (file.path === view.file.path && anchor && isInside(anchor, entry))
      throw invalid('It cannot be moved into itself.');
    return place;
  });
}

function changeOf(view: RuleView, operation: Operation): Change {
  const { op, section = 'rules', value, copies, to, after: anchor } = operation;
  const { file } = view;
  if (section !== 'rules') throw invalid(`${file.path} is a rule file, and has no ${section}.`, 'Leave out "section".');
  if (op !== 'move' && (to !== undefined || (op !== 'add' && anchor !== undefined)))
    throw invalid(`"${op}" takes no "${to ? 'to' : 'after'}".`, 'To put a rule elsewhere, use "move".');
  if (op === 'add') return addition(view, operation);
  const { entry, before } = subjectOf(view, operation);
  const [start, mark] = [{ section, key: entry.key, before }, markOf(file, entry)];
  if (op === 'move') {
    if (value !== undefined) throw invalid('A move keeps its words.', 'Reword it with another proposal.');
    const places = destinationsOf(view, entry, operation);
    const leavesFile = places.every(({ path }) => path !== file.path);
    const rule = { mark, to: places, ...withCopies(view, leavesFile ? entry : undefined, copies, places) };
    return { ...start, before: entry.fields, after: entry.fields, rule };
  }
  const rule = { mark, ...withCopies(view, entry, copies) };
  // An id or a key means all of a rule, and words mean the sentences that have them.
  const words = operation.key !== undefined && isWords(operation.key) ? operation.key : '';
  const old = before.content ?? '';
  if (op === 'remove') {
    const namesRow = isRow(file.layout, entry.line) && hasWords(old.split(' | ')[0] ?? '', words);
    const content = namesRow ? null : withoutWords(old, words);
    return { ...start, after: content === null ? null : { content }, rule };
  }
  if (value === undefined) throw invalid('An update needs a value with the new content.');
  const after = withFields(before, readValue(section, value));
  if (after.content === undefined) return { ...start, after, rule };
  const isItem = entry.kind !== 'section' && file.layout.items.some(({ line }) => line === entry.line);
  const given = isItem && marksOf(old).length === 0 ? withoutBullet(after.content) : after.content;
  return { ...start, after: { ...after, content: withSentenceReplaced(old, words, given) }, rule };
}

export function toRuleChange(view: RuleView, operation: Operation): Change {
  const { memory, file } = view;
  return withLinks(memory, memory.repository, file.path, changeOf(view, operation));
}
