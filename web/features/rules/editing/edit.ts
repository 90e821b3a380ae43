import type { Operation } from '#shared/proposals';
import type { FileSection, RuleFileOutline } from '#shared/rule-file';
import type { Rule } from '#shared/rules';
import { CTX_SECTIONS, type CtxSection } from '#shared/vocabulary';

export type Action = 'reword' | 'add' | 'add_section' | 'move' | 'remove';

/** Spaces and commas part globs, but not between braces. */
const GLOB = /(?:\{[^{}]*\}|[^\s,])+/g;

type Entry = RuleFileOutline['entries'][number];

/** What is being edited, as it was when the edit began. A change that is made meanwhile is then merged, not overwritten. */
export interface Target {
  source: string;
  kind: 'rule' | 'section' | 'file';
  /** A rule's key, or a section's heading. */
  name: string;
  line: number;
  /** The words that a rewording starts from. */
  text: string;
  /** Set in a `.ctx`: the entry, or all those of the section. */
  entries?: Entry[];
}

/** Each action keeps its own text, so that a look at another loses nothing. */
export interface Edit {
  target: Target;
  action: Action;
  reworded: string;
  added: string;
  /** A new section's heading, or a new entry's path, name or title. */
  addedName: string;
  addedKind: CtxSection;
  toPath: string;
  toHeading: string;
  toGlobs: string;
  inCopies: boolean;
}

/** For each kind of entry, the field that holds its words, and the one that it is known by. */
export const ENTRY_FIELDS = {
  summary: ['text', null],
  gotchas: ['text', null],
  key_files: ['why', 'path'],
  contracts: ['content', 'name'],
  decisions: ['rationale', 'title'],
  commands: ['command', 'name'],
} as const;

function wordsField({ section, fields }: Entry): 'title' | (typeof ENTRY_FIELDS)[CtxSection][0] {
  return section === 'decisions' && !fields.rationale ? 'title' : ENTRY_FIELDS[section][0];
}

export function ruleTarget({ kind, entries }: RuleFileOutline, { source, key, line, text }: Rule): Target {
  const target = { source, kind: 'rule', name: key, line, text } as const;
  if (kind !== 'ctx') return target;
  const own = entries.filter((entry) => entry.key === key);
  return { ...target, entries: own, text: own[0]?.fields[wordsField(own[0])] ?? '' };
}

export function sectionTarget(
  { source, kind, entries }: RuleFileOutline,
  { heading, line, title }: FileSection,
): Target {
  const own = kind === 'ctx' ? entries.filter(({ section }) => section === heading) : undefined;
  return { source, kind: 'section', name: heading, line, text: title, entries: own };
}

export function fileTarget({ source, kind }: RuleFileOutline): Target {
  return { source, kind: 'file', name: source, line: 0, text: '', entries: kind === 'ctx' ? [] : undefined };
}

export function actionsOn({ kind, entries }: Target): [Action, label: string][] {
  const adding: [Action, string][] = [['add', kind === 'rule' && !entries ? 'Add a rule after' : 'Add a rule']];
  if (kind !== 'rule' && !entries) adding.push(['add_section', 'Add a section']);
  if (kind === 'file' || entries?.length === 0) return adding;
  const rewording: [Action, string][] =
    kind === 'rule' ? [['reword', 'Reword']] : entries ? [] : [['reword', 'Rename']];
  return [...rewording, ...adding, ['move', 'Move'], ['remove', 'Remove']];
}

export function newEdit(target: Target): Edit {
  const addedKind =
    CTX_SECTIONS.find((name) => name === target.entries?.[0]?.section && name !== 'summary') ?? 'gotchas';
  const empty = { added: '', addedName: '', toPath: '', toHeading: '', toGlobs: '' };
  const action = target.kind === 'rule' && target.entries?.length !== 0 ? 'reword' : 'add';
  return { ...empty, target, action, reworded: target.text, addedKind, inCopies: false };
}

export function hasTyping({ target, reworded, added, addedName, toPath, toHeading, toGlobs }: Edit): boolean {
  return reworded !== target.text || [added, addedName, toPath, toHeading, toGlobs].some((text) => text !== '');
}

/** Whether enough has been typed for there to be a change. */
export function isComplete({
  target,
  action,
  reworded,
  added,
  addedName,
  addedKind,
  toPath,
  toHeading,
}: Edit): boolean {
  const needsName = target.entries ? ENTRY_FIELDS[addedKind][1] !== null : action === 'add_section';
  if (action === 'reword') return reworded.trim() !== '' && reworded !== target.text;
  if (action === 'move') return `${toPath}${toHeading}`.trim() !== '';
  return action === 'remove' || (added.trim() !== '' && (!needsName || addedName.trim() !== ''));
}

function entryOperations({ action, reworded, added, addedName, addedKind }: Edit, entries: Entry[]): Operation[] {
  if (action === 'add') {
    const [words, name] = ENTRY_FIELDS[addedKind];
    return [
      { op: 'add', section: addedKind, value: { [words]: added.trim(), ...(name && { [name]: addedName.trim() }) } },
    ];
  }
  return entries.map((entry) => {
    const named = { section: entry.section, key: entry.entry_id, base: entry.id };
    return action === 'remove'
      ? { op: 'remove', ...named }
      : { op: 'update', ...named, value: { [wordsField(entry)]: reworded.trim() } };
  });
}

/** Only a new file of a kind that has front matter can be limited to some paths. `files` are those that there are. */
export function takesGlobs({ toPath }: Edit, files: string[]): boolean {
  return /(\/(rules|instructions|steering)|\.clinerules)\//.test(toPath) && !files.includes(toPath.trim());
}

function ruleOperation(edit: Edit, files: string[]): Operation {
  const {
    target: { kind, name },
    action,
    ...typed
  } = edit;
  const named = kind === 'rule' ? { key: name } : kind === 'section' ? { heading: name } : {};
  switch (action) {
    case 'reword':
      return { op: 'update', ...named, value: { [kind === 'rule' ? 'content' : 'title']: typed.reworded.trim() } };
    case 'add':
      return { op: 'add', ...(kind === 'rule' ? { after: name } : named), value: { content: typed.added.trim() } };
    case 'add_section':
      return { op: 'add', ...named, value: { title: typed.addedName.trim(), content: typed.added.trim() } };
    case 'remove':
      return { op: 'remove', ...named };
    case 'move': {
      const paths = takesGlobs(edit, files) ? (typed.toGlobs.match(GLOB) ?? []) : [];
      const [path, heading] = [typed.toPath.trim() || undefined, typed.toHeading.trim() || undefined];
      return { op: 'move', ...named, to: { path, heading, paths: paths.length > 0 ? paths : undefined } };
    }
  }
}

/** For all but a move between `.ctx` files, which the server plans. */
export function operationsOf(edit: Edit, files: string[]): Operation[] {
  const { entries } = edit.target;
  return entries ? entryOperations(edit, entries) : [{ ...ruleOperation(edit, files), copies: edit.inCopies }];
}
