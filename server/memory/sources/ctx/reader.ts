import { shortHash } from '#platform/ids';
import { oneLine } from '#platform/text';
import type { Data } from '#platform/yaml/data';
import { fieldOf } from '#platform/yaml/tree';
import type { EntryFields } from '#shared/ctx';
import type { CtxSection } from '#shared/vocabulary';
import { emptyReading, type DraftFact, type SourceReading } from '../source';
import { parseCtx } from './document';
import type { CtxEntry } from './entries';
import { recentRevisions } from './history';

const CONTEXTS: Record<CtxSection, string> = {
  summary: '',
  contracts: 'Contracts',
  key_files: 'Key files',
  decisions: 'Decisions',
  gotchas: 'Gotchas',
  commands: 'Commands',
};

function joined(separator: string, ...parts: (string | undefined)[]): string {
  return parts.filter((part) => part !== undefined).join(separator);
}

function decisionText({ id, title, status, rationale, alternatives }: EntryFields): string {
  const standing = status === undefined || status === 'accepted' ? undefined : `(${status})`;
  const rejected = alternatives && `Not chosen: ${alternatives.join('; ')}`;
  return joined('\n', joined(' ', joined(': ', id, title), standing), rationale, rejected);
}

/** An entry as an agent reads it. */
export function entryText(section: CtxSection, fields: EntryFields): string {
  if (section === 'decisions') return decisionText(fields);
  return joined(': ', fields.path ?? fields.name, fields.why ?? fields.content ?? fields.command ?? fields.text);
}

/** What an entry is known by in its section. Null when it has only its text. */
export function entryName(section: CtxSection, fields: EntryFields): string | null {
  return section === 'summary' ? section : (fields.path ?? fields.name ?? fields.id ?? null);
}

/** The name of an entry that has none, which its first edit writes down as its `id`. */
export function textId(text: string): string {
  return shortHash(8, oneLine(text));
}

function toDraft({ section, line, endLine, fields, check }: CtxEntry): DraftFact {
  const literalScope = fields.scope?.paths.filter((path) => /^[^*?{[]+\.\w+$/.test(path)) ?? [];
  return {
    section,
    entryId: entryName(section, fields),
    line,
    endLine,
    context: CONTEXTS[section],
    content: entryText(section, fields),
    keywords: [...(fields.tags ?? []), ...(fields.scope?.tags ?? [])].join(' '),
    paths: fields.path === undefined ? literalScope : [fields.path],
    fields,
    check,
  };
}

export function readCtx(text: string, archived: Data[] = []): SourceReading {
  const { entries, root, ...traits } = parseCtx(text);
  const history = entries.length > 0 ? recentRevisions(fieldOf(root, '_history'), archived, entries) : [];
  return { ...emptyReading(), ...traits, facts: [...entries.map(toDraft), ...history] };
}
