import { identitiesIn } from '#features/observe/rules/identities';
import { factsWithIdStart } from '#memory/catalog/queries';
import { isNamedBy } from '#memory/fact-keys';
import { successorOf } from '#memory/identity';
import { servedRules } from '#memory/ledger/revisions';
import { lastServed, successions } from '#memory/ledger/successors';
import { asLabel } from '#memory/sources/markdown/wording';
import type { RuleEntry, Section } from '#memory/writer/rules/entries';
import { refuseGeneratedLines } from '#memory/writer/rules/generated';
import { isInside } from '#memory/writer/rules/layout';
import type { RuleText } from '#memory/writer/rules/rule-text';
import { CtxkitError } from '#platform/errors';
import { redact } from '#platform/secrets';
import { didYouMean } from '#platform/spelling';
import { clip } from '#platform/text';
import type { EntryFields } from '#shared/ctx';
import { FACT_ID, type Viewpoint } from '../bases';
import { gistOf, matchWords } from './words';

export interface RuleView extends Viewpoint {
  file: RuleText;
}

/** A rule as the file has it, and as its author saw it. */
export interface Seen {
  entry: RuleEntry;
  before: EntryFields;
}

const ENTRY_ID = /^[0-9a-f]{8}(~\d+)?$/;
const MOST_LISTED = 10;

function quoted(written: string): string {
  return `"${clip(redact(written), 80)}"`;
}

function theOne<Each extends RuleEntry>({ path }: RuleText, written: string, found: Each[]): Each | undefined {
  if (found.length < 2) return found[0];
  const names = found.slice(0, MOST_LISTED).map(({ kind, key, line, headings, fields }) => {
    return `${kind === 'section' ? [...headings, fields.title].join(' › ') : key} (line ${line})`;
  });
  throw new CtxkitError('invalid', `${quoted(written)} is in ${path} ${found.length} times.`, {
    code: 'AMBIGUOUS_KEY',
    hint: `Name one: ${names.join(', ')}.`,
  });
}

/** By its title, or by the titles that lead to it. */
export function findSection(file: RuleText, written: string): Section | undefined {
  const plain = (title: string): string => gistOf(asLabel(title.replace(/^\s*#+ /, '')));
  const trailOf = ({ headings, fields }: Section): string =>
    ['', ...headings, fields.title ?? ''].map(plain).join('\0');
  const endingIn = (titles: string[]): Section[] =>
    file.sections.filter((section) => trailOf(section).endsWith(['', ...titles].map(plain).join('\0')));
  const titled = endingIn([written]);
  return theOne(file, written, titled.length > 0 ? titled : endingIn(written.split(/ [›>] /)));
}

export function requireSection(file: RuleText, written: string): Section {
  const section = findSection(file, written);
  if (section) return section;
  refuseGeneratedLines(file, (text) => text.startsWith('#') && gistOf(text.replace(/^#+/, '')) === gistOf(written));
  const titles = file.sections.map(({ fields }) => fields.title ?? '');
  throw new CtxkitError('not_found', `${file.path} has no heading ${quoted(written)}.`, {
    code: 'UNKNOWN_KEY',
    hint:
      didYouMean(written, titles) ??
      (titles.length > 0 ? `It has ${titles.slice(0, MOST_LISTED).join(', ')}.` : undefined),
  });
}

function inFile(file: RuleText, name: string, within?: Section): RuleEntry | undefined {
  const rules = file.entries.filter(
    (entry) => (entry.kind === 'fact' || entry.kind === 'part') && isInside(entry, within ?? entry),
  );
  if (FACT_ID.test(name)) {
    const keys = file.facts.filter(({ id }) => id.startsWith(name)).map(({ entryId }) => entryId);
    return theOne(
      file,
      name,
      rules.filter(({ key }) => keys.includes(key)),
    );
  }
  if (ENTRY_ID.test(name)) return rules.find(({ key }) => key === name);
  const found = matchWords(rules, name, ({ fields }) => fields.content ?? '');
  // The words of one step mean that step, and not the procedure that holds it.
  const holds = (outer: RuleEntry, inner: RuleEntry): boolean =>
    isInside(inner, outer) && (!isInside(outer, inner) || inner.index < outer.index);
  return theOne(
    file,
    name,
    found.filter((outer) => !found.some((inner) => holds(outer, inner))),
  );
}

/** A wording that agents had and that the file no longer has, with the rule that it has become. */
function fromThePast({ ledger, memory, file }: RuleView, name: string): Seen | 'gone' | undefined {
  const start = `${file.path}#rules/`;
  const reworded = successions(ledger).filter(({ key }) => key.startsWith(start));
  const past = [...servedRules(ledger, file.path), ...reworded.map((each) => ({ ...each, id: '' }))];
  const [old] = FACT_ID.test(name)
    ? past.filter(({ id }) => id.startsWith(name))
    : ENTRY_ID.test(name)
      ? past.filter(({ key }) => key === `${start}${name}`)
      : matchWords(past, name, ({ content }) => content);
  if (!old) return undefined;
  const served = lastServed(ledger, old.key);
  const fact =
    identitiesIn(ledger, memory)(old.key) ??
    (served && successorOf(memory.catalog, served, (each) => isNamedBy(each, served.beside)));
  const entry = inFile(file, old.key.slice(start.length)) ?? (fact?.source === file.path && inFile(file, fact.entryId));
  return entry ? { entry, before: { content: old.content } } : 'gone';
}

/** The rule with this `f-` id, key or wording. An earlier wording is its base, so that a later edit shows as a conflict. */
export function requireRuleNamed(view: RuleView, written: string, heading?: string): Seen {
  const { file, memory } = view;
  const [, source = file.path, name = written.trim()] = /^(\S+)#rules\/(\S+)$/.exec(written.trim()) ?? [];
  const within = heading === undefined ? undefined : requireSection(file, heading);
  const entry = source === file.path ? (inFile(file, name, within) ?? inFile(file, name)) : undefined;
  if (entry && isInside(entry, within ?? entry)) return { entry, before: entry.fields };
  if (entry) {
    throw new CtxkitError('not_found', `${file.path} has no rule ${quoted(written)} under ${quoted(heading ?? '')}.`, {
      code: 'UNKNOWN_KEY',
      hint: `It is at line ${entry.line}. To put it elsewhere, use "move".`,
    });
  }
  const past = source === file.path ? fromThePast(view, name) : undefined;
  if (typeof past === 'object') return past;
  refuseGeneratedLines(file, (text) => matchWords([text], name, String).length > 0);
  const home = (FACT_ID.test(name) && factsWithIdStart(memory.catalog, name)[0]?.source) || source;
  throw new CtxkitError('not_found', `${file.path} ${past ? 'no longer has the' : 'has no'} rule ${quoted(written)}.`, {
    code: 'UNKNOWN_KEY',
    hint: home === file.path ? `\`ctxkit rules ${file.path}\` lists its rules.` : `That one is in ${home}.`,
  });
}

/** Whether a rule is named by its words, and not by an id or a key. */
export function isWords(written: string): boolean {
  const name = written.trim();
  return !FACT_ID.test(name) && !ENTRY_ID.test(name) && !/^\S+#rules\/\S+$/.test(name);
}
